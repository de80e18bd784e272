"""A passage with each token shaded by the bits that it cost."""

import html
from itertools import accumulate

import pandas as pd
import regex

from legal_entropy_utils.publish.outputs import emit

# The spaces that running text would not have: around signs, and within numbers.
_TIGHT = regex.compile(
    r"""[ ](?=[\p{Pe}.,;:!?%”’'/-]) | (?<=[\p{Ps}$/-]|(?<!„[^“]*)“)[ ] | [ ](?=“)(?<=„[^“]*)
    | (?<=\d|\d[ ][.,:])[ ](?=\d) | (?<=['’])[ ](?=(s|t|d|ll|re|ve)\b)""",
    regex.VERBOSE,
)


def shaded(tokens: pd.DataFrame, caption: str = "", darkest: float = 20) -> None:
    """Show the `token` column as a passage, darker where `bits` is higher, up to `darkest` bits."""
    words = list(map(str, tokens["token"]))
    if not any(" " in word for word in words):
        tight = {space.start() for space in _TIGHT.finditer(" ".join(words))}
        ends = accumulate(len(word) + 1 for word in words)
        words = [word + " " * (end - 1 not in tight) for word, end in zip(words, ends, strict=True)]

    def span(text: str, bits: float) -> str:
        # Styled in place, so that it shows in any notebook viewer, on a dark page and in print.
        style = f"background-color:rgba(230,130,0,{0.8 * min(bits / darkest, 1):.2f})"
        word = text.rstrip(" ") or text
        tag = f'<span style="{style};print-color-adjust:exact" title="{bits:.1f} bits">'
        return f"{tag}{html.escape(word)}</span>{text[len(word) :]}"

    key = "".join(span(f"\xa0{darkest * n / 4:g}\xa0", darkest * n / 4) for n in range(5))
    markup = (
        f'<figure class="passage tex2jax_ignore mathjax_ignore"><p dir="auto">'
        f'{"".join(map(span, words, tokens["bits"]))}</p><figcaption class="finding">'
        f"{html.escape(caption)} Darker is more surprising: {key} bits or more."
        "</figcaption></figure>"
    )
    emit({"text/html": markup, "text/plain": "".join(words).rstrip()})
