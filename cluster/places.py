"""Chooses a run's folder. Ray runs a submitted job in a temporary copy of the working folder, which is avoided."""

import sys
from pathlib import Path

from mijnlieff.base.errors import InputError
from mijnlieff.results.store.folder import DiskFolder, RunFolder, new_folder
from mijnlieff.results.store.locations import Location, Url
from mijnlieff.results.store.url_folder import UrlFolder

_RAYS_COPY = "runtime_resources/working_dir_files/"


def run_folder(out: Path | None, kind: str) -> Path:
    """Return the folder for a run on a disk: `out`, or else a new one.

    Under `ray job submit` the current folder is temporary, so a relative path starts from the home folder instead.
    """
    is_moved = _is_temporary(Path()) and not (out and out.is_absolute())
    base = Path.home() if is_moved else Path()
    path = base / out if out else new_folder(kind, base)
    if _is_temporary(path):
        raise InputError(f"out: {path} is in Ray's temporary copy of the working folder, where it would be lost")
    if is_moved:
        print(f"The current folder is Ray's temporary copy, so the results go to {path}.", file=sys.stderr)
    return path


def open_folder(out: Location | None, kind: str) -> RunFolder:
    return UrlFolder(out) if isinstance(out, Url) else DiskFolder(run_folder(out, kind))


def _is_temporary(path: Path) -> bool:
    return _RAYS_COPY in path.resolve().as_posix()
