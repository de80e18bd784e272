"""Names made unique."""

from collections import Counter


class UniqueNames:
    """Numbers the repeats of a name: called with "17" twice, it gives "17" and "17 (2)"."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def __call__(self, wanted: str) -> str:
        name = wanted
        while self._uses[name]:
            self._uses[wanted] += 1
            name = f"{wanted} ({self._uses[wanted]})"
        self._uses[name] += 1
        return name
