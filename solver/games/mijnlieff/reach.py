"""A tile's *reach*: where it makes the opponent place. A *pattern* describes one, by a name or by a picture."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from mijnlieff.base.errors import InputError, expect, limit_length, suggest
from mijnlieff.core.game import Tile
from mijnlieff.core.layout import DIAGONALS, ORTHOGONALS, Cell, Layout

from .tiles import LOOKS, TILE_NUMBERS, TILES

Reach = str | Mapping[str, str]

_NOT = "not:"
_MAX_CHARACTERS = 2000
_MAX_PICTURE = 15  # A picture has at most this many rows and columns.
_KNIGHTS_MOVES = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))
# Each of these patterns has a plainer spelling.
_PLAINER = {"not:pusher": "puller", "not:puller": "pusher", "not:anywhere": "o", "not:o": "anywhere"}


class _Pattern(NamedTuple):
    squares: Callable[[Layout, int, bool], int]  # It takes the board, the tile's square, and whether lines cross gaps.
    rule: str  # This completes "the opponent places ...".
    relation: str  # This completes "... the tile on a1".


def _along(steps: tuple[Cell, ...], board: Layout, square: int, cross_gaps: bool) -> int:
    return board.rays(square, steps, cross_gaps=cross_gaps)


def _one_step(steps: tuple[Cell, ...], board: Layout, square: int, cross_gaps: bool) -> int:
    return board.neighbours(square, steps)


_NAMED = {
    "pusher": _Pattern(lambda board, square, _: ~board.neighbours(square), "anywhere but next to it", "away from"),
    "straight": _Pattern(partial(_along, ORTHOGONALS), "in its row or column", "in the row or column of"),
    "diagonal": _Pattern(partial(_along, DIAGONALS), "on its diagonals", "on a diagonal of"),
    "puller": _Pattern(partial(_one_step, ORTHOGONALS + DIAGONALS), "next to it", "next to"),
    "knight": _Pattern(partial(_one_step, _KNIGHTS_MOVES), "a knight's move away", "a knight's move from"),
    "queen": _Pattern(partial(_along, ORTHOGONALS + DIAGONALS), "in its row, column or diagonals", "in line with"),
    "anywhere": _Pattern(lambda board, *_: board.everywhere, "on any empty square", "anywhere after"),
}
REACH_HELP = (
    f"KIND=PATTERN, to change where a tile makes the opponent place. A pattern is {', '.join(_NAMED)}, "
    "or a picture such as .x./xox/.x.; not: before it gives the other squares"
)


def reach_text(reach: Reach) -> str:
    """Check text such as `diagonal=knight`, or patterns by kind, and return its one standard spelling.

    A kind that keeps its usual reach is left out, so the standard game's text is empty.
    """
    expect("reach", reach, str | Mapping, 'text, or patterns by kind such as {"diagonal": "knight"}')
    patterns: dict[int, str] = {}
    for kind, pattern in _entries(reach) if isinstance(reach, str) else reach.items():
        expect("reach", pattern, str, f"a pattern for {kind} as text")
        name = str(kind).strip().lower()
        if name not in TILE_NUMBERS:
            raise InputError(f"reach: {name[:40]!r} is not a tile; {suggest(name, TILES)}")
        if TILE_NUMBERS[name] in patterns:
            raise InputError(f"reach: {TILES[TILE_NUMBERS[name]]} is given twice")
        patterns[TILE_NUMBERS[name]] = _standard_spelling(pattern)
    return ",".join(f"{TILES[tile]}={pattern}" for tile, pattern in sorted(patterns.items()) if pattern != TILES[tile])


def patterns_in(reach: str) -> list[str]:
    """Return the pattern of each kind of tile, given text from `reach_text`."""
    changed = dict(entry.split("=") for entry in reach.split(",") if entry)
    return [changed.get(kind, kind) for kind in TILES]


def allowed_by(pattern: str, board: Layout, *, cross_gaps: bool) -> tuple[int, ...]:
    """Return, for a tile with this pattern on each square, the other squares on which the opponent may reply."""
    squares = _pattern(pattern).squares
    return tuple(squares(board, at, cross_gaps) & board.everywhere & ~(1 << at) for at in range(len(board)))


def tile_with(kind: str, pattern: str) -> Tile:
    """Return how a kind of tile is shown if it has this pattern. A changed tile's icon is its pattern, in dots."""
    body = pattern.removeprefix(_NOT)
    steps = () if body in _NAMED else _steps_in(body)
    radius = max([2, *(abs(distance) for step in steps for distance in step)])
    side = 2 * radius + 1
    board = Layout.of((x, y) for x in range(side) for y in range(side))
    middle = board.numbers[radius, radius]
    allowed = _pattern(pattern).squares(board, middle, False)
    marks = ["o" if square == middle else ".x"[allowed >> square & 1] for square in range(len(board))]
    rows = ["".join(marks[y * side : (y + 1) * side]) for y in reversed(range(side))]
    label, letter, icon = LOOKS[kind]
    _, rule, relation = _pattern(pattern)
    return Tile(label, letter, rule, relation, icon if pattern == kind else _dots(rows), "/".join(rows))


def _dots(rows: list[str]) -> str:
    """Return an SVG path, 24 units square, with a dot for each `x` and a small cross for the `o`."""
    pitch = 20 / (len(rows) - 1)
    places = ((x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "x")
    return "M10.8 12h2.4M12 10.8v2.4" + "".join(f"M{2 + x * pitch:.3g} {2 + y * pitch:.3g}h.01" for x, y in places)


def _pattern(text: str) -> _Pattern:
    if text.startswith(_NOT):
        squares, rule, relation = _pattern(text.removeprefix(_NOT))
        return _Pattern(lambda *place: ~squares(*place), f"anywhere but {rule}", f"not {relation}")
    if text in _NAMED:
        return _NAMED[text]
    rule = "nowhere, and so passes" if text == "o" else f"on an x of its pattern, {text}"
    return _Pattern(partial(_one_step, _steps_in(text)), rule, "in the pattern of")


def _steps_in(picture: str) -> tuple[Cell, ...]:
    """Return the steps from a picture's `o` to each `x`."""
    marks = {(x, -y): mark for y, row in enumerate(picture.split("/")) for x, mark in enumerate(row)}
    [(tile_x, tile_y)] = [cell for cell, mark in marks.items() if mark == "o"]
    return tuple((x - tile_x, y - tile_y) for (x, y), mark in marks.items() if mark == "x")


def _entries(text: str) -> list[tuple[str, str]]:
    limit_length("reach", text, _MAX_CHARACTERS)
    entries = []
    for entry in filter(str.strip, re.split(r"[,;]|\s(?=[a-zA-Z+]+\s*=)", text)):
        kind, equals, pattern = entry.partition("=")
        if not equals:
            raise InputError(f"reach: {entry.strip()[:40]!r} should be a tile and its pattern, as in diagonal=knight")
        entries.append((kind, pattern))
    return entries


def _standard_spelling(written: str) -> str:
    limit_length("reach", written, _MAX_CHARACTERS)
    text = re.sub(r"^not\s*:\s*", _NOT, written.strip().lower())
    prefix = _NOT if text.startswith(_NOT) else ""
    body = text.removeprefix(prefix)
    if not body:
        raise InputError("reach: a pattern is missing; write one after the = sign, as in diagonal=knight")
    if re.match("[a-np-wyz]", body.lstrip("xo")) and body not in _NAMED:  # It is a word, and not a picture.
        raise InputError(f"reach: {body[:40]!r} is neither a pattern's name nor a picture; {suggest(body, _NAMED)}")
    pattern = prefix + (body if body in _NAMED else _trimmed(_rows_of(body)))
    return _PLAINER.get(pattern, pattern)


def _rows_of(picture: str) -> list[str]:
    rows = ["".join(row.split()) for row in re.split(r"\s*[/\n]\s*", picture.strip("/"))]
    shown = repr("/".join(rows)[:40])
    marks = "".join(rows)
    if strays := marks.replace("x", "").replace("o", "").replace(".", ""):
        raise InputError(f"reach: the picture {shown} has {strays[0]!r}; use x, o and dots, with slashes between rows")
    if marks.count("o") != 1:
        raise InputError(f"reach: the picture {shown} needs exactly one o for the tile, and has {marks.count('o')}")
    if len(set(map(len, rows))) > 1:
        raise InputError(f"reach: the picture {shown} has rows of different lengths; fill them with dots")
    if max(len(rows), len(rows[0])) > _MAX_PICTURE:
        raise InputError(f"reach: the picture {shown} passes the limit of {_MAX_PICTURE} rows or columns")
    return rows


def _trimmed(rows: list[str]) -> str:
    """Return a picture without the empty rows and columns at its edges."""
    left = min(len(row) - len(row.lstrip(".")) for row in rows)
    right = max(len(row.rstrip(".")) for row in rows)
    marked = [number for number, row in enumerate(rows) if row.strip(".")]
    return "/".join(row[left:right] for row in rows[marked[0] : marked[-1] + 1])
