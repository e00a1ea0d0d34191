"""The rules. A set of squares is an integer with a bit for each, counted along the rows from `a1`."""

from __future__ import annotations

from functools import cache
from itertools import combinations, product
from typing import Literal, NamedTuple

TILES = ("pusher", "straight", "diagonal", "puller")
_LETTERS = "PSDL"

Cell = tuple[int, int]  # column and row, from the bottom left


class Board:
    """The arguments are the rules as a run stores them."""

    def __init__(self, layout: str, hand: str, gaps: str, opening: str) -> None:
        self.cells = cells = [cell for cell, mark in _marks(layout).items() if mark == "x"]
        self.names = [f"{chr(ord('a') + x)}{y + 1}" for x, y in cells]
        self.everywhere = self._set_of(cells)
        self.lines = [self._set_of(three) for three in combinations(cells, 3) if _is_line(*three)]
        self.reach = [
            [self._set_of([to for to in cells if self._allows(tile, at, to, gaps)]) for at in cells] for tile in TILES
        ]
        outside = [(x, y) for x, y in cells if not {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} <= set(cells)]
        first_squares = self._set_of(outside if opening == "outside" else cells)
        hands = [dict(part.split("=") for part in each.split(",")) for each in hand.split("/")]
        first, second = (tuple(int(each.get(tile, 0)) for tile in TILES) for each in (hands[0], hands[-1]))
        self._known = {"": Position(self, "", 0, 0, 0, first, second, first_squares)}
        self._mirrors = []  # where each square goes, under each turn or reflection that maps the board onto itself
        for across, up, order in product((1, -1), repeat=3):
            turned = [(across * x, up * y)[::order] for x, y in cells]
            left, bottom = min(x for x, _ in turned), min(y for _, y in turned)
            if {(x - left, y - bottom) for x, y in turned} == set(cells):
                self._mirrors.append([cells.index((x - left, y - bottom)) for x, y in turned])
        self.images = cache(self._images)

    def parse(self, text: str) -> Position:
        """Moves in standard notation, perhaps after a diagram. Raises `ValueError` for anything else."""
        if text in self._known:
            return self._known[text]
        before, _, word = text.rpartition(" ")
        if word.startswith("last="):
            return self._set_up(text, _marks(before.removesuffix("/")), self.names.index(word.removeprefix("last=")))
        if before not in self._known:
            self._known[before] = self.parse(before)
        return self._known[before].play(word)

    def score(self, squares: int) -> int:
        """A run of n scores n - 2, which is the number of lines of three in it."""
        return sum(squares & line == line for line in self.lines)

    def _set_of(self, cells: list[Cell] | tuple[Cell, ...]) -> int:
        return sum(1 << self.cells.index(cell) for cell in cells)

    def _allows(self, tile: str, at: Cell, to: Cell, gaps: str) -> bool:
        across, up = to[0] - at[0], to[1] - at[1]
        distance = max(abs(across), abs(up))
        if tile in ("pusher", "puller") or not distance:
            return distance > 1 if tile == "pusher" else distance == 1
        way = [(at[0] + across * step // distance, at[1] + up * step // distance) for step in range(distance)]
        is_in_line = across * up == 0 if tile == "straight" else abs(across) == abs(up)
        return is_in_line and (gaps == "cross" or all(cell in self.cells for cell in way))

    def _images(self, squares: int) -> list[int]:
        return [sum(1 << to for at, to in enumerate(mirror) if squares >> at & 1) for mirror in self._mirrors]

    def _set_up(self, text: str, marks: dict[Cell, str], last: int) -> Position:
        """Lays out every tile but the last, and then places that."""
        start, final = self._known[""], marks[self.cells[last]]
        sets, hands = [0, 0], [start.own_hand, start.other_hand]
        for square, mark in enumerate(map(marks.__getitem__, self.cells)):
            if mark != "." and square != last:
                sets[mark.islower()] |= 1 << square
                hands[mark.islower()] = _without(hands[mark.islower()], _LETTERS.index(mark.upper()))
        side = int(final.islower())
        before = Position(self, "", side, sets[side], sets[1 - side], hands[side], hands[1 - side], 1 << last)
        return before.place(_LETTERS.index(final.upper()), last, text)


class Position(NamedTuple):
    board: Board
    text: str
    side: int  # to move: 0 for the first player
    own: int  # that player's squares
    other: int
    own_hand: tuple[int, ...]  # how many of each of TILES
    other_hand: tuple[int, ...]
    allowed: int  # the squares that the player may take: none if the game is over

    @property
    def to_move(self) -> Literal["first", "second"] | None:
        return None if not self.allowed else "second" if self.side else "first"

    @property
    def lead(self) -> int:
        """The first player's."""
        return (self.board.score(self.own) - self.board.score(self.other)) * (-1 if self.side else 1)

    @property
    def key(self) -> tuple[object, ...]:
        """Shared by mirror images, which have one margin since no rule tells left from right."""
        images = zip(*map(self.board.images, (self.own, self.other, self.allowed)), strict=True)
        return min(images), self.side, self.own_hand, self.other_hand

    def legal_moves(self) -> tuple[str, ...]:
        names = [name for square, name in enumerate(self.board.names) if self.allowed >> square & 1]
        return tuple(
            f"{tile}@{name}" for name in names for tile, held in zip(TILES, self.own_hand, strict=True) if held
        )

    def play(self, move: str) -> Position:
        tile, name = move.split("@")
        return self.place(TILES.index(tile), self.board.names.index(name), f"{self.text} {move}".strip())

    def place(self, tile: int, square: int, text: str) -> Position:
        board, _, side, own, other, own_hand, other_hand, allowed = self
        if not allowed >> square & 1:
            raise ValueError(f"{board.names[square]} is not allowed")
        own, own_hand = own | 1 << square, _without(own_hand, tile)
        empty = board.everywhere & ~(own | other)
        replies = board.reach[tile][square] & empty
        if any(other_hand) and empty and not replies:  # the opponent passes, and the player may go anywhere
            return Position(board, text, side, own, other, own_hand, other_hand, empty if any(own_hand) else 0)
        return Position(board, text, 1 - side, other, own, other_hand, own_hand, replies if any(other_hand) else 0)


def _marks(rows: str) -> dict[Cell, str]:
    return {(x, y): mark for y, row in enumerate(reversed(rows.split("/"))) for x, mark in enumerate(row)}


def _is_line(first: Cell, middle: Cell, last: Cell) -> bool:
    """Of three cells in the order of their numbers."""
    step = middle[0] - first[0], middle[1] - first[1]
    return max(map(abs, step)) == 1 and last == (middle[0] + step[0], middle[1] + step[1])


def _without(hand: tuple[int, ...], tile: int) -> tuple[int, ...]:
    if not hand[tile]:
        raise ValueError(f"no {TILES[tile]} is left")
    return (*hand[:tile], hand[tile] - 1, *hand[tile + 1 :])
