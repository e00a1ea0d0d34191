"""Check a certificate of a Mijnlieff margin: `python check.py FILE`, or `-` for standard input.

A certificate claims the margin of a position, and gives each player a strategy. The checker plays each strategy against
every legal move of the opponent, and requires every game to end at least as well for its owner as is claimed.
docs/checking.md gives the format.

This file stands alone: it imports only Python's standard library, and takes nothing from either engine. It trusts:

- the rules as `Game` states them. The authors of the engines wrote it too, so all could share a misreading;
- the two shortcuts in `check_strategy`;
- Python, its standard library and the hardware;
- you, to see that the rules and the position that it prints are the ones you mean. Both come from the certificate, and
  it doesn't check that play can reach the position.

A set of squares is an integer with a bit for each square. A single square is the set that holds only that square.
"""

import json
import lzma
import re
import sys
import time
from functools import cache, lru_cache
from itertools import product
from typing import IO, Any, NamedTuple

# These limits keep the checker within about 1 GB of memory.
MAX_BYTES = 32 << 20
MAX_POSITIONS = 4_000_000
MAX_SECONDS = 600

PLAYERS = ("first", "second")
TILES = {"P": "pusher", "S": "straight", "D": "diagonal", "L": "puller"}
STRAIGHT = [(1, 0), (0, 1), (-1, 0), (0, -1)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
KNIGHT = ".x.x./x...x/..o../x...x/.x.x."
PATTERN = "(not:)?(pusher|straight|diagonal|puller|knight|queen|anywhere|[x./]*o[x./]*)"

Cell = tuple[int, int]  # A cell is a column and a row, counted from the bottom left.


class Refused(Exception):
    """Raised when a certificate is malformed, passes a limit or fails to prove its claim."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Refused(complaint)


class Position(NamedTuple):
    player: int  # The player to move is 0 for the first player, or 1 for the second.
    own: int  # These are the squares of the player to move.
    other: int
    own_hand: str  # A hand has a letter for each tile, in the order of TILES.
    other_hand: str
    allowed: int  # The player may place on these squares. There are none if the game is over.


class Game:
    """The rules of Mijnlieff, for the board, hands and variants that a certificate names."""

    def __init__(self, layout: str, hands: list[str], gaps: str, opening: str, reach: str = "") -> None:
        require(re.fullmatch(r"[x.]{1,26}(/[x.]{1,26}){0,25}", layout), "a bad layout: it must be rows of x and .")
        require(layout.count("x") <= 25, "a bad layout: it has more than 25 squares")
        require(type(hands) is list and len(hands) == 2, "a bad hand: there must be a list of two")
        for hand in hands:
            require(hand, "a bad hand: each player needs a tile")
            require(re.fullmatch("P{0,3}S{0,3}D{0,3}L{0,3}", hand), "a bad hand: it must be up to 3 each of P, S, D, L")
        require(gaps in ("block", "cross"), "the rule for gaps is unknown")
        require(opening in ("outside", "anywhere"), "the rule for the opening is unknown")
        changed = dict(entry.split("=") for entry in reach.split(",")) if reach != "" else {}
        require(len(changed) == reach.count("=") and changed.keys() <= set(TILES.values()), "a bad tile in the reach")
        require(all(re.fullmatch(PATTERN, pattern) for pattern in changed.values()), "a bad pattern in the reach")
        self.hands = hands
        self.gaps = gaps
        self.grid = read_rows(layout)

        cells = [cell for cell, mark in self.grid.items() if mark == "x"]
        require(any(x == 0 for x, _ in cells) and any(y == 0 for _, y in cells), "a bad layout: it has an empty edge")
        self.square_at = {cell: 1 << number for number, cell in enumerate(cells)}
        self.names = {f"{chr(ord('a') + x)}{y + 1}": square for (x, y), square in self.square_at.items()}
        self.board = sum(self.square_at.values())

        self.first_squares = 0
        self.lines = set()  # A line is any three adjacent squares in a row, a column or a diagonal.
        self.reach = {}  # This maps a tile and its square to the squares that the opponent may then use.
        for cell, square in self.square_at.items():
            is_outside = self.seen_from(cell, STRAIGHT, 1).bit_count() < 4
            if is_outside or opening == "anywhere":
                self.first_squares |= square
            for dx, dy in STRAIGHT + DIAGONAL:
                either_side = self.seen_from(cell, [(dx, dy), (-dx, -dy)], 1)
                if either_side.bit_count() == 2:
                    self.lines.add(square | either_side)
            for tile, name in TILES.items():
                self.reach[tile, square] = self.allowed_by(changed.get(name, name), cell) & ~square
        self.symmetries = [each for each in symmetries_of(self.square_at) if self.keeps_reach(each)]
        self.score = lru_cache(1 << 18)(self.count_lines)

    def allowed_by(self, pattern: str, cell: Cell) -> int:
        """Return the squares on which a tile with this pattern, placed on a cell, lets the opponent go."""
        if pattern.startswith("not:"):
            return self.board & ~self.allowed_by(pattern.removeprefix("not:"), cell)
        by_name = {
            "pusher": self.board & ~self.seen_from(cell, STRAIGHT + DIAGONAL, 1),
            "straight": self.seen_from(cell, STRAIGHT, 26),
            "diagonal": self.seen_from(cell, DIAGONAL, 26),
            "puller": self.seen_from(cell, STRAIGHT + DIAGONAL, 1),
            "queen": self.seen_from(cell, STRAIGHT + DIAGONAL, 26),
            "anywhere": self.board,
        }
        if pattern in by_name:
            return by_name[pattern]
        picture = read_rows(KNIGHT if pattern == "knight" else pattern)
        [(tile_x, tile_y)] = [place for place, mark in picture.items() if mark == "o"]
        return self.seen_from(cell, [(x - tile_x, y - tile_y) for (x, y), mark in picture.items() if mark == "x"], 1)

    def keeps_reach(self, symmetry: dict[int, int]) -> bool:
        """Return whether the image of every move allows exactly the images of the squares that the move allows."""
        reach = self.reach
        return all(image(reach[tile, square], symmetry) == reach[tile, symmetry[square]] for tile, square in reach)

    def seen_from(self, cell: Cell, directions: list[Cell], furthest: int) -> int:
        """Return the squares that are up to `furthest` steps from a cell, in these directions."""
        x, y = cell
        seen = 0
        for dx, dy in directions:
            for distance in range(1, furthest + 1):
                square = self.square_at.get((x + distance * dx, y + distance * dy), 0)
                if not square and self.gaps == "block":
                    break
                seen |= square
        return seen

    def count_lines(self, squares: int) -> int:
        """Return the score of these squares. A run of n scores n - 2, which is the number of lines of three in it."""
        return sum(squares & line == line for line in self.lines)

    def place(self, position: Position, tile: str, square: int) -> Position:
        """Return the position after a move, and after any pass that it forces."""
        player, own, other, own_hand, other_hand, _ = position
        own |= square
        own_hand = without(own_hand, tile)
        empty = self.board & ~(own | other)
        replies = self.reach[tile, square] & empty
        if other_hand and empty and not replies:  # The opponent passes, and the player may place anywhere.
            return Position(player, own, other, own_hand, other_hand, empty if own_hand else 0)
        return Position(1 - player, other, own, other_hand, own_hand, replies if other_hand else 0)

    def set_up(self, diagram: str) -> Position:
        """Return the position that a diagram shows, by laying out every tile but the last and then placing that."""
        is_well_formed = re.fullmatch("[PSDLpsdl._]+(/[PSDLpsdl._]+)*/?( last=[a-z][0-9]+)?", diagram)
        require(is_well_formed, "the position is not a diagram")
        rows, _, last_name = diagram.partition(" last=")
        drawn = read_rows(rows.removesuffix("/"))
        require(self.square_at.keys() <= drawn.keys() <= self.grid.keys(), "the diagram is not the shape of the layout")
        letters = {self.square_at.get(cell, 0): mark for cell, mark in drawn.items() if mark.isalpha()}
        require(0 not in letters, "the diagram has a tile on a gap")
        if not letters and not last_name:
            return Position(0, 0, 0, self.hands[0], self.hands[1], self.first_squares)

        require(self.names.get(last_name) in letters, "the diagram's last= must name one of its tiles")
        last_square = self.names[last_name]
        last_letter = letters.pop(last_square)
        held = [0, 0]
        hands = list(self.hands)
        for square, letter in letters.items():
            owner = int(letter.islower())
            held[owner] |= square
            hands[owner] = without(hands[owner], letter.upper())
        player = int(last_letter.islower())
        before = Position(player, held[player], held[1 - player], hands[player], hands[1 - player], last_square)
        return self.place(before, last_letter.upper(), last_square)


def read_rows(rows: str) -> dict[Cell, str]:
    """Return the character at each cell. The rows are written from the top, between slashes."""
    return {(x, y): mark for y, row in enumerate(reversed(rows.split("/"))) for x, mark in enumerate(row)}


@cache
def without(hand: str, tile: str) -> str:
    require(tile in hand, f"a {TILES[tile]} is placed that its player doesn't hold")
    return hand.replace(tile, "", 1)


def symmetries_of(square_at: dict[Cell, int]) -> list[dict[int, int]]:
    """Return where each square goes, under each rotation or reflection that maps the board onto itself."""
    symmetries = []
    for x_sign, y_sign, is_transposed in product((1, -1), (1, -1), (False, True)):
        turned = [(x_sign * x, y_sign * y) for x, y in square_at]
        if is_transposed:
            turned = [(y, x) for x, y in turned]
        left = min(x for x, _ in turned)
        bottom = min(y for _, y in turned)
        images = [square_at.get((x - left, y - bottom), 0) for x, y in turned]
        if all(images):
            symmetries.append(dict(zip(square_at.values(), images, strict=True)))
    return symmetries


def image(squares: int, symmetry: dict[int, int]) -> int:
    return sum(symmetry[square] for square in symmetry if square & squares)


def mirrored(position: Position, symmetry: dict[int, int]) -> Position:
    own, other, allowed = (image(each, symmetry) for each in (position.own, position.other, position.allowed))
    return position._replace(own=own, other=other, allowed=allowed)


def check_strategy(game: Game, start: Position, owner: int, target: int, strategy: str, deadline: float) -> int:
    """Require that the strategy's owner always ends at least `target` lines ahead. Return how many positions it has.

    The strategy lists its owner's moves in the order in which `visit` asks for them.
    """
    name = f"the {PLAYERS[owner]} player's strategy"
    moves = (word.group() for word in re.finditer(r"\S+", strategy))
    moves_read = 0
    seen: set[Position] = set()

    def visit(position: Position) -> None:
        nonlocal moves_read
        player, own, other, hand, _, allowed = position
        owners_squares, opponents_squares = (own, other) if player == owner else (other, own)

        # Shortcut 1: the owner is far enough ahead even if the opponent gets every empty square.
        if game.score(owners_squares) - game.score(game.board & ~owners_squares) >= target:
            return

        if not allowed:
            lead = game.score(owners_squares) - game.score(opponents_squares)
            require(lead >= target, f"{name} falls short of the claim in a game")
            return

        # Shortcut 2: this position has been checked already or, with at most four tiles down, a mirror image of it has.
        key = position
        if (own | other).bit_count() <= 4:
            key = min(mirrored(position, symmetry) for symmetry in game.symmetries)
        if key in seen:
            return
        seen.add(key)
        require(len(seen) <= MAX_POSITIONS and time.monotonic() < deadline, "it passes the limit of positions or time")

        if player == owner:
            move = next(moves, "")
            moves_read += 1
            tile = move[:1]
            square = game.names.get(move[1:], 0)
            require(tile in set(hand) and square & allowed, f"move {moves_read} of {name} is missing or illegal")
            visit(game.place(position, tile, square))
        else:
            kinds = [tile for tile in TILES if tile in hand]
            for square in game.names.values():
                if square & allowed:
                    for tile in kinds:
                        visit(game.place(position, tile, square))

    visit(start)
    require(next(moves, None) is None, f"{name} has moves left over")
    return len(seen)


def read_text(file: IO[bytes]) -> str:
    """Return a certificate's text, whether or not it is compressed."""
    data = file.read(MAX_BYTES + 1)
    is_whole = True
    if data.startswith(b"\xfd7zXZ"):
        decompressor = lzma.LZMADecompressor(memlimit=128 << 20)
        data = decompressor.decompress(data, MAX_BYTES + 1)
        is_whole = decompressor.eof and not decompressor.unused_data
    require(len(data) <= MAX_BYTES, f"it passes the limit of {MAX_BYTES >> 20} MB")
    require(is_whole, "it is cut short or added to")
    return data.decode("utf-8-sig")


def check(file: IO[bytes]) -> dict[str, Any]:
    """Return the claim that a certificate proves, with the number of positions checked. Otherwise raise `Refused`."""
    try:
        header, *strategies = read_text(file).split("\n", 2)
        require(len(header) <= 10_000, "its first line is too long for a certificate's")
        claim = json.loads(header)
        require(claim["kind"] == "mijnlieff certificate" and claim["format"] == 1, "it is no certificate of format 1")
        margin = claim["margin"]
        require(type(margin) is int, "its margin is not a whole number")
        require(len(strategies) == 2, "it lacks a strategy")
        game = Game(**claim["rules"])
        start = game.set_up(claim["position"])
        deadline = time.monotonic() + MAX_SECONDS
        positions = check_strategy(game, start, 0, margin, strategies[0], deadline)
        positions += check_strategy(game, start, 1, -margin, strategies[1], deadline)
    except (OSError, lzma.LZMAError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise Refused(f"it can't be read as a certificate: {type(error).__name__}: {error!s:.200}") from None
    return {"positions": positions, "rules": claim["rules"], "position": claim["position"], "margin": margin}


def in_words(claim: dict[str, Any]) -> str:
    """Describe a claim that `check` has returned."""
    rules = claim["rules"]
    margin = claim["margin"]
    hands = [", ".join(f"{hand.count(tile)} {name}" for tile, name in TILES.items()) for hand in rules["hands"]]
    reach = f" Changed tiles: {rules['reach']}." if rules.get("reach") else ""
    winner = "first" if margin > 0 else "second"
    lines = "1 line" if abs(margin) == 1 else f"{abs(margin)} lines"
    result = f"the {winner} player wins by {lines}" if margin else "a draw"
    return (
        f"Verified. With perfect play: {result}.\n"
        f"Position: {claim['position']}, with the first player's tiles in upper case.\n"
        f"Board: {rules['layout']}. Gaps: {rules['gaps']}. First tile: {rules['opening']}.{reach}\n"
        f"The first player's hand: {hands[0]}. The second's: {hands[1]}.\n"
        f"Each player's strategy held against every legal move, in {claim['positions']:,} positions."
    )


if __name__ == "__main__":
    try:
        require(len(sys.argv) == 2, "give one file: python check.py FILE")
        path = 0 if sys.argv[1] == "-" else sys.argv[1]  # File descriptor 0 is standard input.
        with open(path, "rb") as certificate:
            print(in_words(check(certificate)))
    except (OSError, Refused) as refusal:
        sys.exit(f"NOT verified: {refusal}")
