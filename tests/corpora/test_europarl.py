import datetime

from legal_entropy_utils.corpora.courts import europarl
from legal_entropy_utils.corpora.courts.registry import READERS
from legal_entropy_utils.corpora.document import Ledger, Member


def test_a_day_loses_its_markup_and_is_named_by_its_date():
    day = '<CHAPTER ID=1>\r\nEro\u0308ffnung\r\n<SPEAKER ID=1 NAME="A">\nGuten  Tag.\n<P>\n\nDanke.'
    files = [Member(f"de/ep-{name}.txt", day.encode()) for name in ("96-04-17", "00-01-18")]
    ledger = Ledger()
    documents = list(READERS["europarl"]([*files, Member("de/ep-97-01-01.txt", b"<P>")], ledger))
    assert documents[0] == (
        "1996-04-17",
        datetime.date(1996, 4, 17),
        "Eröffnung\nGuten Tag.\nDanke.",
    )
    assert documents[1].id == "2000-01-18"
    assert ledger.dropped == [("de/ep-97-01-01.txt", "no text")]


def test_the_aligned_sides_stay_aligned_past_empty_lines_and_odd_separators(monkeypatch):
    monkeypatch.setattr(europarl, "LINES_PER_DOCUMENT", 2)
    files = [
        Member("europarl-v7.de-en.de", "eins\u2028eins\n\ndrei\n".encode()),
        Member("europarl-v7.de-en.en", b"one\rone\ntwo\nthree\n"),
    ]
    german, english = (
        list(READERS[f"europarl-v7-{side}"](files, Ledger())) for side in ("de", "en")
    )
    assert [d.id for d in german] == [d.id for d in english]
    assert [d.text for d in german] == ["eins eins", "drei"]
    assert [d.text for d in english] == ["one one\ntwo", "three"]
