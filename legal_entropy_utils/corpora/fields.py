"""What an input says about a document, in a file's header or in a table's other columns."""
# ruff: noqa: SIM905

import datetime
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from legal_entropy_utils.corpora.dates import stated_date
from legal_entropy_utils.corpora.paragraphs import SENTENCE_END, one_line

Header = Sequence[tuple[str, str]]

DECISION_DATE_NAMES = frozenset(
    "date decisiondate datedecided datedecision dateofdecision decided decidedon judgmentdate "
    "judgementdate opiniondate dcdate dctermsdate citationdate datum entscheidungsdatum "
    "entschdatum urteilsdatum verkuendungsdatum datedec frbrdate".split()
)
_LONGEST_FIELD = 200
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_MARKED_HEADER = re.compile(r"\s*(?:::\w+::.*\n)*::(?:opinion|text)::|\s*(?:::\w+::.*\n)+")
_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:(?:\w[\w -]*:.*|[ #].*|- .*)?\n)+?)(?:---|\.\.\.) *\n")


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """A name without case, spaces, punctuation, umlauts or the number that marks a repeat."""
    name = unicodedata.normalize("NFC", re.sub(r" \(\d+\)$", "", name))
    return "".join(filter(str.isalnum, name.casefold().translate(_UMLAUTS)))


def split_header(text: str) -> tuple[Header, str]:
    """The `::key:: value` lines or the front matter that a text opens with, and the rest."""
    if match := _MARKED_HEADER.match(text):
        return re.findall(r"::(\w+)::(.*)\n", match[0]), text[match.end() :]
    if match := _FRONT_MATTER.match(text):
        pairs = re.findall(r"(?m)^(\w[\w -]*):(.*)", match[1])
        return [(name, value.strip(" \"'")) for name, value in pairs], text[match.end() :]
    return [], text


def date_in_header(header: Header) -> datetime.date | None:
    """The first date under a name such as `decided`, or else the only one under `date`."""
    named = [(plain_name(name), value) for name, value in header]
    dated = [(n, date) for n, v in named if n in DECISION_DATE_NAMES and (date := stated_date(v))]
    plain = {date for name, date in dated if name == "date"}
    return next((d for n, d in dated if n != "date"), plain.pop() if len(plain) == 1 else None)


def kept_fields(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each name's first value, unless that is prose: results must hold no running text."""
    fields: dict[str, str] = {}
    for name, value in pairs:
        if not is_prose(value) and not is_prose(name) and (value := one_line(value)):
            fields.setdefault(one_line(name), value)
    return fields


def is_prose(value: str) -> bool:
    """Whether a value is long or reads as a sentence. Names and titles are mostly capitalised."""
    if len(value) > _LONGEST_FIELD:
        return True
    if value.count(" ") < 3:  # too short, unless its script has no spaces
        return not value.isascii() and sum(c > "\u0e00" and c.isalpha() for c in value) > 30
    words = (value.lower() if value.isupper() else value).split()
    running = sum(word[0].isalpha() and not word[0].isupper() and word != "v." for word in words)
    ends_sentence = SENTENCE_END.search(value.rstrip()[-6:]) and len(words[-1]) > 4
    return running >= (3 if ends_sentence else 8)
