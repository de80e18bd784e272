"""Execute a notebook through papermill, in the session and with the corpora of this process."""

from pathlib import Path
from typing import Any

import nbformat
import papermill
from papermill.engines import Engine, papermill_engines

from legal_entropy_utils.runner.cells import run_cell

# Executed notebooks get shared, so they keep no output of a cell that shows a source's sentences.
QUOTES_SOURCE = "quotes-source"


class _InProcess(Engine):
    @classmethod
    def execute_managed_notebook(cls, manager: Any, kernel_name: str, **options: Any) -> None:
        # In place of a path on this machine.
        manager.nb.metadata.papermill["input_path"] = title = options["title"]
        names = {"__name__": "__main__"}
        code = [cell for cell in manager.nb.cells if cell.cell_type == "code"]
        for number, cell in enumerate(code, 1):
            cell.execution_count = number
            manager.cell_start(cell)
            outputs = run_cell(cell, names, f"{title}, cell {number}")
            cell.outputs = (
                [] if QUOTES_SOURCE in cell.metadata.tags else nbformat.from_dict(outputs)
            )
            manager.cell_complete(cell)
        # A notebook's functions refer to its names, which would keep its corpora in memory.
        names.clear()


papermill_engines.register(__name__, _InProcess)


def execute(source: Path, parameters: dict[str, Any]) -> str:
    """The executed notebook as JSON. An error in a cell is raised as it is."""
    notebook = papermill.execute_notebook(
        nbformat.read(source, as_version=4),
        None,
        parameters,
        engine_name=__name__,
        kernel_name="python3",
        language="python",
        progress_bar=False,
        title=source.name,
    )
    return nbformat.writes(notebook) + "\n"
