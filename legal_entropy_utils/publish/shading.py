"""A passage with each token shaded by the bits that it cost."""

import html
from itertools import accumulate

import pandas as pd
import regex

from legal_entropy_utils.publish.outputs import emit

# The spaces that running text would not have: around signs, and within numbers.
_TIGHT = regex.compile(
    r"""[ ](?=[\p{Pe}.,;:!?%'/-]) | (?<=[\p{Ps}$/-])[ ]
    | ((?<=")[ ]|[ ](?=")) (?<=^[^"]*"([^"]*"[^"]*")*[^"]*)  # within an open quotation
    | (?<=\d|\d[ ][.,:])[ ](?=\d) | (?<=')[ ](?=(s|t|d|ll|re|ve)\b)""",
    regex.VERBOSE,
)
# Black on white in any theme, like the figures: on a dark page, more colour would be lighter.
_CARD = "background-color:#fff;color:#222;padding:0.3em 0.5em;border-radius:4px"
# A phone has no pointer to hover with, but a tap gives a word the focus.
_ON_TAP = (
    "<style>.passage span:focus{outline:1px solid}"
    '.passage span:focus::after{content:" [" attr(title) "]";font-weight:700}</style>'
)


def shaded(tokens: pd.DataFrame, caption: str = "", darkest: float = 20) -> None:
    """Show the `token` column as a passage, darker where `bits` is higher, up to `darkest` bits."""
    words = list(map(str, tokens["token"]))
    if not any(" " in word for word in words):
        tight = {space.start() for space in _TIGHT.finditer(" ".join(words))}
        ends = accumulate(len(word) + 1 for word in words)
        words = [word + " " * (end - 1 not in tight) for word, end in zip(words, ends, strict=True)]

    def span(text: str, bits: float) -> str:
        # Styled in place, so that it shows in any notebook viewer and in print.
        shade = f"background-color:rgba(230,130,0,{0.8 * min(bits / darkest, 1):.2f})"
        word = text.rstrip(" ") or text
        about = f'style="{shade};print-color-adjust:exact" title="{bits:.1f} bits" tabindex="-1"'
        return f"<span {about}>{html.escape(word)}</span>{text[len(word) :]}"

    key = "".join(span(f"\xa0{darkest * n / 4:g}\xa0", darkest * n / 4) for n in range(5))
    markup = (
        f'{_ON_TAP}<figure class="passage tex2jax_ignore mathjax_ignore">'
        f'<p dir="auto" style="{_CARD}">{"".join(map(span, words, tokens["bits"]))}</p>'
        f'<figcaption class="finding">{html.escape(caption)} Darker is more surprising: '
        f'<span style="{_CARD}">{key}</span> bits or more. '
        "Point at a word, or tap it, to see its bits.</figcaption></figure>"
    )
    emit({"text/html": markup, "text/plain": "".join(words).rstrip()})
