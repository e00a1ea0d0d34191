"""Finds the folder for compiled code. This module doesn't import numba, so it is quick to load."""

import contextlib
import hashlib
import os
import platform
import sys
import tempfile
import threading
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path

import platformdirs

from mijnlieff.base.errors import InputError
from mijnlieff.base.locks import file_lock
from mijnlieff.display.status import warn

CACHE_VARIABLE = "MIJNLIEFF_CACHE"
# These names in `numba.config` change the code that numba generates.
CODE_SETTINGS = (
    *("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "DISABLE_INTEL_SVML"),
    *("OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "LLVM_REFPRUNE_PASS", "LLVM_REFPRUNE_FLAGS"),
    *("BOUNDSCHECK", "FULL_TRACEBACKS", "DEBUG_JIT", "DEBUG_NRT", "DEBUG_NRT_STACK_LIMIT"),
    *("DEBUGINFO_DEFAULT", "ENABLE_PROFILING", "EXTEND_VARIABLE_LIFETIMES", "DIFF_IR"),
)

_PACKAGE = Path(__file__).parent.parent
_PACKAGES_WITHOUT_KERNELS = ("analysis", "display", "notation", "jobs", "proof", "results", "cluster", "cli")
_PROCESSOR_FACTS = ("vendor_id", "model", "flags", "Features", "CPU implementer", "CPU part", "isa")
_unsaved = threading.Event()


def source_digest(package: Path = _PACKAGE) -> str:
    """Return a hash of the versions of Python and numba, and of all source that a kernel could depend on."""
    digest = hashlib.sha256(f"{sys.version} {version('numba')}".encode())
    for source in sorted(package.rglob("*.py")):
        name = source.relative_to(package)
        if name.parts[0] not in _PACKAGES_WITHOUT_KERNELS:
            digest.update(name.as_posix().encode() + b"\0" + source.read_bytes())
    return digest.hexdigest()[:16]


def _target_digest() -> str:
    """Return a hash of the processor's kind and numba's variables, since different machines may share one cache."""
    variables = (f"NUMBA_{name.removesuffix('_DEFAULT')}" for name in CODE_SETTINGS)
    facts = [platform.machine(), *(os.environ.get(name, "") for name in variables)]
    try:
        with open("/proc/cpuinfo") as info:
            facts += [line for line in takewhile(str.strip, info) if line.startswith(_PROCESSOR_FACTS)]
    except OSError:
        facts.append(platform.processor())
    return hashlib.sha256("\0".join(facts).encode()).hexdigest()[:8]


def require_jit(is_disabled: object = None) -> None:
    """Raise if numba's compiler is switched off. By default this reads the environment, to avoid loading numba."""
    if is_disabled is None:
        setting = os.environ.get("NUMBA_DISABLE_JIT", "").strip()
        is_disabled = setting.isdecimal() and int(setting)
    if is_disabled:
        raise InputError("NUMBA_DISABLE_JIT is set, and the search runs only as compiled code; unset it")


def warn_unsaved(reason: str) -> None:
    """Warn that compiled code can't be saved, unless this process has warned already."""
    if not _unsaved.is_set():
        _unsaved.set()
        warn(f"compiled code won't be kept, so each run compiles again: {reason}")


def _possible_roots(user: int | None) -> Iterator[Path]:
    with contextlib.suppress(RuntimeError):  # platformdirs raises this if the user has no home folder.
        yield Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("mijnlieff", appauthor=False))
    yield Path(tempfile.gettempdir(), f"mijnlieff-{user}")


@cache
def cache_folder() -> Path | None:
    """Return a writable folder for compiled code, or None if there is none.

    Its name has a hash of all the kernels' source, because numba notices a change only in a kernel's own file.
    """
    user = os.getuid() if hasattr(os, "getuid") else None
    for root in _possible_roots(user):
        with contextlib.suppress(OSError):
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if user is not None and root.stat().st_uid != user:
                continue  # The cache is code, so never load another user's.
            folder = root / f"kernels-{source_digest()}-{_target_digest()}"
            folder.mkdir(exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def _marker(kernels: str) -> Path | None:
    folder = cache_folder()
    return folder and folder / f"{kernels}.compiled"


def is_compiled(kernels: str) -> bool:
    """Return whether `compiling_once` has marked this named group of kernels as cached on disk. It is only a hint."""
    marker = _marker(kernels)
    return marker is not None and marker.exists()


@contextlib.contextmanager
def compiling_once(kernels: str) -> Iterator[None]:
    """Let one process on a machine compile, while the others wait and then load its code."""
    marker = _marker(kernels)
    with contextlib.ExitStack() as lock:
        if marker and not marker.exists():
            with contextlib.suppress(OSError, NotImplementedError):
                lock.enter_context(file_lock(marker.with_suffix(".lock")))
            if marker.exists():
                lock.close()
        yield
        if marker and not _unsaved.is_set():
            with contextlib.suppress(OSError):
                marker.touch()
