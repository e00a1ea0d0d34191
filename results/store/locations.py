"""Where a run is: on a disk, or at any URL that `pyarrow.fs` knows, such as `s3://bucket/prefix`."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import IO, Any
from urllib.parse import parse_qsl, urlsplit

from mijnlieff.base.errors import InputError

_URL = re.compile(r"([a-z][a-z0-9+.-]+):/", re.IGNORECASE)  # one letter would be a drive
_SECRET = re.compile("sig|secret|token|password|key", re.IGNORECASE)
_OBJECT_STORES = ("s3", "gcs", "abfs")  # which show an object only when it is whole


@dataclass(frozen=True)
class Url:
    """A file or folder in a store, with the few methods of `Path` that a run needs."""

    address: str  # without its query
    query: str = ""
    system: Any = field(default=None, compare=False, repr=False)
    key: str = field(default="", compare=False, repr=False)  # its path in that file system

    def __str__(self) -> str:
        return f"{self.address}?{self.query}" if self.query else self.address

    def __truediv__(self, name: str) -> Url:
        return replace(self, address=f"{self.address}/{name}", key=f"{self.key}/{name}")

    @property
    def parent(self) -> Url:
        return replace(self, address=self.address.rpartition("/")[0], key=self.key.rpartition("/")[0])

    @property
    def name(self) -> str:
        return self.key.rpartition("/")[2]

    @property
    def stem(self) -> str:
        return PurePosixPath(self.key).stem

    def absolute(self) -> Url:
        return self

    def exists(self) -> bool:
        return self._kind() != "NotFound"

    def is_dir(self) -> bool:
        return self._kind() == "Directory"

    def is_file(self) -> bool:
        return self._kind() == "File"

    def glob(self, pattern: str) -> list[Url]:
        from pyarrow.fs import FileSelector

        found = self.system.get_file_info(FileSelector(self.key, allow_not_found=True))
        return [self / each.base_name for each in found if each.is_file and fnmatchcase(each.base_name, pattern)]

    def open(self, _: str) -> IO[bytes]:
        """For reading."""
        file: IO[bytes] = self.system.open_input_file(self.key)
        return file

    def read_bytes(self) -> bytes:
        with self.open("rb") as file:
            return file.read()

    def write_bytes(self, data: bytes) -> None:
        """Whole or not at all."""
        is_atomic = self.system.type_name in _OBJECT_STORES
        draft = self.key if is_atomic else (self.parent / f".{self.name}.writing").key
        if not is_atomic:
            self.system.create_dir(self.parent.key)
        with self.system.open_output_stream(draft, compression=None) as file:
            file.write(data)
        if not is_atomic:
            self.system.move(draft, self.key)

    def unlink(self) -> None:
        self.system.delete_file(self.key)

    def remove_folder(self) -> None:
        if self.exists():
            self.system.delete_dir(self.key)

    def _kind(self) -> str:
        return str(self.system.get_file_info(self.key).type.name)


Location = Path | Url
Where = Location | str | os.PathLike[str]


def locate(where: Where) -> Location:
    """Refuses a store that is unknown, can't be reached, lacks the bucket, or refuses the credentials."""
    if isinstance(where, Url):
        return where
    text = os.fspath(where)
    if not (scheme := _URL.match(text)) or (not isinstance(where, str) and os.path.exists(text)):
        return Path(os.path.expanduser(text))
    if "://" not in text and scheme[1].lower() != "file":
        raise InputError(f"a URL goes as text, and begins with {scheme[1]}://")
    address, _, query = text.partition("?")
    if re.match(r"[^/]*//[^/]*:.*@", address) or any(_SECRET.search(name) for name, _ in parse_qsl(query)):
        raise InputError("that URL holds credentials, which would be shown; put them in the store's usual variables")
    import pyarrow
    from pyarrow.fs import FileSystem

    try:
        with _no_metadata_service_for_loopback(query):
            system, key = FileSystem.from_uri(text.replace(" ", "%20"))
        if system.type_name == "local":
            return Path(key)
        url = Url(address.rstrip("/"), query, system, key.rstrip("/"))
        _check_bucket(url)
    except (ImportError, OSError, pyarrow.ArrowException) as error:
        raise InputError(f"can't use {text}: {error}") from None
    return url


def local_path(name: str, where: str | os.PathLike[str]) -> Path:
    """For a file that is written nowhere but on a disk."""
    if _URL.match(os.fspath(where)):
        raise InputError(f"{name}: this takes a path on this machine, not a URL")
    return Path(os.path.expanduser(where))


def _check_bucket(url: Url) -> None:
    """Some servers would make a mistyped one, where S3 refuses it only at the first write."""
    bucket = url.key.partition("/")[0]
    if url.system.type_name in _OBJECT_STORES:
        try:
            if not (bucket and replace(url, key=bucket).exists()):
                raise InputError(f"can't use {url}: there is no bucket {bucket!r}")
        except OSError:
            url.glob("*")  # a key for one prefix may not see its bucket. If it is wrong, this says why


@contextlib.contextmanager
def _no_metadata_service_for_loopback(query: str) -> Iterator[None]:
    """Without keys, the AWS library asks a cloud's metadata address for some. A server on this machine takes none."""
    name, variables = "AWS_EC2_METADATA_DISABLED", ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
    endpoint = dict(parse_qsl(query)).get("endpoint_override") or next(filter(None, map(os.environ.get, variables)), "")
    host = urlsplit(endpoint if "//" in endpoint else f"//{endpoint}").hostname or ""
    if name in os.environ or not re.fullmatch(r"localhost|::1|127\.[0-9.]+", host):
        yield
        return
    os.environ[name] = "true"
    try:
        yield
    finally:
        del os.environ[name]
