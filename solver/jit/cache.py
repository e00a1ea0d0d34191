"""Where compiled code is kept. Free of numba, so that it is cheap to ask."""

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

from mijnlieff.base.errors import InputError
from mijnlieff.base.locks import file_lock
from mijnlieff.display.status import warn

CACHE_VARIABLE = "MIJNLIEFF_CACHE"
_PACKAGE = Path(__file__).parent.parent
_ABOVE_THE_KERNELS = ("analysis", "display", "notation", "jobs", "proof", "second", "results", "cluster", "cli")
_PROCESSOR_FACTS = ("vendor_id", "model", "flags", "Features", "CPU implementer", "CPU part", "isa")
_TARGET_SETTINGS = ("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX")
_unsaved = threading.Event()


def source_digest(package: Path = _PACKAGE) -> str:
    """Changes with Python, numba, and any source that a kernel could depend on."""
    digest = hashlib.sha256(f"{sys.version} {version('numba')}".encode())
    for source in sorted(package.rglob("*.py")):
        name = source.relative_to(package)
        if name.parts[0] not in _ABOVE_THE_KERNELS:
            digest.update(name.as_posix().encode() + b"\0" + source.read_bytes())
    return digest.hexdigest()[:16]


def processor_digest() -> str:
    """Differs between processors that can't run each other's code, as may happen with a shared home folder."""
    facts = [platform.machine(), *(os.environ.get(f"NUMBA_{name}", "") for name in _TARGET_SETTINGS)]
    try:
        with open("/proc/cpuinfo") as info:
            facts += [line for line in takewhile(str.strip, info) if line.startswith(_PROCESSOR_FACTS)]
    except OSError:
        facts.append(platform.processor())
    return hashlib.sha256("\0".join(facts).encode()).hexdigest()[:8]


def require_jit(is_disabled: object = None) -> None:
    """By default it asks the environment, which spares loading numba."""
    if os.environ.get("NUMBA_DISABLE_JIT", "").strip().strip("0").isdigit() if is_disabled is None else is_disabled:
        raise InputError("NUMBA_DISABLE_JIT is set, and the search runs only as compiled code; unset it")


def go_without(reason: str) -> None:
    """Says so, once."""
    if not _unsaved.is_set():
        _unsaved.set()
        warn(f"compiled code won't be kept, so each run compiles again: {reason}")


@cache
def cache_folder() -> Path | None:
    """A writable folder named for the processor and all the source, since numba watches only a kernel's own file."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    user = os.getuid() if hasattr(os, "getuid") else None
    preferred = Path(os.environ.get(CACHE_VARIABLE) or Path(home, "mijnlieff"))
    for root in (preferred, Path(tempfile.gettempdir(), f"mijnlieff-{user}")):
        with contextlib.suppress(OSError):
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if user is not None and root.stat().st_uid != user:
                continue  # the cache is code: never load another user's
            folder = root / f"kernels-{source_digest()}-{processor_digest()}"
            folder.mkdir(exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def _marker(kernels: str) -> Path | None:
    folder = cache_folder()
    return folder and folder / f"{kernels}.compiled"


def is_compiled(kernels: str) -> bool:
    """Whether `compiling_once` has finished for this name. A wrong answer costs only time."""
    marker = _marker(kernels)
    return marker is not None and marker.exists()


@contextlib.contextmanager
def compiling_once(kernels: str) -> Iterator[None]:
    """Lets one process on a machine compile, while the others wait and then load its code."""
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
