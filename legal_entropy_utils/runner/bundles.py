"""Large inputs of jobs: named arrays, in memory or mapped from the cache."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np


@dataclass(frozen=True, eq=False)
class Bundle:
    """Arrays, and JSON values about them. A stored one travels to a local worker as its path."""

    arrays: Mapping[str, np.ndarray]
    about: dict[str, Any]
    name: str = ""
    folder: Path | None = None

    @classmethod
    def of(cls, arrays: Mapping[str, np.ndarray], name: str = "", **about: Any) -> Self:
        """A bundle in memory, with a digest of its arrays."""
        digest = hashlib.sha256()
        for values in arrays.values():
            digest.update(np.ascontiguousarray(values).data)
        return cls(arrays, {"digest": digest.hexdigest(), **about}, name)

    @classmethod
    def load(cls, folder: Path, name: str = "") -> Self:
        """A stored bundle, read-only."""
        paths = folder.glob("*.npy")
        arrays = {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in paths}
        return cls(arrays, json.loads((folder / "about.json").read_bytes()), name, folder)

    def save(self, folder: Path) -> None:
        """Store it in a folder of its own."""
        folder.mkdir(exist_ok=True)
        for name, values in self.arrays.items():
            np.save(folder / name, values)
        (folder / "about.json").write_text(json.dumps(self.about))

    def identity(self) -> Any:
        """What a job's result depends on: the content, wherever it came from."""
        return [self.name, self.about.get("language"), self.about["digest"]]

    def portable(self) -> Self:
        """A copy that carries its arrays, for workers that cannot see this disk."""
        return replace(self, folder=None)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.folder:
            return self.load, (self.folder, self.name)
        return type(self), (self.arrays, self.about, self.name)
