"""The one way in which this package compiles a function with Numba."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache


class _Cache(FunctionCache):
    """Numba's cache, in which a file that a crash left empty or cut off counts as missing."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # A damaged pickle can raise any error.
            return self.flush()


def compiled(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Numba's `njit`, releasing the GIL, and keeping the machine code for the next run.

    Write `@compiled`, or `@compiled(fastmath=True)` with further options of `njit`.
    """
    if function is None:
        return partial(compiled, **options)
    kernel: Any = njit(function, nogil=True, **options)
    # If neither the package nor the home folder can be written, each run compiles afresh.
    with suppress(RuntimeError):
        kernel._cache = _Cache(function)  # as `cache=True` does with Numba's own class
    return kernel
