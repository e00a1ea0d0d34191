"""A run's folder in a store. A thread uploads the rows, so that a slow or absent store doesn't hold up the search.

Each upload is a part with all the rows since the last full part, and replaces the upload before it. So a run has few
objects however long it takes.
"""

import queue
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import pyarrow as pa

from mijnlieff.base.errors import InputError, MijnlieffError
from mijnlieff.display.status import warn
from mijnlieff.jobs.job import Job
from mijnlieff.jobs.rows import Rows

from .files import has_content, parquet_bytes, remove_if_possible, write_atomically
from .folder import RunFolder
from .locations import Url
from .ownership import IDENTITY_KEY
from .reader import MANIFEST_KEY, part_name
from .run import PARTS_FOLDER, RESULT_FILE, Run

UPLOAD_SECONDS = 5
PART_ROWS = 20_000  # A part with this many rows is full.
PATIENCE_SECONDS = 120  # A failing store is tried for this long.
_RETRY_PAUSE_SECONDS = 1
_TRIAL_FILE = ".trial"


class UrlFolder(RunFolder):
    path: Url

    def __init__(self, path: Url) -> None:
        super().__init__(path)
        self._new: queue.SimpleQueue[pa.Table] = queue.SimpleQueue()
        self._upload_error: MijnlieffError | None = None
        self._closing = threading.Event()
        self._uploader = threading.Thread(target=self._run_uploader, name="mijnlieff-uploads", daemon=True)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._end_uploads()
        if self.is_begun and self._upload_error not in (None, error):
            warn(f"the latest rows were not stored: {self._upload_error}")
        super().__exit__(kind, error, traceback)

    def begin(self, job: Job, subtrees: int, rows: Rows | None = None) -> None:
        super().begin(job, subtrees, rows)
        self._uploader.start()

    def add(self, rows: Rows) -> None:
        if self._upload_error:
            raise self._upload_error
        super().add(rows)

    def finish(self, rows: Rows) -> Run:
        self._end_uploads()
        return super().finish(rows)

    def _open(self) -> None:
        try:
            if self.path.is_file():
                raise InputError(f"can't use {self.path} as a run's folder: it is a file")
            if not has_content(self.path / RESULT_FILE):
                write_atomically(self.path / _TRIAL_FILE, b"")
                remove_if_possible(self.path / _TRIAL_FILE)  # Credentials that can't delete only leave more objects.
        except OSError as error:
            raise InputError(f"can't write to {self.path}: {error}") from None

    def _add_part(self, table: pa.Table) -> None:
        self._new.put(table)

    def _remove_parts(self) -> None:
        if (parts := self.path / PARTS_FOLDER).exists():
            parts.system.delete_dir(parts.key)

    def _end_uploads(self) -> None:
        """Stop the uploader, after it has tried once more to store the rows that are left."""
        self._closing.set()
        if self._uploader.is_alive():
            self._uploader.join()

    def _run_uploader(self) -> None:
        try:
            self._upload_until_closed()
        except MijnlieffError as error:
            self._upload_error = error
        except BaseException as error:
            self._upload_error = MijnlieffError(f"can't upload rows to {self.path}: {error!r}")

    def _upload_until_closed(self) -> None:
        # With a copy of run.json in each part, the run can be resumed even if that file's upload is cut short.
        metadata = {IDENTITY_KEY: self._identity, MANIFEST_KEY: self._description}
        tables = []
        last_part = None
        is_closing = False
        while not is_closing:
            is_closing = self._closing.wait(UPLOAD_SECONDS if last_part else UPLOAD_SECONDS / 10)
            if self._new.empty():
                continue
            while not self._new.empty():
                tables.append(self._new.get())
            rows = pa.concat_tables(tables).combine_chunks()
            data = parquet_bytes([rows], metadata=metadata)
            part = self.path / PARTS_FOLDER / part_name(data)
            self._persist(partial(self._write_as_owner, part, data), give_up=self._closing)
            if last_part and last_part != part:
                remove_if_possible(last_part)  # If this fails, rows that are in both parts are still read once.
            is_full = len(rows) >= PART_ROWS
            last_part = None if is_full else part
            tables = [] if is_full else [rows]

    def _persist(self, action: Callable[[], None], give_up: threading.Event | None = None) -> None:
        """Call `action` again while the store fails, for up to `PATIENCE_SECONDS` or until `give_up` is set."""
        from tenacity import Retrying, retry_if_exception_type, stop_after_delay, stop_when_event_set, wait_fixed

        def warn_once(state: Any) -> None:
            if state.attempt_number == 1:
                warn(f"can't reach {self.path}; trying for up to {PATIENCE_SECONDS} s")

        retrying = Retrying(
            retry=retry_if_exception_type(OSError),
            stop=stop_after_delay(PATIENCE_SECONDS) | stop_when_event_set(give_up or threading.Event()),
            wait=wait_fixed(_RETRY_PAUSE_SECONDS),
            before_sleep=warn_once,
            reraise=True,
        )
        try:
            retrying(action)
        except OSError as error:
            raise MijnlieffError(f"lost the store of {self.path}: {error}") from None
