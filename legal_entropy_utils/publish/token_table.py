"""A vocabulary as a table that filters and sorts in the page, with no server."""

import json
from importlib.resources import files

import pandas as pd
from IPython.display import display

# Keeps a page of the largest corpus under 3 MB.
_MOST_BYTES = 1_700_000
_HEADINGS = {
    "token": "Token",
    "count": "Count",
    "entropy_paper": "Paper (bits)",
    "entropy_exact": "Exact (bits)",
    "contexts": "Likeliest contexts",
}


def show_tokens(tokens: pd.DataFrame) -> None:
    """Show a table of `local_entropy` or `Results.tokens`, most frequent first."""
    ordered = tokens.sort_values("count", ascending=False, kind="stable").reset_index()
    rows = ordered[list(_HEADINGS)].round(2).itertuples(index=False)
    encoded = pd.Series(
        [json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in rows]
    )
    kept = encoded[encoded.str.encode("utf-8").map(len).cumsum() <= _MOST_BYTES]
    # No token may end the script element that holds it.
    data = ",".join(kept).replace("<", "\\u003c")
    limit = f" It holds the {len(kept):,} most frequent; tokens.csv has all {len(tokens):,}."
    headings = "".join(
        f'<th class="{"words" if column in ("token", "contexts") else ""}">'
        f'<button type="button">{heading}</button></th>'
        for column, heading in _HEADINGS.items()
    )
    script = (files("legal_entropy_utils.publish") / "assets" / "token-table.js").read_text("utf-8")
    markup = (
        '<div class="token-table tex2jax_ignore">'
        f'<script type="application/json">[{data}]</script>'
        '<input type="search" placeholder="Find a token" aria-label="Find a token">'
        f'<div class="table-scroll"><table class="results"><thead><tr>{headings}</tr></thead>'
        '<tbody></tbody></table></div><p class="finding"><span role="status"></span> '
        f"Click a heading to sort.{limit if len(kept) < len(tokens) else ''}</p></div>"
        f"<script>{script}</script>"
    )
    display({"text/html": markup, "text/plain": ordered.head().to_string()}, raw=True)
