"""Reads a layout as people write one: a name, a size, rows between slashes, or a drawing."""

import re
from collections.abc import Mapping
from string import ascii_lowercase

from mijnlieff.base.errors import InputError, limit_length, suggest

MAX_SIDE = len(ascii_lowercase)  # a column is named by one letter
MAX_CHARACTERS = 20_000  # room for the largest, saved from a spreadsheet under a long title

RECTANGLE = re.compile(r"([0-9]{1,9}) *[x×] *([0-9]{1,9})", re.IGNORECASE)  # columns by rows

_SQUARES = "xX#"
_GAPS = "._-"
_SEPARATORS = "[\t,;]"


def read_cells(text: str, names: Mapping[str, str]) -> list[tuple[int, int]]:
    """The (column, row) of each square, with rows counted upwards from any origin."""
    limit_length("layout", text, MAX_CHARACTERS)
    text = text.removeprefix("\ufeff").replace("\xa0", " ")
    word = text.strip().lower()
    if sides := RECTANGLE.fullmatch(word):
        columns, height = map(int, sides.groups())
        if not 1 <= min(columns, height) <= max(columns, height) <= MAX_SIDE:
            raise InputError(f"layout: each side of {word} must be from 1 to {MAX_SIDE}")
        text = "/".join(["x" * columns] * height)
    elif re.fullmatch("[a-z]{3,}", word) and 2 * word.count("x") < len(word):
        if word not in names:
            raise InputError(f"layout: there is none named {word!r}; {suggest(word, names)}")
        text = names[word]
    rows = _one_mark_a_column(_rows(text))
    cells = [(x, -y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark in _SQUARES]
    if not cells:
        raise InputError("layout: it has no squares; draw them with x, as in xxxx/xxxx/xxxx/xxxx")
    span = 1 + max(max(axis) - min(axis) for axis in zip(*cells, strict=True))
    if span > MAX_SIDE:
        raise InputError(f"layout: it is {span} squares across, and the limit is {MAX_SIDE}")
    return cells


def _rows(text: str) -> list[str]:
    lines = [line.rstrip() for line in text.splitlines() if re.sub(_SEPARATORS, "", line).strip()]
    while len(lines) > 1 and _is_title(lines[0]):
        del lines[0]
    rows = [row.strip() for row in lines[0].split("/") if row.strip()] if len(lines) == 1 else lines
    if any(re.search(_SEPARATORS, row.lstrip()) for row in rows):  # saved from a spreadsheet: an empty cell is a gap
        rows = ["".join(cell.strip(' "') or "." for cell in re.split(_SEPARATORS, row)) for row in rows]
    for number, row in enumerate(rows, 1):
        if stray := [mark for mark in row if mark not in _SQUARES + _GAPS + " \t"]:
            raise InputError(f"layout: row {number} holds {stray[0]!r}; write x for a square and . for a gap")
    if len({row[: len(row) - len(row.lstrip())].count("\t") for row in rows}) > 1:
        raise InputError("layout: tabs indent its rows unevenly, so the columns are ambiguous; write . for each gap")
    return [row.replace("\t", "") for row in rows]


def _is_title(line: str) -> bool:
    """Words, rather than a row with a typing error in it."""
    letters = [mark for mark in line.lower() if mark.isalpha() and mark != "x"]
    return len(set(letters)) > 1 and len(letters) > line.lower().count("x")


def _one_mark_a_column(rows: list[str]) -> list[str]:
    """Takes out the spaces of `x x x x`, whose marks stand in every second column."""
    columns = {x for row in rows for x, mark in enumerate(row) if mark != " "}
    if len({x % 2 for x in columns}) == 1 and any(" " in row.strip() for row in rows):
        return [row[min(columns) :: 2] for row in rows]
    for number, row in enumerate(rows, 1):
        if " " in row.strip():
            raise InputError(
                f"layout: a space in row {number} could be a gap or just spacing; "
                "write . for each gap, and space all squares alike"
            )
    return rows
