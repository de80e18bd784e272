import pytest

from legal_entropy_utils.corpora.courts.registry import READERS
from legal_entropy_utils.corpora.document import Ledger, Member
from legal_entropy_utils.corpora.formats.pdf import paragraphs_from_lines, pdf_pages
from legal_entropy_utils.errors import InputError

LOCK = f"/Encrypt <</Filter/Standard/V 1/R 2/P -4/O <{'1' * 64}>/U <{'2' * 64}>>> /ID [<00> <00>]"


def one_page(*lines, trailer=""):
    content = "BT /F 12 Tf 14 TL 50 750 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
    ]
    body = "".join(f"{i} 0 obj\n{text}\nendobj\n" for i, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R {trailer}>>\n%%EOF".encode()


def test_a_decision_is_read_from_its_pdf():
    caption = ("BUNDESGERICHTSHOF", "I ZR 1/15", "vom 4. Mai 2015", "Der Senat hat beschlossen:")
    data = one_page(*caption, "Die Revision wird ver-", "worfen.", "Aa Bb")
    [document] = READERS["bgh-civil"]([Member("a.pdf", data)], Ledger())
    assert (document.id, document.text) == ("I ZR 1/15, 2015-05-04", "Die Revision wird verworfen.")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (one_page(), "PDF without text"),
        (one_page("Text")[:60], "damaged PDF"),
        (one_page("Text", trailer=LOCK), "encrypted PDF"),
    ],
    ids=["blank", "cut off", "encrypted"],
)
def test_an_unreadable_pdf_has_a_fixed_reason(data, reason):
    with pytest.raises(InputError, match=f"^{reason}$"):
        pdf_pages(data)


def test_a_paragraph_ends_at_a_short_line_but_not_at_an_abbreviation():
    lines = [
        "The tenant paid the rent for eleven years or more.",
        "Then the roof fell in, as is told at length in No.",
        "4 of the record.",
        "See Art.",
        "5 of the lease.",
    ]
    assert paragraphs_from_lines(lines) == [" ".join(lines[:3]), " ".join(lines[3:])]
    assert paragraphs_from_lines(["", " "]) == []
