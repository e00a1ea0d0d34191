"""A run's folder in a store. A thread uploads the rows, so that a slow or absent store doesn't hold up the search.

Each upload is a part with all the rows since the last full one, and replaces the upload before it. So a run has few
objects however long it takes.
"""

import contextlib
import queue
import threading
import time
from collections.abc import Callable

from mijnlieff.base.errors import InputError, MijnlieffError
from mijnlieff.display.status import warn

from .files import parquet_bytes
from .folder import NewRows, RunFolder
from .locations import Url
from .pages import Pages, joined
from .reader import part_name
from .run import MANIFEST_FILE, PARTS_FOLDER, RESULT_FILE, Run
from .schema import Job, Manifest, Rows

UPLOAD_SECONDS, PART_ROWS = 5, 20_000
PATIENCE_SECONDS, _PAUSE_SECONDS = 120, 1  # with a store that fails, and between tries
_TRIAL_FILE = ".trial"


class UrlFolder(RunFolder):
    path: Url

    def __init__(self, path: Url) -> None:
        super().__init__(path)
        self._new: queue.SimpleQueue[NewRows] = queue.SimpleQueue()
        self._error: MijnlieffError | None = None
        self._closing = threading.Event()
        self._uploader = threading.Thread(target=self._upload, name="mijnlieff-uploads", daemon=True)

    def begin(self, job: Job, subtrees: int) -> None:
        super().begin(job, subtrees)
        self._uploader.start()
        self._exits.callback(self._end_uploads)

    def add(self, rows: NewRows) -> None:
        if self._error:
            raise self._error
        if rows:
            self._new.put(rows)

    def finish(self, rows: Rows | Pages) -> Run:
        self._end_uploads()
        self._persist(self._check_owner)
        return super().finish(rows)

    def write(self, name: str, data: bytes) -> None:
        self._persist(lambda: (self.path / name).write_bytes(data))

    def _claim(self) -> None:
        try:
            if self.path.is_file():
                raise InputError(f"can't use {self.path} as a run's folder: it is a file")
            if not (self.path / RESULT_FILE).exists():
                (self.path / _TRIAL_FILE).write_bytes(b"")
                with contextlib.suppress(OSError):  # a key that can't delete only leaves more objects
                    (self.path / _TRIAL_FILE).unlink()
        except OSError as error:
            raise InputError(f"can't write to {self.path}: {error}") from None

    def _remove_parts(self) -> None:
        (self.path / PARTS_FOLDER).remove_folder()

    def _end_uploads(self) -> None:
        """After one more try at the rows that are left."""
        self._closing.set()
        self._uploader.join()

    def _upload(self) -> None:
        tables = []
        last_part, is_closing = None, False
        try:
            while not is_closing:
                is_closing = self._closing.wait(UPLOAD_SECONDS if last_part else UPLOAD_SECONDS / 10)
                if self._new.empty():
                    continue
                while not self._new.empty():
                    tables.append(self._table(self._new.get()))
                rows = joined(tables).combine_chunks()
                part = self._write_part(parquet_bytes(rows))
                if last_part and last_part != part:
                    with contextlib.suppress(OSError):  # a row that stands twice is read once
                        last_part.unlink()
                last_part, tables = (part, [rows]) if len(rows) < PART_ROWS else (None, [])
        except MijnlieffError as error:
            self._error = error

    def _write_part(self, data: bytes) -> Url:
        part = self.path / PARTS_FOLDER / part_name(data)

        def write() -> None:
            self._check_owner()
            part.write_bytes(data)

        self._persist(write, give_up=self._closing)
        return part

    def _check_owner(self) -> None:
        """A store has no lock. If two jobs begin at one moment, the one whose description was overwritten stops."""
        manifest = self.path / MANIFEST_FILE
        if not manifest.exists():
            raise MijnlieffError(f"another driver has finished or removed the run at {self.path}")
        if Manifest.from_json(manifest.read_bytes(), manifest).job != self._manifest.job:
            raise InputError(f"another job has begun at {self.path}; choose another --out")

    def _persist(self, action: Callable[[], None], give_up: threading.Event | None = None) -> None:
        deadline, has_warned = time.monotonic() + PATIENCE_SECONDS, False
        while True:
            try:
                return action()
            except OSError as error:
                if time.monotonic() > deadline or (give_up and give_up.is_set()):
                    raise MijnlieffError(f"lost the store of {self.path}: {error}") from None
            if not has_warned:
                warn(f"can't reach {self.path}; trying for up to {PATIENCE_SECONDS} s")
                has_warned = True
            time.sleep(_PAUSE_SECONDS)
