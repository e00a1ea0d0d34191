"""The decorator of every jitted function."""

from collections.abc import Callable
from typing import Any

import numba

from .cache import cache_folder


def kernel(signature: Any = None, *, inline: bool = False, allocates: bool = False) -> Callable[[Any], Any]:
    """Jits a function with the GIL released, and cached on disk.

    Give a function that calls itself a signature: without one, numba's cache makes it crash on the second run.
    Unless the function `allocates`, reference counting is off, which would cost more than a node's search.
    An `inline` function is compiled into its callers, and so is cached with them.
    """

    def decorate(function: Any) -> Any:
        options = {"nogil": True, "error_model": "numpy", "_nrt": allocates, "no_cfunc_wrapper": True}
        if inline:
            return numba.njit(signature, forceinline=True, no_cpython_wrapper=True, **options)(function)
        folder = cache_folder()
        # One file may be two modules, compiled differently, so each has its own folder.
        # numba reads this setting as it decorates. Putting it back leaves the user's own kernels alone.
        users, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder / function.__module__ if folder else "")
        try:
            return numba.njit(signature, cache=folder is not None, **options)(function)
        finally:
            numba.config.CACHE_DIR = users

    return decorate


def unchecked(compiled: Any) -> Any:
    """A kernel with one signature, called without working out its arguments' types: for a record that takes 50 µs."""
    (signature,) = compiled.signatures
    return compiled.get_overload(signature)
