"""The interface of a position, in any game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from itertools import accumulate
from typing import Any, NamedTuple, Self

from mijnlieff.base.errors import IllegalMove, InputError
from mijnlieff.display.drawing import EMPTY, LEGAL, BoardView, Square, board_svg, board_text
from mijnlieff.display.status import Say, with_status
from mijnlieff.notation.positions import Moves, read_position

from .bounds import UNBOUNDED, Bounds
from .diagram import Diagram
from .game import Game, Searchers, shared_searcher
from .players import PLAYERS, Player
from .verdicts import verdict_so_far

_INSTANT_SECONDS = 0.01  # A shorter search is not worth the thread that lets Ctrl-C stop it.
_TILE_LABEL_WIDTH = 4


class Twins(NamedTuple):
    """Moves that a symmetry of the position maps onto each other, and the position after the first of them."""

    child: State
    moves: list[str]


class State(ABC):
    """An immutable position: a starting board (empty by default) and the moves since. Forced passes are automatic."""

    __slots__ = ("_lead", "_moves", "_rules", "_setup")

    def __init__(self, rules: Game[Any], moves: tuple[str, ...] = (), lead: int = 0) -> None:
        """`lead` is the first player's margin if the game ended after these moves."""
        self._rules: Any = rules
        self._moves = moves
        self._lead = lead
        self._setup: Diagram | None = None

    @property
    def rules(self) -> Game[Self]:
        rules: Game[Self] = self._rules
        return rules

    @property
    @abstractmethod
    def to_move(self) -> Player | None:
        """The player who places next, or None when the game is over."""

    @property
    @abstractmethod
    def owners(self) -> tuple[int, int]:
        """The sets of squares that the first and the second player hold."""

    @abstractmethod
    def legal_moves(self) -> tuple[str, ...]: ...

    @abstractmethod
    def play(self, move: str) -> Self:
        """Return the position after one move, written in any accepted way, or raise `IllegalMove`."""

    @property
    def key(self) -> Hashable:
        """A value that positions may share only if they have the same margin, as those that are mirror images do."""
        return self.text

    def effort(self) -> float:
        """Guess how many seconds one core needs to solve this position. Only scheduling and warnings use the guess."""
        plies = len(self.rules.board) - self.ply
        branching = max(2, len(self.legal_moves()) / 2)
        return float(branching ** min(plies / 2, 20) / self.rules.node_rate)

    def set_up(self, rows: str, last: str | None) -> Self:
        """Return the position that a diagram shows, under the same rules. `last` names the last tile's square."""
        raise InputError("diagram: this game has none; give its moves")

    @property
    def passed(self) -> Player | None:
        """The player who had to pass after the last move, if either did."""
        return None

    @property
    def hands(self) -> tuple[dict[str, int], dict[str, int]]:
        """How many tiles of each kind the first and the second player still hold, in a game that has tiles."""
        return {}, {}

    def notes(self) -> list[str]:
        """Return lines of text to show under the board, such as the hands and the score."""
        return []

    @property
    def moves(self) -> tuple[str, ...]:
        """The placements since the set-up, in standard notation."""
        return self._moves

    @property
    def setup(self) -> Diagram | None:
        """The diagram that the moves start from, or None if they start from the empty board."""
        return self._setup

    @property
    def text(self) -> str:
        """The text from which `Game.parse` rebuilds this position: any set-up, and then the moves."""
        return " ".join([str(self.setup), *self._moves] if self.setup else self._moves)

    @property
    def ply(self) -> int:
        """The number of tiles on the board."""
        return sum(squares.bit_count() for squares in self.owners)

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    @property
    def lead(self) -> int:
        """The first player's margin if the game ended here."""
        return self._lead

    @property
    def bounds(self) -> Bounds:
        """The bounds on the margin that follow from the rules, without a search."""
        return Bounds(self._lead, self._lead) if self.is_over else self.rules.margins

    @property
    def holding_target(self) -> int:
        """The `target` for which "is the margin at least `target`?" tells if the mover can keep the present lead.

        Most margins are near it.
        """
        return self._lead + (self.to_move == "second")

    @property
    def picture(self) -> Diagram:
        """The board as it stands, as a `Diagram`."""
        rules = self.rules
        first_squares = self.owners[0]
        letters = list(self.setup.letters if self.setup else "." * len(rules.board))
        last = self.setup.last if self.setup else None
        for tile, square in map(rules.parts, self._moves):
            is_first = first_squares >> square & 1
            if tile:
                last = square
                letter = rules.tiles[tile].letter
                letters[square] = letter if is_first else letter.lower()
            else:
                letters[square] = "X" if is_first else "O"
        return Diagram(rules.board, tuple(letters), last)

    @property
    def diagram(self) -> str:
        """The board as it stands, as the text of a diagram."""
        return str(self.picture)

    @property
    def last_square(self) -> int | None:
        """The square of the last placement, if it is known."""
        return self.rules.parts(self._moves[-1])[1] if self._moves else self.picture.last

    def history(self) -> list[Self]:
        """Return the starting position, and the position after each move."""
        start = self.rules.parse(str(self.setup or ""))
        return list(accumulate(self._moves, lambda position, move: position.play(move), initial=start))

    def lines_of(self, player: Player) -> list[int]:
        """Return the lines that the player has made, each as a set of squares."""
        held = self.owners[player == "second"]
        return [line for line in self.rules.masks.lines if held & line == line]

    def legal_squares(self) -> list[int]:
        """Return the squares on which the player to move may place."""
        return list(dict.fromkeys(self.rules.parts(move)[1] for move in self.legal_moves()))

    def legal_tiles(self) -> list[str]:
        """Return the kinds of tile that the player to move may place."""
        return list(dict.fromkeys(tile for tile, _ in map(self.rules.parts, self.legal_moves()) if tile))

    def after(self, text: Moves) -> Self:
        """Return the position after several moves. Forced passes may be written or left out."""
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
        """Return the legal moves, in groups that lead to the same position up to symmetry."""
        groups: dict[Hashable, Twins] = {}
        for move in self.legal_moves():
            child = self.play(move)
            groups.setdefault(child.key, Twins(child, [])).moves.append(move)
        return list(groups.values())

    def leads_within(self, plies: int) -> list[int]:
        """Return, for each legal move, the lead `plies` placements from now, if both players look no further."""

        def lead(child: State) -> int:
            if child.is_over or plies == 1:
                return child.lead
            return (max if child.to_move == "first" else min)(child.leads_within(plies - 1))

        return [lead(self.play(move)) for move in self.legal_moves()]

    def refusal(self, move: str, reason: str) -> IllegalMove:
        """Return the error to raise for a move that can't be played here. It lists what is legal."""
        shown = move if len(move) <= 40 else move[:40] + "..."
        message = f"move {len(self.moves) + 1}, {shown!r}, is illegal: {reason}."
        if squares := " ".join(self.rules.board.names[square] for square in self.legal_squares()):
            tiles = " or ".join(self.legal_tiles())
            message += f" The {self.to_move} player may place {f'a {tiles} ' if tiles else ''}on {squares}."
        return IllegalMove(message)

    def margin(self, *, known: Bounds = UNBOUNDED, searchers: Searchers = shared_searcher) -> int:
        """Search for the first player's margin under perfect play, starting from the bounds that are `known`."""
        known = known.within(self.bounds)
        if known.margin is not None:
            return known.margin
        if self.effort() < _INSTANT_SECONDS:
            return searchers(self.rules).narrow(self, known).exact

        def search(say: Say) -> Bounds:
            searcher = searchers(self.rules)
            return searcher.narrow(self, known, on_probe=lambda bounds: say(verdict_so_far(self.rules, bounds)))

        return with_status(search).exact

    def status(self) -> str:
        """Return a sentence that says whose move it is, or how the game ended."""
        if self.is_over:
            return f"The game is over: {self.rules.in_words(self.lead)}."
        if self.passed:
            return f"The {self.passed} player had no legal square and passed, so the {self.to_move} places anywhere."
        return f"The {self.to_move} player is to move."

    def view(self) -> BoardView:
        """Return what a drawing of this position shows."""
        board = self.rules.board
        labels = {tile.letter: tile.label.upper() for tile in self.rules.tiles.values()}
        labels |= {letter.lower(): label.lower() for letter, label in labels.items()}
        squares = [Square(EMPTY, None)] * len(board)
        for square in self.legal_squares():
            squares[square] = Square(LEGAL, None)
        for square, letter in enumerate(self.picture.letters):
            if letter != ".":
                squares[square] = Square(labels.get(letter, letter), PLAYERS[self.owners[1] >> square & 1])
        by_cell = dict(zip(board.cells, squares, strict=True))
        return BoardView(board.width, board.height, by_cell, _TILE_LABEL_WIDTH if labels else 1, self.status())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and (self.rules, self.text) == (other.rules, other.text)

    def __hash__(self) -> int:
        return hash((self.rules, self.text))

    def __str__(self) -> str:
        return "\n".join([board_text(self.view()), *self.notes(), self.status()])

    def _repr_svg_(self) -> str:
        return str(board_svg(self.view()))
