"""One form for each mark, so that no measure depends on how a text was typeset."""

import re

# Pairs of apostrophes come last: typewriters and TeX make a double quotation mark of them.
_FORMS = {
    "'": "‘’‚‛‹›`´ʻʼ′＇",
    '"': [*"“”„‟«»″＂「」『』〝〞〟", "''"],
    "-": "‐‑‒–—―−⸺⸻﹘﹣－",
    "...": "…",
}
_DASHES = re.compile("--+")


def plain_marks(text: str) -> str:
    """The text with ASCII quotation marks and apostrophes, and a hyphen for any dash."""
    # On long texts this is many times faster than `str.translate` or a pattern.
    for plain, forms in _FORMS.items():
        for form in forms:
            text = text.replace(form, plain)
    return _DASHES.sub("-", text)
