"""The decorator that compiles a function into a kernel, and two fast ways to call one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typeinfer import register_dispatcher

from mijnlieff.display.status import compiling

from .cache import cache_folder, require_jit, warn_unsaved
from .checked import CheckedCache

require_jit(numba.config.DISABLE_JIT)


def kernel(
    signature: Any = None, *, inline: bool = False, allocates: bool = False, is_called_from_c: bool = False
) -> Callable[[Any], Any]:
    """Compile a function with numba, so that it runs without the GIL, and cache the code on disk.

    Give a function that calls itself a signature: without one, numba's cache makes it crash on the second run.
    Reference counting costs more than searching a node does, so it is off unless the function `allocates`.
    An `inline` function is compiled into its callers, and so is cached with them.
    """

    def decorate(function: Any) -> Any:
        options = {"nogil": True, "error_model": "numpy", "_nrt": allocates, "no_cfunc_wrapper": not is_called_from_c}
        if inline:
            return numba.njit(signature, forceinline=True, no_cpython_wrapper=True, **options)(function)
        dispatcher = numba.njit(**options)(function)
        cache_on_disk(dispatcher, signature, allocates=allocates)
        return dispatcher

    return decorate


def cache_on_disk(dispatcher: Any, signature: Any, *, allocates: bool) -> None:
    """Keep a numba function's code on disk, and load or compile it at once if it has a signature.

    This does nothing to a function that is compiled already.
    """
    with global_compiler_lock:  # Several threads may ask for the same function.
        if dispatcher.signatures:
            return
        if trouble := _keep_on_disk(dispatcher, dispatcher.py_func, allocates):
            warn_unsaved(trouble)
            compiling.set()
        if signature is not None:
            try:
                with register_dispatcher(dispatcher):  # This lets the function call itself, as in `njit`.
                    dispatcher.compile(signature)
            finally:
                compiling.clear()
            dispatcher.disable_compile()


def _keep_on_disk(dispatcher: Any, function: Any, allocates: bool) -> str | None:
    """Give the dispatcher a cache on disk. Return the reason if that can't be done."""
    if (root := cache_folder()) is None:
        return "no folder for it can be written"
    folder = root / function.__module__  # One file may be two modules, compiled differently.
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)  # numba reads this as it makes a cache.
    try:
        dispatcher._cache = CheckedCache(function, folder, allocates=allocates)
    except (OSError, RuntimeError):
        return f"{folder} can't be written"
    finally:
        numba.config.CACHE_DIR = users_folder  # The user's own numba functions keep their folder.
    return None


def address_of(compiled: Any) -> int:
    """Return a C function pointer to a kernel made with `is_called_from_c`. It takes NumPy records as pointers."""
    (result,) = compiled.overloads.values()
    return int(numba.types.CompileResultWAP(result).address)


def bound_to(compiled: Any, *records: Any) -> Callable[..., Any]:
    """Return `partial(compiled, *records)`, but quicker to call, for NumPy records and a kernel with one signature.

    numba's usual call works out each record's type and buffer format again, in 60 µs. This one goes straight to the
    compiled code, which needs only each record's address.
    """
    (signature,) = compiled.signatures
    assert [numba.typeof(record) for record in records] == list(signature[: len(records)])
    return partial(compiled.get_overload(signature), *(np.frombuffer(record, np.uint8) for record in records))
