"""A vocabulary as a table of its first rows, which a script lets the reader search and sort."""

from importlib.resources import files

import pandas as pd

from legal_entropy_utils.publish.outputs import captured, emit, table

# Contexts are half of a page's weight, so the rarest tokens of a large corpus go without.
_WITH_CONTEXTS = 20_000
_HEADINGS = {
    "token": "Token",
    "count": "Count",
    "entropy_paper": "Paper (bits)",
    "entropy_exact": "Exact (bits)",
    "contexts": "Likeliest contexts",
}


def show_tokens(tokens: pd.DataFrame) -> None:
    """Show a table of `local_entropy` or `Results.tokens`, most frequent first."""
    rows = tokens.sort_values("count", ascending=False, kind="stable").reset_index()
    rows = rows[list(_HEADINGS)].round(2)
    rows.loc[_WITH_CONTEXTS:, "contexts"] = "in tokens.csv"
    with captured() as outputs:
        table(rows.head(15).rename(columns=_HEADINGS), index=False)
    first = outputs[0]["data"]
    # No token may end the script element that holds it.
    data = rows.to_json(orient="values", force_ascii=False).replace("<", "\\u003c")
    script = (files("legal_entropy_utils.publish") / "assets" / "token-table.js").read_text("utf-8")
    markup = (
        f'<div class="token-table">{first["text/html"]}<p class="finding"><span role="status">'
        f"The most frequent of {len(rows):,} tokens. tokens.csv has them all.</span></p>"
        f'<script type="application/json">{data}</script></div><script>{script}</script>'
    )
    emit({**first, "text/html": markup})
