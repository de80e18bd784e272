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
        ("cjeu", CJEU, None),
        ("ecthr", ECTHR, DAY),
    ],
)
def test_only_the_reasons_remain_under_the_files_number(reader, text, date):
    assert read(reader, text) == ([("17", date, REASONS)], [])


@pytest.mark.parametrize("reader", ["india", "cjeu", "ecthr"])
def test_another_layout_is_counted(reader):
    assert read(reader, "Arrêt de la Cour") == ([], [("folder/17.txt", "unknown layout")])


def test_translations_and_separate_opinions_are_told_apart():
    text = ECTHR.replace("English", "French")
    text = text.replace("President", "President&#10;DISSENTING OPINION OF JUDGE DD&#10;It stands.")
    documents, _ = read("ecthr", text)
    assert documents == [("17 translated", DAY, REASONS), ("17 separate", DAY, "It stands.")]
