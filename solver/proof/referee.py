"""Who plays out an audit's moves and searches: the second engine or, in a game that it doesn't know, the first."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple, Protocol

from mijnlieff.base.stopping import StopToken, run_kernel
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import Player
from mijnlieff.second.rules import Board

from .probe import Probed


class Position(Protocol):
    """What the two engines' positions have in common."""

    @property
    def text(self) -> str: ...
    @property
    def key(self) -> Hashable: ...
    @property
    def to_move(self) -> Player | None: ...
    @property
    def lead(self) -> int: ...
    def legal_moves(self) -> tuple[str, ...]: ...
    def play(self, move: str) -> Position: ...


class Prober(NamedTuple):
    probe: Callable[[str, int], bool]  # whether the margin after these moves is at least the target
    nodes: Callable[[], int]

    def within(self, moves: str, target: int, seconds: float) -> Probed:
        before = self.nodes()
        answer = StopToken(seconds=seconds).attempt(lambda: self.probe(moves, target))
        return Probed("outgrown" if answer is None else "answered", answer, self.nodes() - before, 0)


class Referee:
    def __init__(self, game: Game) -> None:
        self.game = game
        settings = {name: value for name, value in game.settings().items() if name != "game"}
        self._board = Board(**settings) if game.is_certifiable else None
        self.parse: Callable[[str], Position] = (self._board or game).parse

    @property
    def engine(self) -> str:
        return "independent" if self._board else "same"

    def given(self, position: Position) -> Bounds:
        """What is known of the margin without a search."""
        return self.game.margins if position.to_move else Bounds(position.lead, position.lead)

    def prober(self, table_mb: float | None = None) -> Prober:
        """This is what loads numba."""
        if (board := self._board) is None:
            searcher = self.game.plain_searcher(table_mb)
            return Prober(lambda moves, target: searcher.probe(self.game.parse(moves), target), lambda: searcher.nodes)
        from mijnlieff.second.search import Engine

        engine = Engine(board, self.game.searcher(0).hints())

        def probe(moves: str, target: int) -> bool:
            return bool(
                run_kernel(lambda stop, _: engine.probe(board.parse(moves), target, stop), lambda: engine.nodes)
            )

        return Prober(probe, lambda: engine.nodes)
