"""An invented decision in the layout of each further court's data set."""

import datetime

import pytest

from legal_entropy_utils.corpora.courts.registry import READERS
from legal_entropy_utils.corpora.document import Ledger, Member

REASONS = "The café's roof fell.\nThe appeal fails."
UK = "The café's  roof fell.\r\n\r\nThe appeal fails.\r\n"
INDIA = (
    "Appeal No. 1 of 1960.\nA. Aa, for the appellant.\n"
    f"The Judgment of the Court was delivered by BB, J.\n{REASONS}"
)
AUSTRALIA = """<case><name>Aa v Bb (No 2) [2007] FCA 1 (5 March 2007)</name>
<catchphrase "id=c0">roofs</catchphrase><sentences>
<sentence id="s0">The caf&eacute;'s roof fell.</sentence>
<sentence id="s1">The appeal fails.</sentence>
<sentence id="s2">I certify that the preceding paragraphs are a copy.</sentence></sentences>"""
CJEU = """Summary of the Judgment\nTHE COURT\ngives the following\nJudgment
The café's roof
         fell.
The appeal fails.\n[Signatures]\n* Language of the case: French.\nTop  \n """
ECTHR = (
    '<cas:Sofa sofaString="CASE OF AA v. BB&#10;STRASBOURG&#10;5 March 2007&#10;'
    "Delivers the following judgment:&#10;The café's roof fell.&#10;The appeal fails.&#10;"
    'Done in English.&#10;Cc&#10;President"/>'
)
DAY = datetime.date(2007, 3, 5)


def read(reader, text, name="folder/17.txt"):
    ledger = Ledger()
    return list(READERS[reader]([Member(name, text.encode())], ledger)), ledger.dropped


@pytest.mark.parametrize(
    ("reader", "text", "date"),
    [
        ("uksc", UK, None),
        ("india", INDIA, None),
        ("australia", AUSTRALIA, DAY),
        ("cjeu", CJEU, None),
        ("ecthr", ECTHR, DAY),
    ],
)
def test_only_the_reasons_remain_under_the_files_number(reader, text, date):
    assert read(reader, text) == ([("17", date, REASONS)], [])


@pytest.mark.parametrize("reader", ["india", "australia", "cjeu", "ecthr", "german-federal"])
def test_another_layout_is_counted(reader):
    assert read(reader, "Arrêt de la Cour") == ([], [("folder/17.txt", "unknown layout")])


def test_translations_and_separate_opinions_are_told_apart():
    text = ECTHR.replace("English", "French")
    text = text.replace("President", "President&#10;DISSENTING OPINION OF JUDGE DD&#10;It stands.")
    documents, _ = read("ecthr", text)
    assert documents == [("17 translated", DAY, REASONS), ("17 separate", DAY, "It stands.")]


def test_a_german_court_is_cut_into_pieces_that_lose_nothing():
    sentences = [f"Das Dach fiel am {number}. Tag ." for number in range(1200)]
    tagged = "\n".join(sentences).replace("Tag", '<TIMEX3 tid="t1">Tag</TIMEX3>')
    documents, _ = read("german-federal", f"<TimeML>\n{tagged}\n</TimeML>", "x/bag_timex.txt")
    assert [document.id for document in documents] == ["0 bag", "1 bag", "2 bag"]
    assert "\n".join(document.text for document in documents).split("\n") == sentences
