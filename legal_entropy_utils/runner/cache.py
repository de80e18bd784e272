"""Finished calls on disk, each under a digest of its arguments and of the code that it may run."""

import hashlib
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any, TypeVar

import cloudpickle
import numpy as np

from legal_entropy_utils.locations import PACKAGE, cache_folder

Value = TypeVar("Value")


class Large:
    """An argument that is hashed once, as its `digest`, and sent to a cluster once."""

    @property
    def digest(self) -> str:
        raise NotImplementedError


class _Digester(cloudpickle.Pickler):
    """cloudpickle follows a notebook's function to all the functions and values that it names.

    This leaves out of the pickle whatever differs from one run to the next.
    """

    def persistent_id(self, value: Any) -> Any:
        match value:
            case Large():
                return value.digest
            case CodeType():
                return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
            case set() | frozenset():
                return sorted(value, key=repr)
            case str() | np.dtype():
                # A pickle would also record which of the equal ones are the same object.
                return hashlib.sha256(str(value).encode(errors="surrogatepass")).digest()
        return None


def digest(*values: Any) -> str:
    """A digest of any values, functions included."""
    found = hashlib.sha256()
    _Digester(SimpleNamespace(write=found.update), protocol=4).dump(values)
    return found.hexdigest()


@cache
def package_digest() -> str:
    """A digest of the package's whole source."""
    return digest([path.read_text("utf-8") for path in sorted(PACKAGE.rglob("*.py"))])


@cache
def versions() -> dict[str, str]:
    """The versions of the package and of those of its requirements that are installed."""
    found = {}
    for requirement in ["legal-entropy", *(metadata.requires("legal-entropy") or [])]:
        name = re.split(r"[^\w.-]", requirement)[0]
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def key(*values: Any) -> str:
    """What a result is stored under. A change to the package or a library gives a new key."""
    return digest(package_digest(), versions(), *values)


def own_modules() -> list[bytes]:
    """The source of each module that a user has imported from outside the installed packages."""
    installed = (sys.prefix, sys.base_prefix, str(PACKAGE))
    # cloudpickle already follows the functions of the script or notebook itself.
    modules = [module for name, module in [*sys.modules.items()] if not name.endswith("main__")]
    files = {str(getattr(module, "__dict__", {}).get("__file__")) for module in modules}
    own = (file for file in files if not file.startswith(installed) and "-packages" not in file)
    return [Path(file).read_bytes() for file in sorted(own) if os.path.isfile(file)]  # noqa: PTH113


def load(name: str) -> Any:
    """The value under this key, or None if its file is missing or not as it was written."""
    with suppress(OSError):
        stored = memoryview((cache_folder() / "calls" / name).read_bytes())
        if stored[:32] == hashlib.sha256(stored[32:]).digest():
            return pickle.loads(stored[32:])
    return None


def store(name: str, value: Any) -> None:
    """Keep a value, if the cache can be written. A kill leaves no half of an entry."""
    with suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder := cache_folder() / "calls").mkdir(exist_ok=True)
        pickled = cloudpickle.dumps(value)
        with tempfile.NamedTemporaryFile(dir=folder, prefix="partial-", delete=False) as file:
            file.writelines([hashlib.sha256(pickled).digest(), pickled])
        Path(file.name).replace(folder / name)


def remembered(name: str, compute: Callable[[], Value]) -> Value:
    """The value under this key, which is computed and kept if the cache lacks it."""
    if (value := load(name)) is None:
        store(name, value := compute())
    return value
