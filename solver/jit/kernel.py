"""The decorator of every jitted function."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np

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


def bound_to(compiled: Any, *records: Any) -> Callable[..., Any]:
    """A kernel with one signature, given its first arguments, which must be records of that signature's types.

    The usual call works out each record's type and buffer format again, in 60 µs. This one goes straight to the
    compiled code, which takes from a record only the address of its `data`.
    """
    (signature,) = compiled.signatures
    assert [numba.typeof(record) for record in records] == list(signature[: len(records)])
    return partial(compiled.get_overload(signature), *(np.frombuffer(record, np.uint8) for record in records))
