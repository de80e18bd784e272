"""A table as LaTeX, for a paper."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

_NAMED = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "|": "bar"}
_ESCAPES = str.maketrans(
    {sign: rf"\{sign}" for sign in "&%$#_{}"}
    | {sign: rf"\text{name}{{}}" for sign, name in _NAMED.items()}
    # After the end of a row, a bracket or a star would be read as its option.
    | {"[": "{[}", "*": "{*}", "<": "$<$", ">": "$>$", "−": "$-$", "–": "--", "\xa0": "~"}
)


def latex_table(markup: str) -> str:
    """The HTML that `table` shows, as a float whose columns wrap to the width of the text."""
    shown = LexborHTMLParser(markup)
    head, *rows = (" & ".join(map(_text, row.css("th, td"))) + r" \\" for row in shown.css("tr"))
    columns = r">{\raggedright\arraybackslash}X" * len(shown.css("thead th"))
    lines = [
        r"% Needs \usepackage{booktabs,tabularx}, and for names in other scripts a font with them.",
        r"\begin{table}\small",
        *(rf"\caption{{{_text(caption)}}}" for caption in shown.css("figcaption")),
        rf"\begin{{tabularx}}{{\linewidth}}{{{columns}}}",
        *(r"\toprule", head, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabularx}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _text(node: LexborNode) -> str:
    return node.text().replace("\n", " ").translate(_ESCAPES)
