"""Reads and writes diagrams. A diagram lists a board's rows from the top, between slashes, with a letter per tile."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from mijnlieff.base.errors import InputError

from .layout import Layout, mask_of

_BLANKS = "._-"


class Diagram(NamedTuple):
    board: Layout
    letters: tuple[str, ...]  # Each square has a letter, or "." if it is empty.
    last: int | None  # This is the square of the last tile, if that matters.

    @classmethod
    def read(cls, board: Layout, rows: str, last: str | None, meanings: Mapping[str, str]) -> "Diagram":
        """Parse a board diagram: `rows` between slashes, and the name of the `last` tile's square.

        `meanings` describes each upper-case letter that is allowed. A row may omit its trailing gaps.
        """
        lines = rows.strip("/").split("/")
        if len(lines) != board.height:
            raise InputError(f"diagram: it should have {board.height} rows between slashes, and has {len(lines)}")
        letters = {}
        for y, line in zip(reversed(range(board.height)), lines, strict=True):
            least = 1 + max((x for x, row in board.cells if row == y), default=-1)
            if not least <= len(line) <= board.width:
                raise InputError(f"diagram: row {y + 1} should have {board.width} marks, and has {len(line)}")
            for x, mark in enumerate(line):
                if mark in _BLANKS:
                    continue
                if mark.upper() not in meanings:
                    known = ", ".join(f"{letter} for {meaning}" for letter, meaning in meanings.items())
                    raise InputError(f"diagram: row {y + 1} holds {mark!r}; write {known}, and . for an empty square")
                if (x, y) not in board.numbers:
                    raise InputError(f"diagram: the {mark} in row {y + 1} is on a gap; is the layout right?")
                letters[board.numbers[x, y]] = mark
        square = None if last is None else board.by_name.get(last.lower())
        if last is not None and square not in letters:
            fault = f"this board has no square {last[:20]!r}" if square is None else f"{last} is empty"
            raise InputError(f"diagram: last= names the square of the last tile, and {fault}")
        return cls(board, tuple(letters.get(each, ".") for each in range(len(board))), square)

    def squares_of(self, letters: str) -> int:
        """Return the set of squares that hold any of these letters."""
        return mask_of(square for square, letter in enumerate(self.letters) if letter in letters)

    def __str__(self) -> str:
        last = "" if self.last is None else f" last={self.board.names[self.last]}"
        return _template(self.board).format(*self.letters) + last


@lru_cache
def _template(board: Layout) -> str:
    """Return a format string that turns the letters of a board's squares into its diagram."""
    fields = {cell: f"{{{square}}}" for square, cell in enumerate(board.cells)}
    rows = ("".join(fields.get((x, y), "_") for x in range(board.width)) for y in reversed(range(board.height)))
    return "/".join(rows) + ("/" if len(board) == 1 else "")  # With no slash, one letter would read as a move.
