"""Reads small text files and standard input."""

import io
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from mijnlieff.base.errors import InputError
from mijnlieff.notation.positions import MAX_CHARACTERS, looks_like_a_file
from mijnlieff.notation.text_files import as_text, lines_of, position_on, without_comments

MAX_FILE_BYTES = 1 << 20


def read_text(path: Path, what: str) -> str:
    """Return a small file's text, with plain line ends. `what` names the setting in any error."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{what}: can't read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{what}: {path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    return as_text(io.BytesIO(data), data).read()


def input_lines() -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line of standard input that is not a comment or an empty row."""
    for number, line in enumerate(lines_of(_decoded_input()), 1):
        if text := position_on(line):
            yield number, text


def game_text(words: list[str]) -> str:
    """Return the game in these arguments: the moves themselves, a file's name, or - for standard input."""
    if words == ["-"]:
        text = _decoded_input().read(MAX_CHARACTERS + 1)
    elif len(words) == 1 and _names_a_file(words[0]):
        text = read_text(Path(words[0]), "game")
    else:
        return " ".join(words)
    return without_comments(text)


def _names_a_file(word: str) -> bool:
    """Say whether this is a file, a pipe or a mistyped path. A folder is not, since `../..` is also a diagram."""
    return (os.path.exists(word) and not os.path.isdir(word)) or looks_like_a_file(word)


def _decoded_input() -> TextIO:
    source = standard_input()
    return as_text(source, source.peek())


def standard_input() -> io.BufferedReader:
    try:
        source = sys.stdin.buffer
        assert isinstance(source, io.BufferedReader)
        source.peek()
        return source
    except (AttributeError, OSError):
        raise InputError("standard input is closed, so there is nothing for - to read") from None
