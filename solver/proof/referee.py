"""Choose the rules and the search that an audit uses: the second engine's or, if it lacks the game, the first's."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple, Protocol

from mijnlieff.base.stopping import StopToken, run_kernel
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import Player
from mijnlieff.second.rules import Board

from . import check_mnk
from .probe import Probed


class Position(Protocol):
    """The interface that an audit needs of a position. Both the main engine and the second engine provide it."""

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
    """The search with which an audit checks results, compiled and ready to run."""

    probe: Callable[[str, int], bool]  # It says if the margin after these moves is at least the target.
    nodes: Callable[[], int]  # It returns the nodes searched so far.

    def within(self, moves: str, target: int, seconds: float) -> Probed:
        """Run one probe, and give it up after so many seconds."""
        before = self.nodes()
        answer = StopToken(seconds=seconds).attempt(lambda: self.probe(moves, target))
        return Probed("outgrown" if answer is None else "answered", answer, self.nodes() - before, 0)


class Referee:
    """The rules and the search with which one game's results are audited."""

    def __init__(self, game: Game) -> None:
        self.game = game
        settings = {name: value for name, value in game.settings().items() if name != "game"}
        self._board = Board(**settings) if game.is_certifiable else None
        self.parse: Callable[[str], Position] = (self._board or game).parse

    @property
    def engine(self) -> str:
        """The kind of audit: "independent" if the separately written second engine does it, and otherwise "same"."""
        return "independent" if self._board else "same"

    def given(self, position: Position) -> Bounds:
        """Return the bounds on the margin that are known without a search."""
        return self.game.margins if position.to_move else Bounds(position.lead, position.lead)

    def prober(self, table_mb: float | None = None, *, hints: bool = True) -> Prober:
        """Return a new search. This loads numba. The second engine's table has a fixed size, whatever `table_mb`."""
        if (board := self._board) is None:
            if sizes := self.game.mnk:
                searcher = self.game.checked_searcher(partial(check_mnk.holds, sizes), table_mb)
            else:
                searcher = self.game.searcher(table_mb)
            return Prober(lambda moves, target: searcher.probe(self.game.parse(moves), target), lambda: searcher.nodes)
        from mijnlieff.jit.kernel import cache_on_disk
        from mijnlieff.second.search import SIGNATURE, SecondEngine, search

        cache_on_disk(search, SIGNATURE, allocates=True)  # It keeps numba's reference counts.
        engine = SecondEngine(board, self.game.searcher(0).hints() if hints else None)

        def probe(moves: str, target: int) -> bool:
            position = board.parse(moves)
            return bool(run_kernel(lambda stop, _: engine.probe(position, target, stop), lambda: engine.nodes))

        return Prober(probe, lambda: engine.nodes)
