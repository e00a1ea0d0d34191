"""Decodes text files, and finds the lines and comments in them."""

import io
import math
import re
from collections.abc import Iterator
from typing import IO, TextIO

from mijnlieff.base.errors import InputError

from .positions import MAX_CHARACTERS

# A # starts no comment inside braces or quotes, at the end of a move, or in a spreadsheet's #N/A or #REF!.
_COMMENT = re.compile(r'(\{[^{}]*\}|"[^"\n]*")|(?<!\S)#(?!N/A|[A-Z/0]+[!?]).*')


def as_text(source: IO[bytes], sample: bytes) -> TextIO:
    """Return a decoded stream with plain line ends. The encoding is found from `sample`, the source's first bytes."""
    from charset_normalizer import from_bytes

    # The library rejects text with much punctuation, such as a drawn board, unless its threshold is lifted.
    found = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf).best()
    if found is None:
        raise InputError("that is not text in UTF-8, UTF-16 or Windows-1252")
    return io.TextIOWrapper(source, found.encoding.replace("utf_8", "utf_8_sig"), errors="replace")


def lines_of(stream: TextIO) -> Iterator[str]:
    """Yield each line. One that is too long for a position is cut just past the limit, to save memory."""
    while line := stream.readline(MAX_CHARACTERS + 2):
        yield line
        while line and not line.endswith("\n"):
            line = stream.readline(MAX_CHARACTERS)


def without_comments(text: str) -> str:
    """Remove the # comments. Text over `MAX_CHARACTERS` is returned whole, so that the parser still refuses it."""
    return _COMMENT.sub(r"\1", text) if "#" in text and len(text.rstrip("\n")) <= MAX_CHARACTERS else text


def position_on(line: str) -> str:
    """Return the text of the position on this line, or "" if the line is a comment or an empty row."""
    if len(line.rstrip("\n")) > MAX_CHARACTERS:
        return line
    text = without_comments(line).strip()
    return text if text.strip(",; \t") else ""
