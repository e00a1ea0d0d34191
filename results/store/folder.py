"""A run's folder while it is being written: added to atomically, and safe to resume."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from mijnlieff.base.errors import InputError, MijnlieffError
from mijnlieff.jobs.job import Job
from mijnlieff.jobs.rows import Rows

from .files import UNFINISHED_SUFFIX, has_content, parquet_bytes, remove_if_possible, sync_folder, write_atomically
from .locations import Location
from .manifest import Manifest
from .ownership import CLAIM_PREFIX, IDENTITY_KEY, Identity, claimed, describe, identities_in, identity_of
from .reader import part_name, read_description, read_manifest_file, read_run
from .run import MANIFEST_FILE, PARTS_FOLDER, RESULT_FILE, Run
from .tables import Collector, no_rows, to_table, to_tables

_LOCK_FILE = ".lock"
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)  # Some network disks answer with these.
_ROWS_WORTH_COMPRESSING = 500
_QUICK_TO_WRITE: dict[str, Any] = {"compression": "none", "use_dictionary": False, "write_statistics": False}


class _AlreadyFinished(MijnlieffError):
    """Another process has stored the finished run since this one opened the folder."""


class RunFolder(ABC):
    """The folder of one job's rows. In a `with` block, call `check`, `begin`, `add` and `finish`."""

    def __init__(self, path: Location) -> None:
        self.path = path
        self.stored: Run | None = None  # An earlier command left this run here.
        self.is_begun = False
        self.is_finished = False
        self._stored_identities: list[Identity] = []
        self._exits = contextlib.ExitStack()

    def __enter__(self) -> Self:
        try:
            self._open()
            return self.read()
        except BaseException:
            self._exits.close()
            raise

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, _AlreadyFinished):
            self.tidy()  # This process may have added a part after the other one had tidied up.
        self._exits.close()

    def read(self) -> Self:
        """Load what the folder holds. This writes nothing, so it may be called outside `with`."""
        # A driver writes the result before it removes run.json, so in this order one of them is always seen.
        self.is_begun = (self.path / MANIFEST_FILE).exists()
        description = read_description(self.path)
        self.is_finished = has_content(self.path / RESULT_FILE)
        self.stored = read_run(self.path) if self.is_finished or description else None
        has_rows_in_parts = self.stored and self.stored.size and not self.is_finished
        self._stored_identities = identities_in(description, self.path) if has_rows_in_parts else []
        if not (self.is_begun or self.stored) and (self.path / PARTS_FOLDER).exists():
            raise InputError(f"{self.path} has a {PARTS_FOLDER} folder but no {MANIFEST_FILE}; choose another `out`")
        return self

    def check(self, job: Job) -> None:
        """Refuse a job that is not the one stored here."""
        if self.stored and (differences := "; ".join(job.differences(self.stored))):
            raise InputError(f"{self.path} holds another run ({differences}); choose another `out`")
        if self.stored and self.is_finished and not self.stored.is_finished:
            raise InputError(f"{self.path} has lost rows since it finished; choose another `out`")

    def begin(self, job: Job, subtrees: int, rows: Rows | None = None) -> None:
        """Record that the folder belongs to this job, or raise if another job has taken it.

        `subtrees` is the number of rows expected. If `rows` is given, `add` also appends to it in place.
        """
        self._collector = Collector(job, rows or no_rows(job))
        self._manifest = Manifest(job, subtrees, self.stored.version) if self.stored else Manifest(job, subtrees)
        self._identity = identity_of(job)
        self._persist(self._become_owner)
        self.is_begun = True

    def add(self, rows: Rows) -> None:
        """Store rows. Call this now and then even with none, since it raises if earlier ones could not be stored."""
        if rows:
            table = to_table(self._manifest.job, rows)
            self._add_part(table)
            self._collector.add_own(rows, table)

    def finish(self, rows: Rows) -> Run:
        """Write the one file that holds all the rows, and then remove the parts. A finished run is never replaced."""
        job = self._manifest.job
        size = sum(map(len, rows.values()))
        run = Run(job, rows, size, is_stored_as_finished=True, path=self.path, version=self._manifest.version)
        data = parquet_bytes(to_tables(job, rows), self._manifest._replace(subtrees=size).to_json())
        try:
            self._persist(lambda: self._write_as_owner(self.path / RESULT_FILE, data))
        except _AlreadyFinished:
            self.stored = run = read_run(self.path)
            self.check(job)
        self.tidy()
        return run

    def copy_finished(self, data: bytes) -> None:
        """Store the file of a finished run here. Refuse a folder that holds any run."""
        with claimed(self.path, "copy"):
            if self.read().stored:
                raise InputError(f"{self.path} already holds a run; choose another `out`")
            self._persist(lambda: self._write(self.path / RESULT_FILE, data))

    def tidy(self) -> None:
        """Remove what a finished run no longer needs."""
        if self.is_begun:
            self.is_begun = False
            with contextlib.suppress(OSError):
                self._remove_parts()
                for pattern in (f".*{UNFINISHED_SUFFIX}", f"{CLAIM_PREFIX}*", MANIFEST_FILE):
                    for file in self.path.glob(pattern):
                        remove_if_possible(file)

    @abstractmethod
    def _open(self) -> None:
        """Refuse a folder that can't be written to, unless its run is finished."""

    @abstractmethod
    def _add_part(self, table: pa.Table) -> None: ...

    @abstractmethod
    def _remove_parts(self) -> None: ...

    def _persist(self, action: Callable[[], None]) -> None:
        """Call an action that writes to the folder. A subclass may try it again if it fails."""
        action()

    def _write(self, file: Location, data: bytes) -> None:
        write_atomically(file, data)

    def _become_owner(self) -> None:
        self._description = describe(self._manifest, [*self._stored_identities, self._identity])
        if read_manifest_file(self.path) != self._description:
            with claimed(self.path, self._identity, allies=self._stored_identities):
                self.read().check(self._manifest.job)
                if not self.is_finished:
                    self._description = describe(self._manifest, [*self._stored_identities, self._identity])
                    self._write(self.path / MANIFEST_FILE, self._description)
        self._require_ownership()

    def _write_as_owner(self, file: Location, data: bytes) -> None:
        self._require_ownership()
        self._write(file, data)

    def _require_ownership(self) -> None:
        description = read_manifest_file(self.path)
        if has_content(self.path / RESULT_FILE):
            raise _AlreadyFinished(f"another driver has finished the run at {self.path}; start again to read it")
        if not description:
            raise MijnlieffError(f"the run at {self.path} was removed while it was being written")
        if description != self._description and self._identity not in identities_in(description, self.path):
            raise InputError(f"another job has begun at {self.path}; choose another `out`")


class DiskFolder(RunFolder):
    """A run's folder on a disk. Where the file system has locks, only one process at a time can write to it."""

    path: Path

    def begin(self, job: Job, subtrees: int, rows: Rows | None = None) -> None:
        super().begin(job, subtrees, rows)
        (self.path / PARTS_FOLDER).mkdir(exist_ok=True)

    def _add_part(self, table: pa.Table) -> None:
        options = _QUICK_TO_WRITE if len(table) < _ROWS_WORTH_COMPRESSING else {}
        data = parquet_bytes([table], metadata={IDENTITY_KEY: self._identity}, **options)
        self._write_as_owner(self.path / PARTS_FOLDER / part_name(data), data)

    def _write(self, file: Location, data: bytes) -> None:
        super()._write(file, data)
        if file.parent == self.path:  # Parts skip this, since one that a power cut loses is simply solved again.
            sync_folder(self.path)

    def _open(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            if has_content(self.path / RESULT_FILE):
                return
            if not os.access(self.path, os.W_OK):
                raise MijnlieffError(f"can't write to {self.path}: it is read-only")
            self._lock()
        except TimeoutError:
            raise InputError(f"{self.path} is in use by another run; wait for it, or choose another `out`") from None
        except OSError as error:
            reason = "it is a file" if self.path.is_file() else error.strerror
            raise InputError(f"can't use {self.path} as a run's folder: {reason}") from None

    def _lock(self) -> None:
        with warnings.catch_warnings(action="ignore"):  # The import warns on a system that has no locks.
            from filelock import FileLock  # It is slow to import.

        # The system drops its own lock when the process dies. A soft lock would stay, and keep out every other host.
        lock = FileLock(self.path / _LOCK_FILE, timeout=0, fallback_to_soft=False)
        try:
            lock.acquire()
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
        self._exits.callback(self._unlock, lock)

    def _unlock(self, lock: Any) -> None:
        lock.release()
        if not self.is_begun:
            remove_if_possible(self.path / _LOCK_FILE)

    def _remove_parts(self) -> None:
        shutil.rmtree(self.path / PARTS_FOLDER, ignore_errors=True)


def new_folder(kind: str, base: Path) -> Path:
    """Make a folder under `runs/` that no other run has."""
    stem = f"{kind}-{datetime.now():%Y%m%d-%H%M%S}"
    for attempt in count(1):
        path = Path(base, "runs", stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            path.mkdir(parents=True)
            return path
        except OSError as error:
            if not (isinstance(error, FileExistsError) and path.exists()):
                raise MijnlieffError(f"can't make {path}: {error.strerror}; choose a folder with `out`") from None
    raise AssertionError
