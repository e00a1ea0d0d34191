"""Where compiled code is kept. Free of numba, so that it is cheap to ask."""

import contextlib
import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from mijnlieff.core.locks import file_lock

CACHE_VARIABLE = "MIJNLIEFF_CACHE"
_PACKAGE = Path(__file__).parent.parent
_ABOVE_THE_KERNELS = ("analysis", "proof", "results", "cluster", "cli")


def source_digest(package: Path = _PACKAGE) -> str:
    """Changes with any source that a kernel could depend on, at any depth."""
    digest = hashlib.sha256()
    for source in sorted(package.rglob("*.py")):
        name = source.relative_to(package)
        if name.parts[0] not in _ABOVE_THE_KERNELS:
            digest.update(name.as_posix().encode() + b"\0" + source.read_bytes())
    return digest.hexdigest()[:16]


@cache
def cache_folder() -> Path | None:
    """A writable folder named for all the solver's source, since numba watches only a kernel's own file."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    user = os.getuid() if hasattr(os, "getuid") else None
    preferred = Path(os.environ.get(CACHE_VARIABLE) or Path(home, "mijnlieff"))
    for root in (preferred, Path(tempfile.gettempdir(), f"mijnlieff-{user}")):
        with contextlib.suppress(OSError):
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if user is not None and root.stat().st_uid != user:
                continue  # the cache is code: never load another user's
            folder = root / f"kernels-{source_digest()}"
            folder.mkdir(exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def _marker(kernels: str) -> Path | None:
    # Like numba's own entries, it holds for one install, one Python and one numba.
    install = hashlib.sha256(f"{_PACKAGE} {sys.version} {version('numba')}".encode()).hexdigest()[:16]
    folder = cache_folder()
    return folder and folder / f"{kernels}-{install}.compiled"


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
        if marker:
            with contextlib.suppress(OSError):
                marker.touch()
