"""Text as editors and shells really give it."""

import io
import math
import re
from collections.abc import Iterator
from typing import IO, TextIO

from mijnlieff.base.errors import InputError

from .positions import MAX_CHARACTERS

_COMMENT = re.compile(r"(\{[^{}]*\})|(?<![0-9])#.*")  # but not inside braces, nor the mark of a winning move


def as_text(source: IO[bytes], start: bytes) -> TextIO:
    """With plain line ends. `start` is the first of its bytes, which tell the encoding."""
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


def without_comments(text: str) -> str:
    """Text that passes the limit is left whole, to be refused."""
    return _COMMENT.sub(r"\1", text) if "#" in text and len(text.rstrip("\n")) <= MAX_CHARACTERS else text


def position_on(line: str) -> str:
    """Nothing for a comment or an empty row."""
    if len(line.rstrip("\n")) > MAX_CHARACTERS:
        return line
    text = without_comments(line).strip()
    return text if text.strip(",; \t") else ""
