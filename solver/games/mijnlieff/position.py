"""How a Mijnlieff position is stored and played. `rules.py` makes this the public `Position`."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

from mijnlieff.base.errors import InputError, expect, suggest
from mijnlieff.base.wording import counted
from mijnlieff.core.diagram import Diagram
from mijnlieff.core.game import Game
from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import hand_size, held
from mijnlieff.core.players import PLAYERS, Player
from mijnlieff.core.state import State

from .effort import seconds_to_solve
from .lookahead import gains_within
from .reach import allowed_by
from .tiles import LOOKS, TILE_NUMBERS, TILES, kinds_in

_LETTERS = "".join(LOOKS[name].letter for name in TILES)


class Bits(NamedTuple):
    """A position as integers, for compiled code. `own` and `own_hand` belong to the player to move."""

    own: int
    other: int
    own_hand: int
    other_hand: int
    allowed: int  # The player may take these squares. There are none once the game is over.


class BaseRules(Game[Any]):
    """The base class of `Rules`, with the look-up tables that make playing and listing moves quick."""

    @property
    @abstractmethod
    def patterns(self) -> list[str]:
        """The pattern of each kind of tile's reach."""

    @cached_property
    def placements(self) -> dict[str, tuple[int, int]]:
        """A map from each move in standard notation, such as `pusher@a1`, to its tile's and its square's numbers."""
        squares = range(len(self.board))
        return {self.move(name, square): (tile, square) for square in squares for tile, name in enumerate(TILES)}

    @cached_property
    def moves_with(self) -> Callable[[int], list[list[str]]]:
        """A function that takes a hand, and returns its moves on each square."""
        squares = range(len(self.board))
        return cache(lambda hand: [[self.move(TILES[tile], at) for tile in kinds_in(hand)] for at in squares])


class BasePosition(State):
    """The base class of `Position`. It has all but the default rules, which would need a circular import."""

    __slots__ = ("_bits", "_passed", "_side")
    _rules: BaseRules

    def __init__(self, rules: BaseRules) -> None:
        super().__init__(rules)
        self._bits = Bits(0, 0, *rules.masks.hands, rules.masks.first_squares)
        self._side = 0  # This is 0 if `_bits.own` holds the first player's squares, and otherwise 1.
        self._passed: Player | None = None

    @property
    def bits(self) -> Bits:
        return self._bits

    @property
    def to_move(self) -> Player | None:
        return PLAYERS[self._side] if self._bits.allowed else None

    @property
    def passed(self) -> Player | None:
        return self._passed

    @property
    def owners(self) -> tuple[int, int]:
        return self._first_and_second(self._bits.own, self._bits.other)

    @property
    def score(self) -> tuple[int, int]:
        """The lines that the first and the second player have made."""
        return len(self.lines_of("first")), len(self.lines_of("second"))

    @property
    def hands(self) -> tuple[dict[str, int], dict[str, int]]:
        hands = self._first_and_second(self._bits.own_hand, self._bits.other_hand)
        first, second = ({name: held(hand, TILE_NUMBERS[name]) for name in self._rules.tiles} for hand in hands)
        return first, second

    @property
    def key(self) -> Hashable:
        own, other, own_hand, other_hand, allowed = self._bits
        return self._rules.board.canonical(own, other, allowed), own_hand, other_hand, self._side

    def legal_moves(self) -> tuple[str, ...]:
        by_square = self._rules.moves_with(self._bits.own_hand)
        return tuple([move for square in squares_in(self._bits.allowed) for move in by_square[square]])

    def play(self, move: str) -> Self:
        rules = self._rules
        is_standard = type(move) is str and move in rules.placements
        tile, square = rules.placements[move] if is_standard else self._read(move)
        own, other, own_hand, other_hand, allowed = self._bits
        if not (allowed >> square & 1 and held(own_hand, tile)):
            raise self.refusal(move, self._why_illegal(tile, square))
        own |= 1 << square
        child = object.__new__(type(self))
        child._rules = rules
        child._setup = self._setup
        child._lead = self._lead
        child._moves = (*self._moves, move if is_standard else rules.move(TILES[tile], square))
        for line in rules.masks.lines_through[square]:
            if own & line == line:
                child._lead += -1 if self._side else 1
        child._set_turn(self._side, (own, other, own_hand - (1 << 2 * tile), other_hand), tile, square)
        return child

    def set_up(self, rows: str, last: str | None) -> Self:
        position: Self = self._rules.start()
        diagram = Diagram.read(self._rules.board, rows, last, dict(zip(_LETTERS, TILES, strict=True)))
        squares = [square for square, letter in enumerate(diagram.letters) if letter != "."]
        if not squares:
            return position
        if diagram.last is None and len(squares) > 1:
            example = self._rules.board.names[squares[0]]
            raise InputError(f"diagram: name the square of the last tile after it, as in last={example}")
        square = squares[0] if diagram.last is None else diagram.last
        letter = diagram.letters[square]
        side = int(letter.islower())
        owners = diagram.squares_of(_LETTERS), diagram.squares_of(_LETTERS.lower())
        hands = [self._hand_left(diagram, each) for each in (0, 1)]
        position._setup = diagram._replace(last=square)
        placer = owners[side], owners[1 - side], hands[side], hands[1 - side]
        position._set_turn(side, placer, _LETTERS.index(letter.upper()), square)
        position._lead = position.score[0] - position.score[1]
        return position

    def leads_within(self, plies: int) -> list[int]:
        if plies > 2:
            return super().leads_within(plies)
        return self.leads_after(gains_within(self._rules.masks, *self._bits, plies))

    def leads_after(self, gains: list[int]) -> list[int]:
        """Turn each gain, the mover's new lines less the opponent's, into the first player's resulting lead."""
        sign = -1 if self._side else 1
        return [self._lead + sign * gain for gain in gains]

    def effort(self) -> float:
        own, other, own_hand, other_hand, allowed = self._bits
        squares = len(self._rules.board)
        empties = squares - (own | other).bit_count()
        return seconds_to_solve(squares, empties, hand_size(own_hand), hand_size(other_hand), allowed.bit_count())

    def notes(self) -> list[str]:
        names = ("first (UPPER CASE):", "second (lower case):")
        tiles = (", ".join(f"{count} {name}" for name, count in hand.items() if count) for hand in self.hands)
        return [
            f"{name:<20} {counted(lines, 'line')}; holds {hand or 'nothing'}"
            for name, lines, hand in zip(names, self.score, tiles, strict=True)
        ]

    def _set_turn(self, side: int, placer: tuple[int, int, int, int], tile: int, square: int) -> None:
        """Store the state after the player on `side` has placed a tile, making the opponent pass if need be.

        `placer` holds that player's squares, the opponent's squares, and their two hands, all after the placement.
        """
        own, other, own_hand, other_hand = placer
        empty = self._rules.board.everywhere & ~(own | other)
        allowed = self._rules.masks.reach[tile][square] & empty if other_hand else 0
        if other_hand and empty and not allowed:
            self._bits = Bits(own, other, own_hand, other_hand, empty if own_hand else 0)
            self._side = side
            self._passed = PLAYERS[1 - side]
        else:
            self._bits = Bits(other, own, other_hand, own_hand, allowed)
            self._side = 1 - side
            self._passed = None

    def _hand_left(self, diagram: Diagram, side: int) -> int:
        hand = self._rules.masks.hands[side]
        for tile, letter in enumerate(_LETTERS.lower() if side else _LETTERS):
            if (placed := diagram.letters.count(letter)) > held(hand, tile):
                tiles = f"{counted(placed, TILES[tile])} ({letter})"
                raise InputError(f"diagram: the {PLAYERS[side]} player has {tiles}, but a hand of {held(hand, tile)}")
            hand -= placed << 2 * tile
        return hand

    def _first_and_second(self, own: int, other: int) -> tuple[int, int]:
        return (other, own) if self._side else (own, other)

    def _read(self, move: str) -> tuple[int, int]:
        """Return the tile and the square of a move that is not in standard notation, or raise."""
        expect("move", move, str, "one move as text")
        name, at, square = (part.strip() for part in move.lower().partition("@"))
        if not at:
            raise self.refusal(move, "a move is written as tile@square, such as pusher@a1")
        if name not in TILE_NUMBERS:
            raise self.refusal(move, f"{name[:20]!r} is not a tile ({suggest(name, TILES)})")
        if square not in self._rules.board.by_name:
            raise self.refusal(move, f"this board has no square {square[:20]!r}")
        return TILE_NUMBERS[name], self._rules.board.by_name[square]

    def _why_illegal(self, tile: int, square: int) -> str:
        if self.is_over:
            return "the game is over"
        if (self._bits.own | self._bits.other) >> square & 1:
            return f"{self._rules.board.names[square]} is taken"
        if not held(self._bits.own_hand, tile):
            return f"the {self.to_move} player has no {TILES[tile]} left"
        picture = self.picture
        if (last_square := picture.last) is None:
            return "the first tile goes on an outside square"
        last_tile = _LETTERS.index(picture.letters[last_square].upper())
        last = self._rules.move(TILES[last_tile], last_square)
        if allowed_by(self._rules.patterns[last_tile], self._rules.board, cross_gaps=True)[last_square] >> square & 1:
            return f"a gap in the board stops {last}"
        return f"after {last} the next tile goes {self._rules.tiles[TILES[last_tile]].rule}"
