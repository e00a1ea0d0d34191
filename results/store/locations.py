"""Where a file or a run is stored: on a disk, or at any URL that `pyarrow.fs` knows, such as `s3://bucket/prefix`."""

from __future__ import annotations

import contextlib
import io
import os
import re
import string
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import IO, Any
from urllib.parse import parse_qsl, quote, unquote

from mijnlieff.base.errors import InputError

_SCHEME = re.compile(r"\s*([a-z][a-z0-9+.-]+):/", re.IGNORECASE)  # A single letter would be a Windows drive.
# A password may hold any character, so a parser can't be trusted to find where it ends.
_CREDENTIALS = re.compile(
    r"""^[^/]*/+[^/]*:.*@                                     # scheme://name:password@host
    | \?.*@                                                   # the same in an option, such as endpoint_override
    | [?&;\#][^=&;?\#]*(sig|secret|token|pass|pwd|key)[^=&;?\#]*=  # an option whose name says that it is secret
    """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_LOOPBACK = re.compile(r"(\w+://)?(localhost|\[::1\]|127\.[0-9.]+)(:\d+)?(/.*)?", re.IGNORECASE)
_UNQUOTED = string.punctuation.replace("#", "")  # Arrow would drop all that follows a `#`, the endpoint included.
_OBJECT_STORES = ("s3", "gcs", "abfs")  # These have buckets, and show an object only once it is closed.


@dataclass(frozen=True)
class Url:
    """A file or folder in one of Arrow's file systems, with those methods of `Path` that the package uses."""

    address: str  # This is the URL without its query.
    query: str = ""
    system: Any = field(default=None, compare=False, repr=False)
    key: str = field(default="", compare=False, repr=False)  # This is the path within that file system.

    def __str__(self) -> str:
        return f"{self.address}?{self.query}" if self.query else self.address

    def __truediv__(self, name: str) -> Url:
        return replace(self, address=f"{self.address}/{name}", key=f"{self.key}/{name}")

    @property
    def parent(self) -> Url:
        return replace(self, address=self.address.rpartition("/")[0], key=self.key.rpartition("/")[0])

    @property
    def name(self) -> str:
        return PurePosixPath(self.key).name

    @property
    def stem(self) -> str:
        return PurePosixPath(self.key).stem

    def absolute(self) -> Url:
        return self

    def info(self) -> Any:
        """Return Arrow's `FileInfo`, which has the type and the size."""
        return self.system.get_file_info(self.key)

    def exists(self) -> bool:
        return bool(self.info().type.name != "NotFound")

    def is_dir(self) -> bool:
        return bool(self.info().type.name == "Directory")

    def is_file(self) -> bool:
        return bool(self.info().is_file)

    def glob(self, pattern: str) -> list[Url]:
        from pyarrow.fs import FileSelector

        found = self.system.get_file_info(FileSelector(self.key, allow_not_found=True))
        return [self / each.base_name for each in found if each.is_file and fnmatchcase(each.base_name, pattern)]

    @contextlib.contextmanager
    def open(self, _mode: str) -> Iterator[IO[bytes]]:
        """Open the file to read bytes. A failed read raises `ConnectionError`, even if the `with` block caught it.

        Arrow raises `OSError` both for a damaged file and for a dropped connection, so a parser can't tell which it is.
        """
        with self.system.open_input_file(self.key) as file:
            download = _Download(file)
            try:
                yield io.BufferedReader(download)
            finally:
                if download.error:
                    raise ConnectionError(f"can't read {self}: {download.error}") from None

    def read_bytes(self) -> bytes:
        with self.open("rb") as file:
            return file.read()

    def write_bytes(self, data: bytes) -> None:
        """Write the file in place, on a thread that gets no Ctrl-C: Arrow would commit an interrupted upload."""

        def upload() -> None:
            with self.system.open_output_stream(self.key, compression=None) as file:
                file.write(data)

        with ThreadPoolExecutor(1) as thread:
            thread.submit(upload).result()

    def unlink(self) -> None:
        self.system.delete_file(self.key)

    @property
    def is_in_object_store(self) -> bool:
        return self.system.type_name in _OBJECT_STORES


class _Download(io.RawIOBase):
    """An open file of Arrow's that remembers the error of a failed read."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.error: OSError | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return int(self._file.seek(offset, whence))

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._file.readinto(buffer))
        except OSError as error:
            self.error = error
            raise

    def readall(self) -> bytes:
        """Read the rest in one request, where the inherited method would make one for every 8 kB."""
        return self.read(self._file.size() - self._file.tell()) or b""


Location = Path | Url
Where = Location | str | os.PathLike[str]


def locate(where: Where) -> Location:
    """Turn a path or a URL into a `Location`.

    Refuse a URL that holds credentials, and a store that is unknown, can't be reached or lacks the bucket.
    """
    if isinstance(where, Url):
        return where
    text = os.fspath(where)
    scheme = _SCHEME.match(text)
    if not scheme or (not isinstance(where, str) and os.path.exists(text)):
        return Path(os.path.expanduser(text))
    if "://" not in text and scheme[1].lower() != "file":
        raise InputError(f"a URL must be a string that begins with {scheme[1]}://")
    refuse_credentials(text)
    import pyarrow
    from pyarrow.fs import FileSystem

    address, _, query = text.strip().partition("?")
    try:
        with _no_metadata_service_for_loopback(_endpoint(query)):
            system, key = FileSystem.from_uri(quote(text.strip(), safe=_UNQUOTED))
        if system.type_name == "local":
            return Path(key)
        url = Url(address.rstrip("/"), query, system, key.rstrip("/"))
        if url.is_in_object_store:
            _require_bucket(url)
    except (ImportError, OSError, pyarrow.ArrowException) as error:
        raise InputError(f"can't use {text}: {error}") from None
    return url


def local_path(name: str, where: str | os.PathLike[str]) -> Path:
    """Return the path that the setting `name` gives, and refuse a URL."""
    if _SCHEME.match(os.fspath(where)):
        raise InputError(f"{name}: this takes a path on this machine, not a URL")
    return Path(os.path.expanduser(where))


def refuse_credentials(text: str) -> None:
    """Refuse text that has a URL with a password or a key, without repeating it. Messages show any other URL whole."""
    decoded = unquote(unquote(text))  # A URL within a URL's query is encoded twice.
    if ":/" in decoded and _CREDENTIALS.search(decoded):
        raise InputError("that URL holds credentials, which would be shown; put them in the store's usual variables")


def _endpoint(query: str) -> str:
    """Return the address of the S3 server that the query or the environment names, or "" if neither does."""
    if endpoint := dict(parse_qsl(query)).get("endpoint_override"):
        return endpoint
    for variable in ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"):
        if endpoint := os.environ.get(variable):
            if "@" in unquote(endpoint):  # Arrow's errors may quote the endpoint.
                raise InputError(f"{variable} holds credentials; put them in the store's usual variables")
            return endpoint
    return ""


def _require_bucket(url: Url) -> None:
    """Refuse a missing bucket. S3 would refuse only the first write, and some other servers would create it."""
    bucket = url.key.partition("/")[0]
    try:
        if not (bucket and replace(url, key=bucket).exists()):
            raise InputError(f"can't use {url}: there is no bucket {bucket!r}")
    except OSError:
        url.glob("*")  # Credentials for one prefix may not see the bucket. If they are wrong, this raises and says why.


@contextlib.contextmanager
def _no_metadata_service_for_loopback(endpoint: str) -> Iterator[None]:
    """Stop the AWS library from asking a cloud's metadata service for keys, if the server is on this machine."""
    name = "AWS_EC2_METADATA_DISABLED"
    with contextlib.ExitStack() as undo:
        if name not in os.environ and _LOOPBACK.fullmatch(endpoint):
            os.environ[name] = "true"
            undo.callback(os.environ.pop, name)
        yield
