"""Every move's margin, a little at a time: the cheap ones come first, and bounds before margins."""

from collections.abc import Callable, Iterable

from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.players import sign_of
from mijnlieff.core.state import State, Twins

from .oracle import Oracle

_FIRST_BUDGET, _GROWTH = 300_000, 3  # nodes for each probe; the table keeps most of what an unfinished one found


class MoveValues:
    """What the oracle knows of a position that is not over, and of its moves."""

    def __init__(self, position: State, oracle: Oracle, tell: Callable[[list[str]], None]) -> None:
        """`tell` is called when more is known, with the moves whose bounds have changed."""
        self._position, self._oracle, self._tell = position, oracle, tell
        self._twins = position.distinct_children()
        self.of_position = UNBOUNDED
        self.of_moves = dict.fromkeys(position.legal_moves(), UNBOUNDED)

    @property
    def leading(self) -> list[str]:
        """The moves that are proved to get the most, so far."""
        secured = {move: lead for move, bounds in self.of_moves.items() if (lead := self._secures(bounds)) is not None}
        most = max(secured.values(), default=None)
        return [move for move, lead in secured.items() if lead == most]

    @property
    def best(self) -> list[str]:
        """Those that are proved to keep the margin."""
        margin = self.of_position.margin
        return [] if margin is None else [move for move, bounds in self.of_moves.items() if bounds.margin == margin]

    def update(self, changed: Iterable[Twins] | None = None) -> None:
        """Reads the oracle again."""
        mover, before, was = self._position.to_move, dict(self.of_moves), self.of_position
        for child, moves in changed or self._twins:
            self.of_moves |= dict.fromkeys(moves, self._oracle.known(child).within(before[moves[0]]))
        self._oracle.remember(self._position, Bounds.of_choice(mover, list(self.of_moves.values())))
        self.of_position = self._closed(self._oracle.known(self._position))
        ceiling = self.of_position.ceiling_of(mover)
        self.of_moves = {move: self._closed(bounds.within(ceiling)) for move, bounds in self.of_moves.items()}
        moves = [move for move, bounds in self.of_moves.items() if bounds != before[move]]
        if moves or self.of_position != was:
            self._tell(moves)

    def complete(self) -> None:
        """Searches until every margin is exact, and leaves them with the oracle."""
        budget, oracle = _FIRST_BUDGET, self._oracle
        while unknown := [each for each in self._twins if oracle.known(each.child).margin is None]:
            for twins in unknown:
                child = twins.child
                known = oracle.known(child)
                if (found := oracle.searchers(child.rules).narrow(child, known, budget)) != known.within(child.bounds):
                    oracle.remember(child, found)
                    self.update([twins])
            budget *= _GROWTH
        self.update()

    def _closed(self, bounds: Bounds) -> Bounds:
        """To get at least the most that the rules allow is to get exactly that."""
        tight = bounds.within(self._position.rules.margins)
        return bounds if tight.margin is None else tight

    def _secures(self, bounds: Bounds) -> int | None:
        """The mover's lead that these promise, if the rules alone don't."""
        end = self._position.to_move == "second"
        edge = bounds[end]
        is_news = edge is not None and edge != self._position.rules.margins[end]
        return sign_of(self._position.to_move) * (edge or 0) if is_news else None
