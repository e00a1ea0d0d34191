"""Reads a layout as people write one: a name, a size, rows between slashes, or a drawing."""

import re
from collections.abc import Mapping
from itertools import dropwhile, pairwise
from string import ascii_lowercase

from mijnlieff.base.errors import InputError, limit_length, suggest

MAX_SIDE = len(ascii_lowercase)  # A column is named by one letter.
MAX_CHARACTERS = 20_000  # This fits the largest layout, saved from a spreadsheet under a long title.

RECTANGLE = re.compile(r"([0-9]{1,9}) *[x×] *([0-9]{1,9})", re.IGNORECASE)  # The width comes first.

_SQUARES = "xX#"
_GAPS = "._-"
_SEPARATOR = re.compile("[\t,;]")
_EMPTY = " \t,;"  # A spreadsheet's empty row has only these characters.
_DRAWN_SQUARES = re.compile(r"xx|(?<!\w)[x#](?!\w)")


def read_cells(text: str, names: Mapping[str, str]) -> list[tuple[int, int]]:
    """Parse a layout, and return each square's (column, row). Rows count upwards, and the origin is arbitrary."""
    limit_length("layout", text, MAX_CHARACTERS)
    text = text.removeprefix("\ufeff").replace("\xa0", " ")
    word = text.strip().lower()
    if sides := RECTANGLE.fullmatch(word):
        width, height = map(int, sides.groups())
        if not 1 <= min(width, height) <= max(width, height) <= MAX_SIDE:
            raise InputError(f"layout: each side of {word} must be from 1 to {MAX_SIDE}")
        text = "/".join(["x" * width] * height)
    elif re.fullmatch("[a-z]{3,}", word) and 2 * word.count("x") < len(word):  # It is a name, not a mistyped row.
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
    """Return the drawing's rows from the top, without its title."""
    lines = [line.rstrip(" ") for line in text.splitlines() if line.strip()]
    lines = list(dropwhile(_is_title, lines)) or lines
    drawn = [line for line in lines if line.strip(_EMPTY)]
    if len(drawn) == 1:
        lines = [row.strip() for row in drawn[0].split("/")]
    rows = _without_empty_ends(lines)
    if any(_SEPARATOR.search(row.strip().rstrip(_EMPTY)) for row in rows):
        rows = [_from_cells(row, number) for number, row in enumerate(rows, 1)]
    rows = [row.rstrip(_EMPTY) for row in rows]
    for number, row in enumerate(rows, 1):
        if stray := [mark for mark in row if mark not in _SQUARES + _GAPS + " \t"]:
            raise InputError(f"layout: row {number} holds {stray[0]!r}; write x for a square and . for a gap")
    if {"x", "#"} <= set("".join(rows).lower()):
        raise InputError("layout: it has both x and #, so one of them may mean a gap; write . for each gap")
    if len({row.count("\t") for row in rows}) > 1:
        raise InputError("layout: tabs indent its rows unevenly, so the columns are ambiguous; write . for each gap")
    return [row.replace("\t", "") for row in rows]


def _is_title(line: str) -> bool:
    """Return whether a line of text is a title. A mistyped row of squares, or a row with a note, is not one."""
    text = RECTANGLE.sub("", line.lower().removeprefix("# "))
    letters = [mark for mark in text if mark.isalpha() and mark != "x"]
    return len(set(letters)) > 1 and len(letters) > text.count("x") and not _DRAWN_SQUARES.search(text)


def _without_empty_ends(rows: list[str]) -> list[str]:
    """Drop the empty rows above and below the drawing, and refuse one inside it."""
    drawn = [index for index, row in enumerate(rows) if row.strip(_EMPTY)]
    for number, (above, below) in enumerate(pairwise(drawn), 2):
        if below > above + 1:
            raise InputError(f"layout: row {number} is empty; write . in it if it is a row of gaps, or delete it")
    return [rows[index] for index in drawn]


def _from_cells(row: str, number: int) -> str:
    """Return the marks of a row that a spreadsheet saved. An empty cell is a gap."""
    marks = [cell.strip(' "') or "." for cell in _SEPARATOR.split(row)]
    if crowded := [mark for mark in marks if len(mark) > 1]:
        advice = "put one mark in each cell, or / between rows"
        raise InputError(f"layout: a cell of row {number} holds {crowded[0][:30]!r}; {advice}")
    return "".join(marks)


def _one_mark_a_column(rows: list[str]) -> list[str]:
    """Remove the spaces from rows such as `x x x x`, whose marks stand in every second column."""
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
