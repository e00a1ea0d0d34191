"""Reads small text files and standard input, as editors and shells really give them."""

import io
import math
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TextIO

from mijnlieff.core.errors import InputError
from mijnlieff.core.notation import MAX_CHARACTERS, looks_like_a_file

MAX_FILE_BYTES = 1 << 20

_COMMENT = re.compile(r"(\{[^{}]*\})|(?<![0-9])#.*")  # but not inside braces, nor the mark of a winning move


def read_text(path: Path, what: str) -> str:
    """A small text file, in whichever encoding an editor saved it, with plain line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{what}: can't read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{what}: {path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    return _as_text(io.BytesIO(data), data).read()


def _as_text(source: IO[bytes], start: bytes) -> TextIO:
    from charset_normalizer import from_bytes

    # A board drawn in punctuation looks like a mess to it, so any amount of that is allowed.
    found = from_bytes(start, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf).best()
    if found is None:
        raise InputError("that is not text in UTF-8, UTF-16 or Windows-1252")
    return io.TextIOWrapper(source, found.encoding.replace("utf_8", "utf_8_sig"), errors="replace")


def lines_of(stream: TextIO) -> Iterator[str]:
    """A line that passes the limit is cut just beyond it, and the rest is skipped without being kept."""
    while line := stream.readline(MAX_CHARACTERS + 2):
        yield line
        while line and not line.endswith("\n"):
            line = stream.readline(MAX_CHARACTERS)


def input_lines() -> Iterator[tuple[int, str]]:
    """The numbered lines of standard input, without comments and empty rows."""
    for number, line in enumerate(lines_of(_standard_input()), 1):
        if len(line.rstrip("\n")) > MAX_CHARACTERS or (line := _COMMENT.sub(r"\1", line).strip()).strip(",; \t"):
            yield number, line


def game_text(words: list[str]) -> str:
    """Moves as they were typed, or from the file or the standard input that they name."""
    if words == ["-"]:
        text = _standard_input().read(MAX_CHARACTERS + 1)
    elif len(words) == 1 and _names_a_file(words[0]):
        text = read_text(Path(words[0]), "game")
    else:
        return " ".join(words)
    return _COMMENT.sub(r"\1", text) if len(text) <= MAX_CHARACTERS else text


def _names_a_file(word: str) -> bool:
    """A pipe counts, and so does a name that is mistyped. `../..` is a diagram, though it is a folder too."""
    return (os.path.exists(word) and not os.path.isdir(word)) or looks_like_a_file(word)


def _standard_input() -> TextIO:
    source = standard_input()
    return _as_text(source, source.peek())


def standard_input() -> io.BufferedReader:
    try:
        source = sys.stdin.buffer
        assert isinstance(source, io.BufferedReader)
        source.peek()
        return source
    except (AttributeError, OSError):
        raise InputError("standard input is closed, so there is nothing for - to read") from None
