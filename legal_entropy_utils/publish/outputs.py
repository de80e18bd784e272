"""How a notebook speaks: computed prose, figures with captions, and tables."""

import base64
import html
import io
import re
from collections.abc import Mapping
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure
from selectolax.lexbor import LexborHTMLParser

from legal_entropy_utils.publish.figures import use_style
from legal_entropy_utils.study.results import Results, load_results


def open_book(folder: str | Path | None = None) -> Results:
    """Set the book's style and open the results that it is built from."""
    use_style()
    return load_results(folder)


def quote(key: str, value: object, spec: str = "") -> None:
    """Glue a formatted value, for any page to cite with the `glue:text` role."""
    _glue(key, {"text/plain": repr(format(value, spec))})


def _glue(key: str, data: Mapping[str, str], prefix: str = "application/papermill.record/") -> None:
    # This is the output of myst_nb.glue, whose import would load Sphinx into every kernel.
    display(
        {prefix + kind: content for kind, content in data.items()},
        metadata={"scrapbook": {"name": key, "mime_prefix": prefix}},
        raw=True,
    )


def say(markdown: str) -> None:
    """Show a computed paragraph as prose. Pass a user's text through `plain` first."""
    display({"text/markdown": markdown}, raw=True)


def plain(text: object) -> str:
    """Text that stays text inside Markdown."""
    markup = r"[\\`*_{}\[\]()<>&#+!|~$:@\"']"
    return re.sub(markup, lambda sign: f"&#{ord(sign[0])};", " ".join(str(text).split()))


def show(figure: Figure, caption: str, alt: str, key: str | None = None) -> None:
    """Show a figure with a caption that states the finding, and its alt text.

    With a `key`, other pages can show all three with the `glue:any` directive.
    """
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=130, facecolor="white")
    plt.close(figure)
    png = base64.b64encode(picture.getvalue()).decode()
    markup = (
        f'<figure class="chart"><img src="data:image/png;base64,{png}" alt="{html.escape(alt)}">'
        f'<figcaption class="finding">{html.escape(caption)}</figcaption></figure>'
    )
    data = {"text/html": markup, "image/png": png, "text/plain": caption}
    if key:
        _glue(key, data, prefix="")
    else:
        display(data, raw=True)


def table(
    frame: pd.DataFrame,
    formats: str | Mapping[str, str] = "{:,.2f}",
    caption: str = "",
    index: bool = True,
) -> None:
    """Show a table. `formats` is one format for all fractional numbers, or one for each column."""
    cells = frame.astype(object)
    for position, (name, column) in enumerate(frame.items()):
        pattern = formats if isinstance(formats, str) else formats.get(name, "{:,.2f}")
        if pd.api.types.is_integer_dtype(column) and (pattern is formats or name not in formats):
            pattern = "{:,}"
        elif pd.api.types.is_bool_dtype(column) or not pd.api.types.is_numeric_dtype(column):
            pattern = "{}"
        cells.isetitem(position, [_cell(value, pattern) for value in column])
    with pd.option_context("display.max_colwidth", None):
        body = cells.to_html(index=index, index_names=False, border=0, classes="results")
    heading = f'<p class="finding">{html.escape(caption)}</p>' if caption else ""
    markup = f'<div class="table-scroll tex2jax_ignore">{_aligned(body, cells)}</div>{heading}'
    display({"text/html": markup, "text/plain": f"{cells.to_string()}\n{caption}"}, raw=True)


def _aligned(markup: str, cells: pd.DataFrame) -> str:
    """Mark the columns of words, which line up on the left as numbers do on the right."""
    tree = LexborHTMLParser(markup)
    # Counted from the right, since rows differ in how many index cells they have.
    for place, (_, column) in enumerate(reversed(list(cells.items())), 1):
        if sum(bool(re.match(r"\W?[^\W\d]", cell)) for cell in column) > len(column) / 2:
            for cell in tree.css(f"tr > :nth-last-child({place}):not([colspan])"):
                cell.attrs["class"] = "words"
    return tree.css("table")[0].html or ""


def _cell(value: object, pattern: str) -> str:
    if pd.isna(value):
        return "–"
    return value if isinstance(value, str) else pattern.format(value).replace("-", "−", 1)
