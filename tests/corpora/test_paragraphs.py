import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legal_entropy_utils.corpora.paragraphs import to_paragraphs

PARAGRAPHS = [
    "Opinion",
    "The petitioner asks us to hold that a well-known rule of evidence does not apply to a hearing "
    "before the agency. We decline, because the statute says otherwise and because the agency has "
    "followed the rule for as long as it has held hearings.",
    "The respondent adds that the question was not raised below. That is true, but the court of "
    "appeals passed upon it, and so it is properly before us. We affirm.",
]
CLEAN = "\n".join(PARAGRAPHS)


@pytest.mark.parametrize("width", [40, 59, 72, 80, 100])
@pytest.mark.parametrize("gap", ["\n\n", "\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n"])
def test_wrapped_text_equals_the_clean_text(width, gap, newline):
    wrapped = gap.join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    assert to_paragraphs(wrapped.replace("\n", newline)) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(". ", ".\n"),
        "\n".join(f"The court denies motion number {n} of the petitioner." for n in range(20)),
        "\n".join(f"Order of the court on motion number {n}" for n in range(20)),
        " ".join(PARAGRAPHS * 500),
    ],
    ids=["paragraphs", "sentences", "even sentences", "headings", "one line"],
)
def test_chosen_line_ends_stay(text):
    assert to_paragraphs(text) == text


def test_hyphens_at_the_margin():
    wrapped = (
        "Die Revision rügt ohne Erfolg, dass die Revi-\n"
        "sion nicht zugelassen wurde, obwohl der Straf-\n"
        "und der Zivilsenat die Frage nach dem EU-\n"
        "Recht verschieden und ohne nähere Begrün-\n"
        "dung beantwortet haben."
    )
    assert to_paragraphs(wrapped) == (
        "Die Revision rügt ohne Erfolg, dass die Revision nicht zugelassen wurde, obwohl der "
        "Straf- und der Zivilsenat die Frage nach dem EU-Recht verschieden und ohne nähere "
        "Begründung beantwortet haben."
    )


def test_invisible_characters_go():
    assert to_paragraphs("\ufeff Kla\u0308\xadger\xa0\t\x1b[32mA\x1b[0m\0\ud800\n\n") == "Kläger A"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("abcä1.-", min_size=1, max_size=9), max_size=80), st.integers(20, 90))
def test_no_letter_or_digit_is_lost(words, width):
    text = textwrap.fill(" ".join(words), width)
    assert list(filter(str.isalnum, to_paragraphs(text))) == list(filter(str.isalnum, text))


@pytest.mark.parametrize(
    "paragraph",
    [
        PARAGRAPHS[1].upper(),
        "קבע בית המשפט כי השוכר לא קיבל הודעה על הדיון ולכן פסק הדין בטל. " * 5 + "סוף.",
        "किरायेदार को सुनवाई की सूचना नहीं मिली थी और इसलिए निर्णय रद्द होगा। " * 5 + "समाप्त।",
        "法院认为承租人没有收到开庭通知，因此原判决应当撤销。" * 9,
    ],
    ids=["capitals", "Hebrew", "Hindi", "Chinese"],
)
def test_lines_are_rejoined_without_the_help_of_case(paragraph):
    wrapped = textwrap.fill(paragraph, 50)
    assert to_paragraphs(f"{wrapped}\n\n{wrapped}") == f"{paragraph}\n{paragraph}"


def test_double_spacing_beside_a_single_spaced_quotation():
    body = "The Board of Trade wrote to the Mayor of Leeds and to the Duke of York in March. " * 6
    double, single = textwrap.fill(body, 60).replace("\n", "\n\n"), textwrap.fill(PARAGRAPHS[2], 60)
    assert to_paragraphs(f"{double}\n\n{single}") == f"{body.strip()}\n{PARAGRAPHS[2]}"


def test_one_long_line_does_not_hide_the_margin():
    wrapped = "\n\n".join(textwrap.fill(paragraph, 50) for paragraph in PARAGRAPHS)
    assert to_paragraphs(wrapped.replace("evidence", "evidence and so on and so forth")) == (
        CLEAN.replace("evidence", "evidence and so on and so forth")
    )
