"""A calculation stands in the chapter that explains it, and other pages borrow it from there."""

import ast
import json
from functools import cache
from types import ModuleType

from legal_entropy_utils.locations import ROOT


@cache
def chapter(name: str) -> ModuleType:
    """The cells tagged `shared` of a chapter such as "findings/atlas", as a module.

    Those cells hold only definitions. They may use the chapter's imports, but none of its other
    cells, which are not run.
    """
    path, module = ROOT / "notebooks" / f"{name}.ipynb", ModuleType(name)
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            code = ast.parse("".join(cell["source"]))
            if "shared" not in cell["metadata"].get("tags", []):
                code.body = [s for s in code.body if isinstance(s, ast.Import | ast.ImportFrom)]
            exec(compile(code, f"<{name}>", "exec"), vars(module))
    return module
