"""Exact answers about moves, from a book or from the search."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.game import Searchers, shared_searcher
from mijnlieff.core.players import sign_of
from mijnlieff.core.searcher import Pace
from mijnlieff.core.state import State

Proved = dict[Hashable, Bounds]  # This holds the bounds that are proved so far, by `State.key`.


@runtime_checkable
class Book(Protocol):
    """Stored bounds and lines of play, which are read instead of searched for."""

    name: str  # Messages use this name, such as "the opening book".

    def bounds(self, position: State) -> Bounds: ...

    def line(self, position: State) -> tuple[str, ...] | None: ...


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
        self.used_book = False

    def remember(self, position: State, bounds: Bounds) -> None:
        key = position.key
        self._proved[key] = bounds.within(self._proved.get(key, UNBOUNDED))

    def known(self, position: State) -> Bounds:
        """Return the bounds that the book and `remember` give for this position, without a search."""
        if position.is_over:
            return position.bounds
        stored = self.book.bounds(position) if self.book else UNBOUNDED
        self.used_book |= stored != UNBOUNDED
        return stored.within(self._proved.get(position.key, UNBOUNDED)) if self._proved else stored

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
        stored = self.book.line(position) if self.book else None
        if stored is not None:
            self.used_book = True
            return stored
        end = position.play(best.move) if best else position
        margin = best.margin if best else self.margin(position)
        while not end.is_over:
            length = self.moves_to_end(end)
            children = map(end.play, end.legal_moves())
            best_children = (child for child in children if self.is_best(end, margin, child))
            end = next(child for child in best_children if self.moves_to_end(child, played=1) == length)
        return end.moves[len(position.moves) :]
