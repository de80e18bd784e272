"""What a function's result depends on besides its arguments: code, and the libraries it imports."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path

_PACKAGE = __name__.partition(".")[0]
_ROOT = Path(__file__).parents[2]


@cache
def code_digest(module: str) -> str:
    """A digest of the module and all that it imports from this package, on any Python version."""
    code = sorted((name, _parse(name)[0]) for name in _reached(module) if _path(name))
    return hashlib.sha256(repr(code).encode()).hexdigest()


@cache
def library_versions(module: str) -> dict[str, str]:
    """The versions of the installed libraries that this code imports."""
    names = {name.partition(".")[0] for name in _reached(module)}
    found = (_distribution(name) for name in sorted(names - {_PACKAGE, *sys.stdlib_module_names}))
    return {name: metadata.version(name) for name in found if name}


@cache
def _distribution(library: str) -> str | None:
    try:
        return metadata.distribution(library).name
    except metadata.PackageNotFoundError:
        # Slow, and needed only where the two names differ, as for `dateutil`.
        return _distributions().get(library, [None])[0]


_distributions = cache(metadata.packages_distributions)


@cache
def _reached(module: str) -> frozenset[str]:
    reached, waiting = set(), [module]
    while waiting:
        name = waiting.pop()
        if name and name not in reached:
            reached.add(name)
            # Importing a module runs the `__init__` of each package above it.
            waiting += [*_parse(name)[1], *_exported(name), name.rpartition(".")[0]]
    return frozenset(reached)


def _path(module: str, suffix: str = ".py") -> Path | None:
    if module.partition(".")[0] != _PACKAGE:
        return None
    base = _ROOT.joinpath(*module.split("."))
    return next(filter(Path.is_file, [base.with_suffix(suffix), base / f"__init__{suffix}"]), None)


def _exported(name: str) -> list[str]:
    """Where a facade's stub says that this name lives. `package.*` stands for all its names."""
    package, _, attribute = name.rpartition(".")
    homes = _parse(package, ".pyi")[1]
    return [home for home in homes if attribute in ("*", home.rpartition(".")[2])]


@cache
def _parse(module: str, suffix: str = ".py") -> tuple[str, list[str]]:
    """A module's code without comments, docstrings or layout, and the names that it imports."""
    if not (path := _path(module, suffix)):
        return "", []
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    tree, imported = ast.parse(path.read_bytes()), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported += [f"{alias.name}.*" for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            home = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{home}.{alias.name}" for alias in node.names]
            imported += [*names, *(f"{name}.*" for name in names if _path(name))]
    return " ".join(_spelt(tree)), imported


def _spelt(node: ast.AST) -> Iterator[str]:
    """Like `ast.dump`, but without the empty fields by which Python's versions differ."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    yield f"{type(node).__name__}("
    for name, value in ast.iter_fields(node):
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, ast.AST):
                if inner := " ".join(_spelt(part)):
                    yield f"{name}={inner}"
            elif part is not None:
                yield f"{name}={part!r}"
    yield ")"
