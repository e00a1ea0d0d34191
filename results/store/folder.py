"""A run's folder while it is being written: locked, added to atomically, and safe to resume."""

from __future__ import annotations

import contextlib
import os
import shutil
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, Self

from mijnlieff.core.errors import InputError, MijnlieffError
from mijnlieff.core.locks import file_lock

from .files import UNFINISHED_SUFFIX, parquet_bytes, sync_folder, write_atomically
from .reader import part_name, read_run
from .run import MANIFEST_FILE, PARTS_FOLDER, RESULT_FILE, Run
from .schema import Job, Manifest, Rows, rows_to_table

_LOCK_FILE = ".lock"
_QUICK_TO_WRITE: dict[str, Any] = {"compression": "none", "use_dictionary": False, "write_statistics": False}


def new_folder(kind: str, base: Path) -> Path:
    """Makes a folder under `runs/` that no other run has."""
    stem = f"{kind}-{datetime.now():%Y%m%d-%H%M%S}"
    for attempt in count(1):
        path = Path(base, "runs", stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            path.mkdir(parents=True)
            return path
        except OSError as error:
            if not (isinstance(error, FileExistsError) and path.exists()):
                raise MijnlieffError(f"can't make {path}: {error.strerror}; choose a folder with --out") from None
    raise AssertionError


class RunFolder:
    """Holds an unfinished folder's lock from `with` to its end. The system drops the lock if the process dies."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.stored: Run | None = None  # what an earlier command left here
        self._lock = contextlib.ExitStack()

    def __enter__(self) -> Self:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            if not self.is_finished and os.access(self.path, os.W_OK):  # else nothing will be written
                self._lock.enter_context(file_lock(self.path / _LOCK_FILE, timeout=0))
        except TimeoutError:
            raise InputError(f"{self.path} is in use by another run; wait for it, or choose another --out") from None
        except OSError as error:
            reason = "it is a file" if self.path.is_file() else error.strerror
            raise InputError(f"can't use {self.path} as a run's folder: {reason}") from None
        try:
            if (self.path / RESULT_FILE).exists() or (self.path / MANIFEST_FILE).exists():
                self.stored = read_run(self.path)
            elif (self.path / PARTS_FOLDER).exists():
                raise InputError(
                    f"{self.path} has a {PARTS_FOLDER} folder but no {MANIFEST_FILE}; choose another --out"
                )
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()
        if not self.is_begun:
            with contextlib.suppress(OSError):
                (self.path / _LOCK_FILE).unlink()

    @property
    def is_finished(self) -> bool:
        return (self.path / RESULT_FILE).exists()

    @property
    def is_begun(self) -> bool:
        return (self.path / MANIFEST_FILE).exists()

    def check(self, job: Job) -> None:
        """Refuses a job that is not the one stored here, or a folder that can't take its results."""
        if self.stored and not _can_go_on(self.stored, job):
            differences = "; ".join(_differences(self.stored.job, job))
            raise InputError(f"{self.path} holds another run ({differences}); choose another --out")
        if not self.is_finished and not os.access(self.path, os.W_OK):
            raise MijnlieffError(f"can't write to {self.path}: it is read-only")

    def begin(self, job: Job, subtrees: int) -> None:
        self._manifest = Manifest(job, subtrees, self.stored.version) if self.stored else Manifest(job, subtrees)
        write_atomically(self.path / MANIFEST_FILE, self._manifest.to_json().encode())
        sync_folder(self.path)
        (self.path / PARTS_FOLDER).mkdir(exist_ok=True)

    def add(self, rows: Rows) -> None:
        data = parquet_bytes(rows_to_table(self._manifest.job, rows), **_QUICK_TO_WRITE)
        write_atomically(self.path / PARTS_FOLDER / part_name(data), data)

    def finish(self, rows: Rows) -> Run:
        """Writes the one file that holds everything, and only then clears the parts away."""
        job, subtrees, version = manifest = self._manifest._replace(subtrees=sum(map(len, rows.values())))
        write_atomically(self.path / RESULT_FILE, parquet_bytes(rows_to_table(job, rows), manifest.to_json()))
        sync_folder(self.path)
        self.tidy()
        return Run(self.path, job, version, subtrees, rows, is_stored_as_finished=True)

    def tidy(self) -> None:
        """Removes what a finished run no longer needs."""
        if self.is_begun:
            shutil.rmtree(self.path / PARTS_FOLDER, ignore_errors=True)
            for file in (*self.path.glob(f"*{MANIFEST_FILE}{UNFINISHED_SUFFIX}"), self.path / MANIFEST_FILE):
                with contextlib.suppress(OSError):
                    file.unlink()


def _can_go_on(stored: Run, job: Job) -> bool:
    """The table's size decides only a row's nodes, so it is free where those vary anyway or there are none yet."""
    is_table_free = job.kind.has_probes or not stored.subtrees
    return stored.job == (replace(job, table_mb=stored.job.table_mb) if is_table_free else job)


def _differences(stored: Job, wanted: Job) -> list[str]:
    if stored.kind != wanted.kind:
        return [f"it is of kind {stored.kind}, not {wanted.kind}"]
    if len(stored.games) != len(wanted.games):
        return [f"it has {len(stored.games)} boards, not {len(wanted.games)}"]
    pairs = list(zip(stored.games, wanted.games, strict=True))
    old_game, new_game = next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])
    old, new = {**old_game.settings(), **stored.settings()}, {**new_game.settings(), **wanted.settings()}

    def shown(value: object) -> str:
        return "the default" if value is None else str(value) or "none"

    return [
        f"{key}: {shown(old[key])} there, {shown(new[key])} here" for key in old if old[key] != new.get(key, old[key])
    ]
