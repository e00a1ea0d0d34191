"""A run's folder while it is being written: added to atomically, and safe to resume."""

from __future__ import annotations

import contextlib
import os
import shutil
from abc import ABC, abstractmethod
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeAlias

import pyarrow as pa

from mijnlieff.base.errors import InputError, MijnlieffError
from mijnlieff.base.locks import file_lock

from .files import UNFINISHED_SUFFIX, parquet_bytes, sync_folder, write_atomically
from .kinds import LABEL
from .locations import Location
from .numbered import NumberedRun
from .pages import Pages
from .reader import part_name, read_run
from .run import MANIFEST_FILE, PARTS_FOLDER, RESULT_FILE, Run
from .schema import Job, Manifest, Rows, rows_to_table

_LOCK_FILE = ".lock"
_QUICK_TO_WRITE: dict[str, Any] = {"compression": "none", "use_dictionary": False, "write_statistics": False}

NewRows: TypeAlias = Rows | pa.Table  # numbered ones come as a table


class RunFolder(ABC):
    """Written inside `with`."""

    def __init__(self, path: Location) -> None:
        self.path = path
        self.stored: Run | None = None  # what an earlier command left here
        self.is_begun = self.is_finished = False
        self._exits = contextlib.ExitStack()

    def __enter__(self) -> Self:
        try:
            self._claim()
            return self.read()
        except BaseException:
            self._exits.close()
            raise

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def read(self) -> Self:
        """This alone may be called outside `with`."""
        self.is_begun, self.is_finished = ((self.path / name).exists() for name in (MANIFEST_FILE, RESULT_FILE))
        if self.is_begun or self.is_finished:
            self.stored = read_run(self.path)
        elif (self.path / PARTS_FOLDER).exists():
            raise InputError(f"{self.path} has a {PARTS_FOLDER} folder but no {MANIFEST_FILE}; choose another --out")
        return self

    def check(self, job: Job) -> None:
        """Refuses a job that is not the one stored here."""
        if self.stored and not _can_go_on(self.stored, job):
            differences = "; ".join(_differences(self.stored.job, job))
            raise InputError(f"{self.path} holds another run ({differences}); choose another --out")
        if self.stored and self.is_finished and not self.stored.is_finished:
            raise InputError(f"{self.path} has lost rows since it finished; choose another --out")

    def begin(self, job: Job, subtrees: int) -> None:
        self._manifest = Manifest(job, subtrees, self.stored.version) if self.stored else Manifest(job, subtrees)
        self.write(MANIFEST_FILE, self._manifest.to_json().encode())
        self.is_begun = True

    @abstractmethod
    def add(self, rows: NewRows) -> None:
        """Call it now and then even with none, to hear if earlier ones could not be stored."""

    def finish(self, rows: Rows | Pages) -> Run:
        """Writes the one file that holds everything, and only then clears the parts away."""
        job, _, version = manifest = self._manifest
        if isinstance(rows, Pages):
            run: Run = NumberedRun.of(self.path, manifest, rows, is_stored_as_finished=True)
        else:
            run = Run(self.path, job, version, sum(map(len, rows.values())), rows, is_stored_as_finished=True)
        self.write(RESULT_FILE, parquet_bytes(self._table(rows), manifest._replace(subtrees=run.size).to_json()))
        self.tidy()
        return run

    def tidy(self) -> None:
        """Removes what a finished run no longer needs."""
        if self.is_begun:
            self.is_begun = False
            with contextlib.suppress(OSError):
                self._remove_parts()
                for file in (*self.path.glob(f"*{MANIFEST_FILE}{UNFINISHED_SUFFIX}"), self.path / MANIFEST_FILE):
                    file.unlink()

    @abstractmethod
    def write(self, name: str, data: bytes) -> None: ...

    @abstractmethod
    def _claim(self) -> None:
        """Refuses a folder that can't take results, unless it is finished."""

    @abstractmethod
    def _remove_parts(self) -> None: ...

    def _table(self, rows: NewRows | Pages) -> pa.Table | Pages:
        return rows_to_table(self._manifest.job, rows) if isinstance(rows, dict) else rows


class DiskFolder(RunFolder):
    """It is locked while it is written. The system drops the lock if the process dies."""

    path: Path

    def begin(self, job: Job, subtrees: int) -> None:
        super().begin(job, subtrees)
        (self.path / PARTS_FOLDER).mkdir(exist_ok=True)

    def add(self, rows: NewRows) -> None:
        if rows:
            data = parquet_bytes(self._table(rows), **({} if self._manifest.job.kind.is_numbered else _QUICK_TO_WRITE))
            write_atomically(self.path / PARTS_FOLDER / part_name(data), data)

    def write(self, name: str, data: bytes) -> None:
        write_atomically(self.path / name, data)
        sync_folder(self.path)

    def _claim(self) -> None:
        lock = file_lock(self.path / _LOCK_FILE, timeout=0)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            if (self.path / RESULT_FILE).exists():
                return
            if not os.access(self.path, os.W_OK):
                raise MijnlieffError(f"can't write to {self.path}: it is read-only")
            lock.acquire()
        except TimeoutError:
            raise InputError(f"{self.path} is in use by another run; wait for it, or choose another --out") from None
        except OSError as error:
            reason = "it is a file" if self.path.is_file() else error.strerror
            raise InputError(f"can't use {self.path} as a run's folder: {reason}") from None
        self._exits.callback(self._unlock, lock)

    def _unlock(self, lock: Any) -> None:
        lock.release()
        if not self.is_begun:
            with contextlib.suppress(OSError):
                (self.path / _LOCK_FILE).unlink()

    def _remove_parts(self) -> None:
        shutil.rmtree(self.path / PARTS_FOLDER, ignore_errors=True)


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


def _can_go_on(stored: Run, job: Job) -> bool:
    """The table's size decides only a row's nodes, so it is free where those vary anyway or there are none yet."""
    is_table_free = job.kind.has_probes or not stored.size
    return stored.job == (replace(job, table_mb=stored.job.table_mb) if is_table_free else job)


def _differences(stored: Job, wanted: Job) -> list[str]:
    if stored.kind != wanted.kind:
        return [f"it is of kind {stored.kind}, not {wanted.kind}"]
    if len(stored.games) != len(wanted.games):
        return [f"it has {len(stored.games)} boards, not {len(wanted.games)}"]
    if stored.kind == LABEL and stored.sha256 != wanted.sha256:
        return ["it labels another list of positions"]
    pairs = list(zip(stored.games, wanted.games, strict=True))
    old_game, new_game = next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])
    old, new = {**old_game.settings(), **stored.settings()}, {**new_game.settings(), **wanted.settings()}

    def shown(value: object) -> str:
        return "the default" if value is None else str(value) or "none"

    return [
        f"{key}: {shown(old[key])} there, {shown(new[key])} here" for key in old if old[key] != new.get(key, old[key])
    ]
