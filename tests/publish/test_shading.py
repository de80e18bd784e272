import re

import pandas as pd
import pytest
from selectolax.lexbor import LexborHTMLParser

from legal_entropy_utils.publish import shaded
from legal_entropy_utils.publish.outputs import captured
from legal_entropy_utils.text.marks import plain_marks


def page(tokens, bits=1.0, **options):
    with captured() as outputs:
        shaded(pd.DataFrame({"token": tokens, "bits": bits}), **options)
    return LexborHTMLParser(outputs[0]["data"]["text/html"])


@pytest.mark.parametrize(
    "text",
    [
        "The Court's so-called “plain view” or “open” rule (§ 1983) cost $1,250.50, or 12%.",
        "Die „neue Frist“ endet am 12.03.2004; vgl. § 263 Abs. 1 StGB.",
    ],
)
def test_tokens_are_spaced_as_the_text_was(text):
    text = plain_marks(text)
    passage = page(re.findall(r"[^\W\d]+|\S", text)).css_first("p").text()
    assert passage.strip() == text


def test_tokens_that_bring_their_own_spaces_keep_them():
    assert page(list("so it is")).css_first("p").text() == "so it is"
    assert page(["a", " .", "b"]).css_first("p").text() == "a .b"


def test_text_stays_text_and_shades_follow_the_key():
    shown = page(["<script>", "b", "c", "d"], [0, 5, 20, 90], caption="<b>")
    assert not shown.css("script, b") and "<script>" in shown.text()
    passage, key = (
        [word.attrs["style"] for word in shown.css(f"{at} [title]")] for at in ("p", ".finding")
    )
    assert passage == [key[0], key[1], key[4], key[4]] and len(set(key)) == 5
