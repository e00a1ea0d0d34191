"""Exact answers about moves, from a book or from the search."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.game import Searchers, shared_searcher
from mijnlieff.core.players import sign_of
from mijnlieff.core.searcher import Pace
from mijnlieff.core.state import State

from .book import Book, disagreement

Proved = dict[Hashable, Bounds]  # This holds the bounds that are proved so far, by `State.key`.


@dataclass(frozen=True)
class Option:
    """A legal move, and the first player's margin after it."""

    move: str
    margin: int
    moves_to_end: int | None = None  # This includes the move itself. It is None unless one line wins the game.


class Oracle:
    """Gives exact values. It reads them from its book where it can, and loads the search only when it must."""

    def __init__(
        self, book: Book | None = None, searchers: Searchers = shared_searcher, proved: Proved | None = None
    ) -> None:
        """`proved` is a cache of bounds that threads may share. A race can lose a bound, but never make a false one."""
        self.book = book
        self.searchers = searchers
        self._proved = {} if proved is None else proved
        self.sources: dict[str, None] = {}  # These are the names of the books that have given answers, in order.

    def remember(self, position: State, bounds: Bounds) -> None:
        key = position.key
        self._proved[key] = self._checked(position, bounds.within(self._proved.get(key, UNBOUNDED)))

    def known(self, position: State) -> Bounds:
        """Return the bounds that the book and `remember` give for this position, without a search."""
        if position.is_over:
            return position.bounds
        bounds = self._proved.get(position.key, UNBOUNDED) if self._proved else UNBOUNDED
        if self.book and (found := self.book.look_up(position)).sources:
            self.sources |= dict.fromkeys(found.sources)
            return self._checked(position, found.bounds.within(bounds))
        return bounds

    def sources_of(self, position: State) -> tuple[str, ...]:
        """Return the names of the books that give bounds for this position."""
        return self.book.look_up(position).sources if self.book else ()

    def margin(self, position: State) -> int:
        return position.margin(known=self.known(position), searchers=self.searchers)

    def is_best(self, position: State, margin: int, child: State) -> bool:
        """Return whether the move from `position` to `child` keeps the position's `margin`."""
        known = self.known(child)
        if known.margin is not None or known.contradicts(Bounds(margin, margin)):
            return known.margin == margin
        return self.searchers(position.rules).probe(child, sign_of(position.to_move) * margin, position.to_move)

    def moves_to_end(self, position: State, pace: Pace = "fast", played: int = 0) -> int | None:
        """Return `played` plus the moves left in a perfect game, or None in a game whose length doesn't count."""
        if not position.rules.paces:
            return None
        return played + self.searchers(position.rules).moves_to_end(position, pace, self.known(position))

    def options(self, position: State, on_progress: Callable[[int, int], None]) -> tuple[Option, ...]:
        """Return every legal move, best first: by margin, and then by the soonest win or the latest loss.

        `on_progress` is called with the number of moves that are done, and the number of all moves.
        """
        found: dict[str, tuple[int, int | None]] = {}
        for child, moves in position.distinct_children():
            on_progress(len(found), len(position.legal_moves()))
            found |= dict.fromkeys(moves, (self.margin(child), self.moves_to_end(child, played=1)))

        def rank(option: Option) -> tuple[int, int]:
            lead = sign_of(position.to_move) * option.margin
            return -lead, lead * (option.moves_to_end or 0)

        return tuple(sorted((Option(move, *found[move]) for move in position.legal_moves()), key=rank))

    def line(self, position: State, best: Option | None = None) -> tuple[str, ...]:
        """Return the moves of perfect play to the end: the book's, or else searched ones that start with `best`."""
        if self.book and (stored := self.book.line(position)):
            self.sources[stored.source] = None
            return stored.moves
        end = position.play(best.move) if best else position
        margin = best.margin if best else self.margin(position)
        while not end.is_over:
            length = self.moves_to_end(end)
            # A move that is known to be best goes first, since proving that another is best too may take hours.
            children = sorted(map(end.play, end.legal_moves()), key=lambda child: self.known(child).margin != margin)
            best_children = (child for child in children if self.is_best(end, margin, child))
            if not (
                after := next((each for each in best_children if self.moves_to_end(each, played=1) == length), None)
            ):
                raise disagreement(end, self.sources)
            end = after
        return end.moves[len(position.moves) :]

    def _checked(self, position: State, bounds: Bounds) -> Bounds:
        """Return the bounds, or raise if no margin fits them. A book that has been edited can cause that."""
        if bounds.contradicts(bounds.within(position.bounds)):
            raise disagreement(position, self.sources)
        return bounds
