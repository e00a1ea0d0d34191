"""A position of any game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, Self, cast

from mijnlieff.base.errors import IllegalMove, InputError
from mijnlieff.notation.positions import Moves, read_position

from .bounds import Bounds
from .diagram import Diagram
from .drawing import board_svg, board_text
from .players import Player
from .searcher import find_margin

if TYPE_CHECKING:
    from .game import Game


class Twins(NamedTuple):
    """Moves that are the same up to symmetry, and the position after the first of them."""

    child: State
    moves: list[str]


class State(ABC):
    """An immutable position: a set-up, by default the empty board, and the moves since. Forced passes are made."""

    __slots__ = ("_lead", "_moves", "_setup")
    _setup: Diagram | None
    _lead: int
    _moves: tuple[str, ...]

    @property
    @abstractmethod
    def rules(self) -> Game: ...

    @property
    def moves(self) -> tuple[str, ...]:
        """The placements since the set-up, in standard notation."""
        return self._moves

    @property
    def setup(self) -> Diagram | None:
        """None for the empty board."""
        return self._setup

    @property
    def text(self) -> str:
        """What `Game.parse` takes to give this position."""
        return " ".join([str(self.setup), *self._moves] if self.setup else self._moves)

    @property
    def ply(self) -> int:
        """The tiles on the board."""
        return sum(squares.bit_count() for squares in self.owners)

    @property
    def picture(self) -> Diagram:
        """What stands on each square."""
        rules, (firsts, _) = self.rules, self.owners
        letters = list(self.setup.letters if self.setup else "." * len(rules.board))
        last = self.setup.last if self.setup else None
        for tile, square in map(rules.parts, self._moves):
            if tile:
                last, letter = square, rules.tiles[tile].letter
                letters[square] = letter if firsts >> square & 1 else letter.lower()
            else:
                letters[square] = "X" if firsts >> square & 1 else "O"
        return Diagram(rules.board, tuple(letters), last)

    @property
    def diagram(self) -> str:
        """This position as a set-up."""
        return str(self.picture)

    def history(self) -> list[Self]:
        """The set-up, and the position after each move."""
        start = self.rules.parse(str(self.setup or ""))
        return list(accumulate(self._moves, lambda position, move: position.play(move), initial=cast(Self, start)))

    def set_up(self, rows: str, last: str | None) -> Self:
        """The position that a diagram shows, under this one's rules."""
        raise InputError("diagram: this game has none; give its moves")

    @property
    @abstractmethod
    def to_move(self) -> Player | None:
        """Who places next; None when the game is over."""

    @property
    def lead(self) -> int:
        """The margin if the game ended here."""
        return self._lead

    @property
    def bounds(self) -> Bounds:
        """What is known of the margin without a search."""
        return Bounds(self._lead, self._lead) if self.is_over else self.rules.margins

    @property
    def holding_target(self) -> int:
        """Of the probe that asks whether the player to move can hold the present lead. Most margins are near it."""
        return self._lead + (self.to_move == "second")

    @property
    @abstractmethod
    def key(self) -> Hashable:
        """Equal for positions that are the same up to symmetry, and so have the same margin."""

    @property
    @abstractmethod
    def owners(self) -> tuple[int, int]:
        """The sets of squares that the first and the second player hold."""

    def lines_of(self, player: Player) -> list[int]:
        """Those that the player has made, each as a set of squares."""
        held = self.owners[player == "second"]
        return [line for line in self.rules.masks.lines if held & line == line]

    @abstractmethod
    def legal_moves(self) -> tuple[str, ...]: ...

    @abstractmethod
    def play(self, move: str) -> Self:
        """The position after one move, written in any accepted way. Raises `IllegalMove`."""

    @abstractmethod
    def effort(self) -> float:
        """A rough guess at the seconds that solving this takes on one core: for scheduling and warnings."""

    @property
    def passed(self) -> Player | None:
        """Who had to pass after the last move, if anyone."""
        return None

    @property
    def hands(self) -> tuple[dict[str, int], dict[str, int]]:
        """How many tiles of each kind the first and the second player still hold, in a game that has tiles."""
        return {}, {}

    def notes(self) -> list[str]:
        """Lines that go under the board, such as the hands and the score."""
        return []

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    def after(self, text: Moves) -> Self:
        """The position after several moves. Forced passes may be written or left out."""
        rows, last, moves, _ = read_position(text, self.rules.tile_names)
        if rows and self.ply:
            raise InputError("diagram: it goes before any moves")
        position = self.set_up(rows, last) if rows else self
        has_passed = False
        for word in moves:
            if word == "pass":
                if has_passed or not position.passed:
                    raise position.refusal(word, "a player passes only when no square is legal")
            elif position.to_move:
                position = position.play(word)
            else:
                raise position.refusal(word, "the game is over; if a second one starts here, give one at a time")
            has_passed = word == "pass"
        return position

    def distinct_children(self) -> list[Twins]:
        """The legal moves, in sets of symmetric twins."""
        found: dict[Hashable, Twins] = {}
        for move in self.legal_moves():
            child = self.play(move)
            found.setdefault(child.key, Twins(child, [])).moves.append(move)
        return list(found.values())

    def leads_within(self, plies: int) -> list[int]:
        """For each legal move, the lead so many placements from now, if both players look no further."""

        def lead(child: State) -> int:
            if child.is_over or plies == 1:
                return child.lead
            return (max if child.to_move == "first" else min)(child.leads_within(plies - 1))

        return [lead(self.play(move)) for move in self.legal_moves()]

    def refusal(self, move: str, reason: str) -> IllegalMove:
        """The error for a move that can't be played here."""
        legal = [self.rules.parts(each) for each in self.legal_moves()]
        squares = " ".join(dict.fromkeys(self.rules.board.names[square] for _, square in legal))
        tiles = " or ".join(dict.fromkeys(tile for tile, _ in legal if tile))
        options = f" The {self.to_move} player may place {f'a {tiles} ' if tiles else ''}on {squares}." if legal else ""
        shown = move if len(move) <= 40 else move[:40] + "..."
        return IllegalMove(f"move {len(self.moves) + 1}, {shown!r}, is illegal: {reason}.{options}")

    def margin(self) -> int:
        """The first player's margin under perfect play from here, by search."""
        return find_margin(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and (self.rules, self.text) == (other.rules, other.text)

    def __hash__(self) -> int:
        return hash((self.rules, self.text))

    def __str__(self) -> str:
        return board_text(self)

    def _repr_svg_(self) -> str:
        return board_svg(self)
