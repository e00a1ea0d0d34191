"""Extends numba's cache, so that it never loads code that is damaged or was compiled under other settings.

If the cache can't be written, the program warns and goes on without it.
"""

import contextlib
import hashlib
import io
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from numba import config
from numba.core.caching import FunctionCache, IndexDataCacheFile

from mijnlieff.base.locks import file_lock
from mijnlieff.display.status import compiling

from .cache import CODE_SETTINGS, warn_unsaved

_DIGEST_BYTES = hashlib.sha256().digest_size
_LOCK_SECONDS = 10


def _code_settings() -> str:
    """Return the current values of numba's settings that affect the generated code, wherever they were set."""
    return repr([getattr(config, name) for name in CODE_SETTINGS])


_FIRST_SETTINGS = _code_settings()


class CheckedCache(FunctionCache):
    def __init__(self, function: Any, folder: Path, *, allocates: bool) -> None:
        super().__init__(function)
        self._folder = folder
        self._allocates = allocates
        # The folder's name has a hash of the source. With no time stamp, each copy that Ray ships can use it.
        self._cache_file = _CheckedFiles(str(folder), self._impl.filename_base, source_stamp=None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all that it can compile, which takes longer than most searches. Code that is
        # compiled already needs none of that, unless it uses numba's allocator.
        loaded = (super().load_overload if self._allocates else self._load_overload)(signature, context)
        if loaded is None:
            compiling.set()
        return loaded

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if _code_settings() != _FIRST_SETTINGS:
            return  # The code may include functions that were compiled before the settings changed.
        try:
            with file_lock(self._folder / "writing.lock", _LOCK_SECONDS):
                super().save_overload(signature, compiled)
        except OSError as error:
            warn_unsaved(f"{self._folder} can't be written ({error.strerror or 'it is locked'})")

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        return *super()._index_key(signature, codegen), _code_settings()


class _CheckedFiles(IndexDataCacheFile):
    """Cache files that end with their SHA-256, checked on loading: code with one wrong bit could crash the process."""

    def save(self, key: Any, data: Any) -> None:
        super().save(key, (key, data))  # The key is stored too, since a new index may name an old index's file.

    def load(self, key: Any) -> Any:
        stored_key, data = super().load(key) or (None, None)
        return data if stored_key == key else None

    def _load_index(self) -> Any:
        return super()._load_index() if _is_intact(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_intact(self._data_path(name)) else None

    @contextlib.contextmanager
    def _open_for_write(self, path: str) -> Iterator[IO[bytes]]:
        content = io.BytesIO()
        yield content
        with super()._open_for_write(path) as file:
            file.write(content.getvalue() + hashlib.sha256(content.getvalue()).digest())


def _is_intact(path: str) -> bool:
    try:
        data = Path(path).read_bytes()
    except OSError:
        return False
    return hashlib.sha256(data[:-_DIGEST_BYTES]).digest() == data[-_DIGEST_BYTES:]
