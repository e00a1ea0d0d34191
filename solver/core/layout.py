"""The shape of a board, and the geometry that follows from it.

Squares are numbered from the bottom left, row by row, skipping gaps. A set of squares is an integer with one bit each:

    xxxx    4 | 12 13 14 15        .xx    3 |    5  6
    xxxx    3 |  8  9 10 11        xxx    2 | 2  3  4
    xxxx    2 |  4  5  6  7        xx.    1 | 0  1
    xxxx    1 |  0  1  2  3                   a  b  c
                 a  b  c  d
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from string import ascii_lowercase

from mijnlieff.base.errors import InputError
from mijnlieff.notation.layouts import read_cells

Cell = tuple[int, int]  # A cell is a column and a row.

ORTHOGONALS = ((1, 0), (0, 1), (-1, 0), (0, -1))
DIAGONALS = ((1, 1), (-1, 1), (-1, -1), (1, -1))
_AXES = ORTHOGONALS[:2] + DIAGONALS[:2]
_MOST_SETS = 3  # `Layout.canonical` takes at most this many sets of squares.


def mask_of(squares: Iterable[int]) -> int:
    return sum(1 << square for square in squares)


def squares_in(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


@dataclass(frozen=True)
class Layout:
    """A board's squares, as (column, row) in the order of their numbers. Its text is `xxxx/xxxx/xxxx/xxxx`."""

    cells: tuple[Cell, ...]
    # For each kind of tile and each square, it allows a reply on these squares. A symmetry must preserve that.
    reach: tuple[tuple[int, ...], ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> Layout:
        """Return the layout of these cells, moved into the bottom left corner."""
        cells = set(cells)
        left = min(x for x, _ in cells)
        bottom = min(y for _, y in cells)
        return cls(tuple(sorted(((x - left, y - bottom) for x, y in cells), key=lambda cell: cell[::-1])))

    @classmethod
    def parse(cls, text: str, names: Mapping[str, str] | None = None) -> Layout:
        """Parse rows between slashes, a drawing of several lines, or a key of `names`."""
        return cls.of(read_cells(text, names or {}))

    def check_size(self, limit: int, work: str) -> None:
        """Raise `InputError` if the board has more than `limit` squares. `work` names what has that limit."""
        if len(self) > limit:
            raise InputError(f"this board has {len(self)} squares, and the limit for {work} is {limit}")

    def __len__(self) -> int:
        return len(self.cells)

    def __str__(self) -> str:
        rows = reversed(range(self.height))
        return "/".join("".join("x" if (x, y) in self.numbers else "." for x in range(self.width)) for y in rows)

    @cached_property
    def width(self) -> int:
        return 1 + max(x for x, _ in self.cells)

    @cached_property
    def height(self) -> int:
        return 1 + max(y for _, y in self.cells)

    @cached_property
    def everywhere(self) -> int:
        """The set of all squares."""
        return (1 << len(self)) - 1

    @cached_property
    def numbers(self) -> dict[Cell, int]:
        return {cell: square for square, cell in enumerate(self.cells)}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(f"{ascii_lowercase[x]}{y + 1}" for x, y in self.cells)

    @cached_property
    def by_name(self) -> dict[str, int]:
        return {name: square for square, name in enumerate(self.names)}

    def neighbours(self, square: int, steps: Iterable[Cell] = ORTHOGONALS + DIAGONALS) -> int:
        x, y = self.cells[square]
        return mask_of(self.numbers[x + dx, y + dy] for dx, dy in steps if (x + dx, y + dy) in self.numbers)

    def rays(self, square: int, steps: Iterable[Cell], *, cross_gaps: bool) -> int:
        """Return the set of squares in a straight line from `square`, in any of these directions."""
        x, y = self.cells[square]
        seen = 0
        for dx, dy in steps:
            for distance in range(1, max(self.width, self.height)):
                other = self.numbers.get((x + distance * dx, y + distance * dy))
                if other is not None:
                    seen |= 1 << other
                elif not cross_gaps:
                    break
        return seen

    def lines(self, length: int) -> tuple[int, ...]:
        """Return every unbroken row, column or diagonal of exactly `length` squares, overlapping ones included."""
        runs = ([(x + i * dx, y + i * dy) for i in range(length)] for (x, y), (dx, dy) in product(self.cells, _AXES))
        whole = (run for run in runs if all(cell in self.numbers for cell in run))
        return tuple(dict.fromkeys(mask_of(self.numbers[cell] for cell in run) for run in whole))

    def _transformed(self) -> Iterator[list[Cell]]:
        """Yield the cells under each of the eight rotations and reflections, the identity first."""
        for swap, flip_x, flip_y in product((False, True), repeat=3):
            flipped = (
                (self.width - 1 - x if flip_x else x, self.height - 1 - y if flip_y else y) for x, y in self.cells
            )
            yield [(y, x) if swap else (x, y) for x, y in flipped]

    def orientations(self) -> set[Layout]:
        """Return this shape in every rotation and reflection."""
        return {Layout.of(cells) for cells in self._transformed()}

    @cached_property
    def symmetries(self) -> tuple[tuple[int, ...], ...]:
        """The rotations and reflections that fit the board and `reach`, as permutations, the identity first."""
        fitting = (cells for cells in self._transformed() if all(cell in self.numbers for cell in cells))
        permutations = dict.fromkeys(tuple(self.numbers[cell] for cell in cells) for cells in fitting)
        return tuple(filter(self._preserves_reach, permutations))

    def _preserves_reach(self, image: tuple[int, ...]) -> bool:
        return all(
            mask_of(image[reply] for reply in squares_in(replies)) == of_tile[image[square]]
            for of_tile in self.reach
            for square, replies in enumerate(of_tile)
        )

    @cached_property
    def _byte_images(self) -> list[list[int]]:
        """Lookup tables that apply all the board's symmetries to a bitmask of squares, one byte at a time.

        `tables[byte][value]` packs every symmetric image of those squares into one integer, at the bits in `_offsets`.
        """
        tables = []
        for low in range(0, len(self), 8):
            table = [0]
            for square in range(low, min(low + 8, len(self))):
                shifted = zip(self._offsets, self.symmetries, strict=True)
                images = sum(1 << offset + symmetry[square] for offset, symmetry in shifted)
                table += [others | images for others in table]
            tables.append(table)
        return tables

    @cached_property
    def _offsets(self) -> range:
        width = _MOST_SETS * len(self)
        return range(0, width * len(self.symmetries), width)

    def canonical(self, *masks: int) -> int:
        """Return a key for up to three bitmasks of squares, which is the same for all their symmetric images only."""
        size = len(self.cells)
        keys = 0  # This holds the key under each symmetry, side by side.
        for mask in masks:
            keys <<= size
            for table in self._byte_images:
                keys |= table[mask & 255]
                mask >>= 8
        one_key = (1 << self._offsets.step) - 1
        return min([keys >> offset & one_key for offset in self._offsets])
