"""The second engine's rules. A set of squares is an integer with a bit for each, counted along the rows from `a1`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import combinations, product
from typing import Literal, NamedTuple

TILES = ("pusher", "straight", "diagonal", "puller")
_LETTERS = "PSDL"  # A diagram shows the tiles by these letters, in lower case for the second player.

Cell = tuple[int, int]  # A cell is a column and a row, counted from the bottom left.
Hand = tuple[int, ...]  # A hand has a count for each of TILES.


class Board:
    """The rules of one game of Mijnlieff. The arguments are the text of its settings, from `Rules.settings`."""

    def __init__(self, layout: str, hand: str, gaps: str, opening: str, reach: str = "") -> None:
        self.cells = [cell for cell, mark in _read_rows(layout).items() if mark == "x"]
        self.names = [f"{chr(ord('a') + x)}{y + 1}" for x, y in self.cells]
        self.everywhere = self._set_of(self.cells)
        self.lines = [self._set_of(three) for three in combinations(self.cells, 3) if _is_line(*three)]
        self._gaps = gaps
        # `reach[tile][square]` is where that move lets the opponent go, whether or not the squares are empty.
        patterns = {tile: tile for tile in TILES} | dict(entry.split("=") for entry in reach.split(",") if entry)
        self.reach = [[self._reach_of(patterns[tile], cell) for cell in self.cells] for tile in TILES]
        self._symmetries = list(filter(self._keeps_every_reach, _symmetries_of(self.cells)))
        self.images = cache(self._images)

        hands = [_read_hand(text) for text in hand.split("/")]  # A single hand serves both players.
        first_squares = self._set_of(filter(self._is_outside, self.cells)) if opening == "outside" else self.everywhere
        self._start = Position(self, "", 0, 0, 0, hands[0], hands[-1], first_squares)
        self._parsed = {"": self._start}

    def parse(self, text: str) -> Position:
        """Return the position after moves such as `pusher@a1 puller@c3`. The text may start with a board diagram.

        Any other text raises `ValueError` or `LookupError`.
        """
        if text in self._parsed:
            return self._parsed[text]
        before, _, word = text.rpartition(" ")
        if word.startswith("last="):
            marks = _read_rows(before.removesuffix("/"))
            return self._set_up(text, marks, self.names.index(word.removeprefix("last=")))
        if before not in self._parsed:
            self._parsed[before] = self.parse(before)
        return self._parsed[before].play(word)

    def score(self, squares: int) -> int:
        """Return the number of lines of three within these squares, so that n squares in a row score n - 2."""
        return sum(squares & line == line for line in self.lines)

    def _set_of(self, cells: Iterable[Cell]) -> int:
        return sum(1 << self.cells.index(cell) for cell in cells)

    def _is_outside(self, cell: Cell) -> bool:
        x, y = cell
        return any(neighbour not in self.cells for neighbour in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)])

    def _reach_of(self, pattern: str, cell: Cell) -> int:
        return self._set_of(reply for reply in self.cells if reply != cell and self._allows(pattern, cell, reply))

    def _allows(self, pattern: str, cell: Cell, reply: Cell) -> bool:
        """Return whether a tile with this pattern, on one cell, lets the opponent reply on another."""
        if pattern.startswith("not:"):
            return not self._allows(pattern.removeprefix("not:"), cell, reply)
        x, y = cell
        dx, dy = reply[0] - x, reply[1] - y
        distance = max(abs(dx), abs(dy))
        between = [(x + dx * step // distance, y + dy * step // distance) for step in range(1, distance)]
        is_in_sight = self._gaps == "cross" or all(each in self.cells for each in between)
        is_straight = is_in_sight and (dx == 0 or dy == 0)
        is_diagonal = is_in_sight and abs(dx) == abs(dy)
        by_name = {
            "pusher": distance > 1,
            "straight": is_straight,
            "diagonal": is_diagonal,
            "puller": distance == 1,
            "knight": abs(dx * dy) == 2,
            "queen": is_straight or is_diagonal,
            "anywhere": True,
        }
        if pattern in by_name:
            return by_name[pattern]
        picture = _read_rows(pattern)
        tile_x, tile_y = next(place for place, mark in picture.items() if mark == "o")
        return picture.get((tile_x + dx, tile_y + dy)) == "x"

    def _keeps_every_reach(self, symmetry: list[int]) -> bool:
        """Return whether each move allows a reply exactly when the move's image allows the reply's image."""
        return all(
            reach[square] >> reply & 1 == reach[symmetry[square]] >> symmetry[reply] & 1
            for reach in self.reach
            for square, reply in product(range(len(self.cells)), repeat=2)
        )

    def _images(self, squares: int) -> list[int]:
        """Return a set's image under each of the board's symmetries."""
        members = [square for square in range(len(self.cells)) if squares >> square & 1]
        return [sum(1 << symmetry[square] for square in members) for symmetry in self._symmetries]

    def _set_up(self, text: str, marks: dict[Cell, str], last: int) -> Position:
        """Return the position in a board diagram, by laying out the other tiles and then playing the one on `last`."""
        held = [0, 0]
        hands = [self._start.own_hand, self._start.other_hand]
        for square, cell in enumerate(self.cells):
            letter = marks[cell]
            if letter != "." and square != last:
                owner = int(letter.islower())
                held[owner] |= 1 << square
                hands[owner] = _without(hands[owner], _LETTERS.index(letter.upper()))
        last_letter = marks[self.cells[last]]
        side = int(last_letter.islower())
        before = Position(self, "", side, held[side], held[1 - side], hands[side], hands[1 - side], 1 << last)
        return before.place(_LETTERS.index(last_letter.upper()), last, text)


class Position(NamedTuple):
    board: Board
    text: str  # `Board.parse` gives this position from this text.
    side: int  # This is 0 if the first player is to move, and 1 if the second is.
    own: int  # The player to move holds these squares.
    other: int  # The opponent holds these.
    own_hand: Hand
    other_hand: Hand
    allowed: int  # The player may take these squares. There are none once the game is over.

    @property
    def to_move(self) -> Literal["first", "second"] | None:
        if not self.allowed:
            return None
        return "second" if self.side else "first"

    @property
    def lead(self) -> int:
        """Return the first player's lines less the second's."""
        own_lead = self.board.score(self.own) - self.board.score(self.other)
        return -own_lead if self.side else own_lead

    @property
    def key(self) -> tuple[object, ...]:
        """A value that positions share only if they are rotations or reflections of each other, and so score alike."""
        images = self.board.images
        least_image = min(zip(images(self.own), images(self.other), images(self.allowed), strict=True))
        return least_image, self.side, self.own_hand, self.other_hand

    def legal_moves(self) -> tuple[str, ...]:
        names = [name for square, name in enumerate(self.board.names) if self.allowed >> square & 1]
        tiles = [tile for tile, count in zip(TILES, self.own_hand, strict=True) if count]
        return tuple(f"{tile}@{name}" for name in names for tile in tiles)

    def play(self, move: str) -> Position:
        tile, name = move.split("@")
        return self.place(TILES.index(tile), self.board.names.index(name), f"{self.text} {move}".strip())

    def place(self, tile: int, square: int, text: str) -> Position:
        """Return the position after a move and any pass that it forces, with `text` as its notation."""
        board, _, side, own, other, own_hand, other_hand, allowed = self
        if not allowed >> square & 1:
            raise ValueError(f"{board.names[square]} is not allowed")
        own |= 1 << square
        own_hand = _without(own_hand, tile)
        empty = board.everywhere & ~(own | other)
        replies = board.reach[tile][square] & empty
        if any(other_hand) and empty and not replies:  # The opponent passes, and the player may place anywhere.
            return Position(board, text, side, own, other, own_hand, other_hand, empty if any(own_hand) else 0)
        return Position(board, text, 1 - side, other, own, other_hand, own_hand, replies if any(other_hand) else 0)


def _read_rows(rows: str) -> dict[Cell, str]:
    """Return the character at each cell. The rows are written from the top, between slashes."""
    return {(x, y): mark for y, row in enumerate(reversed(rows.split("/"))) for x, mark in enumerate(row)}


def _read_hand(text: str) -> Hand:
    """Read a hand such as `pusher=2,puller=1`."""
    counts = dict(part.split("=") for part in text.split(","))
    return tuple(int(counts.get(tile, 0)) for tile in TILES)


def _is_line(first: Cell, middle: Cell, last: Cell) -> bool:
    """Return whether three cells, given in the order of their squares, are adjacent and in line."""
    dx, dy = middle[0] - first[0], middle[1] - first[1]
    return max(abs(dx), abs(dy)) == 1 and last == (middle[0] + dx, middle[1] + dy)


def _symmetries_of(cells: list[Cell]) -> list[list[int]]:
    """Return where each square goes, under each rotation or reflection that maps the board onto itself."""
    symmetries = []
    for x_sign, y_sign, is_transposed in product((1, -1), (1, -1), (False, True)):
        turned = [(x_sign * x, y_sign * y) for x, y in cells]
        if is_transposed:
            turned = [(y, x) for x, y in turned]
        left = min(x for x, _ in turned)
        bottom = min(y for _, y in turned)
        images = [(x - left, y - bottom) for x, y in turned]
        if set(images) == set(cells):
            symmetries.append([cells.index(image) for image in images])
    return symmetries


def _without(hand: Hand, tile: int) -> Hand:
    if not hand[tile]:
        raise ValueError(f"no {TILES[tile]} is left")
    return (*hand[:tile], hand[tile] - 1, *hand[tile + 1 :])
