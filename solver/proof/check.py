"""Checks a certificate of a Mijnlieff margin: `python check.py FILE`, or `-`. It needs only this file and Python.

A certificate gives each player a strategy. We play each against every legal move of the opponent, and see that every
game ends as well for its owner as is claimed. A set of squares is an integer, with a bit for each square.
"""

import json
import lzma
import re
import sys
import time
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import IO, Any, NamedTuple

MAX_BYTES, MAX_POSITIONS, MAX_SECONDS = 32 << 20, 4_000_000, 600  # which keep it within about 1 GB
PLAYERS = ("first", "second")
TILES = {"P": "pusher", "S": "straight", "D": "diagonal", "L": "puller"}
STRAIGHT, DIAGONAL = [(1, 0), (0, 1), (-1, 0), (0, -1)], [(1, 1), (1, -1), (-1, 1), (-1, -1)]


class Refused(Exception):
    """The file proves nothing."""


def require(truth: object, otherwise: str) -> None:
    if not truth:
        raise Refused(otherwise)


class Position(NamedTuple):
    player: int  # to move: 0 or 1
    own: int  # that player's squares
    other: int
    own_hand: str  # a letter for each tile, in the order of TILES
    other_hand: str
    allowed: int  # the squares that the player may take: none if the game is over


class Game:
    def __init__(self, layout: str, hands: list[str], gaps: str, opening: str) -> None:
        require(re.fullmatch(r"[x.]{1,26}(/[x.]{1,26}){0,25}", layout) and layout.count("x") <= 25, "a bad layout")
        require(type(hands) is list and len(hands) == 2 and all(hands), "a bad hand: each player needs a tile")
        require(all(re.fullmatch("P{0,3}S{0,3}D{0,3}L{0,3}", each) for each in hands), "a bad hand")
        require(gaps in ("block", "cross") and opening in ("outside", "anywhere"), "an unknown rule")
        self.hands, self.gaps, self.grid = hands, gaps, marks(layout)
        cells = [cell for cell, mark in self.grid.items() if mark == "x"]
        require(any(x == 0 for x, _ in cells) and any(y == 0 for _, y in cells), "a bad layout: it has an empty edge")
        self.bit = bit = {cell: 1 << number for number, cell in enumerate(cells)}
        self.names = {f"{chr(ord('a') + x)}{y + 1}": square for (x, y), square in bit.items()}
        outside = sum(bit[x, y] for x, y in cells if any((x + dx, y + dy) not in bit for dx, dy in STRAIGHT))
        self.board = sum(bit.values())
        self.first_squares = self.board if opening == "anywhere" else outside
        # A run of n scores n - 2, which is the number of lines of three in it.
        threes = ([(x + i * dx, y + i * dy) for i in (-1, 0, 1)] for x, y in cells for dx, dy in STRAIGHT + DIAGONAL)
        lines = {sum(bit[cell] for cell in three) for three in threes if all(cell in bit for cell in three)}
        self.score = lru_cache(1 << 18)(lambda squares: sum(squares & line == line for line in lines))
        self.reach = {}  # where each tile, on each square, lets the opponent go
        for cell, square in bit.items():
            near = self.seen_from(cell, STRAIGHT + DIAGONAL, 1)
            self.reach["P", square], self.reach["L", square] = self.board & ~near, near
            self.reach["S", square] = self.seen_from(cell, STRAIGHT, 26)
            self.reach["D", square] = self.seen_from(cell, DIAGONAL, 26)
        self.mirrors = []  # the turns and reflections that map the board onto itself
        for swap, across, up in product((1, -1), repeat=3):
            turned = [(across * x, up * y)[::swap] for x, y in cells]
            left, bottom = min(x for x, _ in turned), min(y for _, y in turned)
            images = [bit.get((x - left, y - bottom), 0) for x, y in turned]
            if all(images):
                self.mirrors.append(dict(zip(bit.values(), images, strict=True)))

    def seen_from(self, cell: tuple[int, int], directions: list[tuple[int, int]], furthest: int) -> int:
        seen = 0
        for dx, dy in directions:
            for distance in range(1, furthest + 1):
                square = self.bit.get((cell[0] + distance * dx, cell[1] + distance * dy), 0)
                if not square and self.gaps == "block":
                    break
                seen |= square
        return seen

    def place(self, position: Position, tile: str, square: int) -> Position:
        player, own, other, own_hand, other_hand, _ = position
        own, own_hand = own | square, without(own_hand, tile)
        empty = self.board & ~(own | other)
        allowed = self.reach[tile, square] & empty
        if other_hand and empty and not allowed:  # the opponent passes, and the player places anywhere
            return Position(player, own, other, own_hand, other_hand, empty if own_hand else 0)
        return Position(1 - player, other, own, other_hand, own_hand, allowed if other_hand else 0)

    def set_up(self, diagram: str) -> Position:
        """Lays out every tile but the last, and then places that."""
        rows, _, last = diagram.partition(" last=")
        require(re.fullmatch("[PSDLpsdl._]+(/[PSDLpsdl._]+)*/?( last=[a-z][0-9]+)?", diagram), "a bad diagram")
        drawn = marks(rows.removesuffix("/"))
        require(self.bit.keys() <= drawn.keys() <= self.grid.keys(), "the diagram is not the shape of the layout")
        tiles = {self.bit.get(cell, 0): mark for cell, mark in drawn.items() if mark.isalpha()}
        require(0 not in tiles, "the diagram has a tile on a gap")
        require(self.names.get(last) in tiles if tiles else not last, "the diagram's last= must name one of its tiles")
        if not tiles:
            return Position(0, 0, 0, self.hands[0], self.hands[1], self.first_squares)
        held, hands, final = [0, 0], list(self.hands), tiles.pop(self.names[last])
        for square, mark in tiles.items():
            held[mark.islower()] |= square
            hands[mark.islower()] = without(hands[mark.islower()], mark.upper())
        player = int(final.islower())
        before = Position(player, held[player], held[1 - player], hands[player], hands[1 - player], 0)
        return self.place(before, final.upper(), self.names[last])

    def mirror_images(self, position: Position) -> Iterator[Position]:
        for mirror in self.mirrors:
            sets = position.own, position.other, position.allowed
            own, other, allowed = (sum(mirror[square] for square in mirror if square & each) for each in sets)
            yield position._replace(own=own, other=other, allowed=allowed)


def marks(rows: str) -> dict[tuple[int, int], str]:
    """By column and row, from the bottom left."""
    return {(x, y): mark for y, row in enumerate(reversed(rows.split("/"))) for x, mark in enumerate(row)}


@cache
def without(hand: str, tile: str) -> str:
    require(tile in hand, f"a {TILES[tile]} is placed that its player doesn't hold")
    return hand.replace(tile, "", 1)


def check_strategy(game: Game, start: Position, prover: int, goal: int, strategy: str, deadline: float) -> int:
    """Returns its number of positions, if `prover` always ends at least `goal` lines ahead."""
    moves, whose = enumerate(re.finditer(r"\S+|$", strategy), 1), f"the {PLAYERS[prover]} player's strategy"
    seen: set[Position] = set()

    def visit(position: Position) -> None:
        player, own, other, hand, _, allowed = position
        mine, theirs = (own, other) if player == prover else (other, own)
        if game.score(mine) - game.score(game.board & ~mine) >= goal:
            return  # shortcut 1: it is far enough ahead even if the opponent gets every empty square
        if not allowed:
            return require(game.score(mine) - game.score(theirs) >= goal, f"{whose} falls short of the claim in a game")
        key = min(game.mirror_images(position)) if (own | other).bit_count() <= 4 else position
        if key in seen:
            return  # shortcut 2: this position has been checked already, or a mirror image of it has
        seen.add(key)
        require(len(seen) <= MAX_POSITIONS and time.monotonic() < deadline, "it passes the limit of positions or time")
        if player == prover:
            number, move = next(moves)
            tile, square = move[0][:1], game.names.get(move[0][1:], 0)
            require(tile in set(hand) and square & allowed, f"move {number} of {whose} is missing or illegal")
            return visit(game.place(position, tile, square))
        for square, tile in product(game.names.values(), dict.fromkeys(hand)):
            if square & allowed:
                visit(game.place(position, tile, square))

    visit(start)
    require(not next(moves)[1][0], f"{whose} has moves left over")
    return len(seen)


def check(file: IO[bytes]) -> dict[str, Any]:
    """The file's claim and its number of positions, or `Refused`."""
    try:
        data = file.read(MAX_BYTES + 1)
        if data.startswith(b"\xfd7zXZ"):
            unpacker = lzma.LZMADecompressor(memlimit=128 << 20)
            data = unpacker.decompress(data, MAX_BYTES + 1)
            require(len(data) > MAX_BYTES or (unpacker.eof and not unpacker.unused_data), "it is cut short or added to")
        require(len(data) <= MAX_BYTES, f"it passes the limit of {MAX_BYTES >> 20} MB")
        header, *strategies = data.decode("utf-8-sig").split("\n", 2)
        claim = json.loads(header) if len(header) <= 10_000 else {}
        require(claim["kind"] == "mijnlieff certificate" and claim["format"] == 1, "it is no certificate of format 1")
        require(type(claim["margin"]) is int and len(strategies) == 2, "it lacks a whole margin or a strategy")
        game, deadline = Game(**claim["rules"]), time.monotonic() + MAX_SECONDS
        start, goals = game.set_up(claim["position"]), (claim["margin"], -claim["margin"])
        sizes = [check_strategy(game, start, each, goals[each], strategies[each], deadline) for each in (0, 1)]
    except (OSError, lzma.LZMAError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise Refused(f"it can't be read as a certificate: {type(error).__name__}: {error!s:.200}") from None
    return {"positions": sum(sizes), **{key: claim[key] for key in ("rules", "position", "margin")}}


def in_words(claim: dict[str, Any]) -> str:
    rules, margin = claim["rules"], claim["margin"]
    hands = [", ".join(f"{hand.count(tile)} {name}" for tile, name in TILES.items()) for hand in rules["hands"]]
    result = f"the {PLAYERS[margin < 0]} player wins by {abs(margin)} {'line' if abs(margin) == 1 else 'lines'}"
    return (
        f"Verified. With perfect play: {result if margin else 'a draw'}.\n"
        f"Position: {claim['position']}, with the first player's tiles in upper case.\n"
        f"Board: {rules['layout']}. Gaps: {rules['gaps']}. First tile: {rules['opening']}.\n"
        f"The first player's hand: {hands[0]}. The second's: {hands[1]}.\n"
        f"Each player's strategy held against every legal move, in {claim['positions']:,} positions."
    )


if __name__ == "__main__":
    try:
        require(len(sys.argv) == 2, "give one file: python check.py FILE")
        with open(0 if sys.argv[1] == "-" else sys.argv[1], "rb") as certificate:
            print(in_words(check(certificate)))
    except (OSError, Refused) as refusal:
        sys.exit(f"NOT verified: {refusal}")
