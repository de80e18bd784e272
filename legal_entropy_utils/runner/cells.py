"""Run a notebook's cells in this process, since a kernel would import every library again."""

import ast
import io
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from typing import Any

# An output's metadata holds, under this key, what the site and the report make files and links of.
KEY = "legal_entropy"
Output = dict[str, Any]
Cell = MutableMapping[str, Any]

_captured: ContextVar[list[Output]] = ContextVar("captured")


@contextmanager
def captured() -> Iterator[list[Output]]:
    """Collect what is shown, as a notebook's outputs, where there is no kernel to show it."""
    token = _captured.set([])
    try:
        yield _captured.get()
    finally:
        _captured.reset(token)


def emit(data: Mapping[str, str], **about: str) -> None:
    """Show one output, given by its MIME types."""
    metadata = {KEY: about} if about else {}
    if (outputs := _captured.get(None)) is not None:
        outputs.append({"output_type": "display_data", "data": dict(data), "metadata": metadata})
    else:
        # Slow to import, and a report needs none of it.
        from IPython.display import display

        display(data, metadata=metadata, raw=True)


def run_cell(cell: Cell, names: dict[str, Any], title: str) -> list[Output]:
    """What a cell of plain Python prints and shows, and the value of its last expression."""
    code, printed = ast.parse("".join(cell["source"]), title), io.StringIO()
    last = code.body.pop() if code.body and isinstance(code.body[-1], ast.Expr) else None
    with captured() as outputs, redirect_stdout(printed):
        exec(compile(code, title, "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), title, "eval"), names)
            if value is not None:
                markup = getattr(value, "_repr_html_", lambda: None)()
                emit({"text/plain": repr(value)} | ({"text/html": markup} if markup else {}))
    if printed.getvalue():
        outputs.insert(0, {"output_type": "stream", "name": "stdout", "text": printed.getvalue()})
    return outputs
