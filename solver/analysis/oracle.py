"""Exact answers about moves, from a book or from the search."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.players import sign_of
from mijnlieff.core.searcher import Pace, Searchers, find_margin, shared_searcher
from mijnlieff.core.state import State

Proved = dict[Hashable, Bounds]  # by `State.key`


@runtime_checkable
class Book(Protocol):
    """Stored answers, which spare the search."""

    name: str  # for people, such as "the opening book"

    def bounds(self, position: State) -> Bounds: ...

    def line(self, position: State) -> tuple[str, ...] | None: ...


@dataclass(frozen=True)
class Option:
    """A legal move, and the first player's margin after it."""

    move: str
    margin: int
    moves_to_end: int | None = None  # counting this one; only in games that a line ends at once


class Oracle:
    """Answers from the book where it can, and loads the search only when it must."""

    def __init__(
        self, book: Book | None = None, searchers: Searchers = shared_searcher, proved: Proved | None = None
    ) -> None:
        """Oracles of one game may share `proved`. A race between them can lose a bound, but not make one."""
        self.book, self.searchers = book, searchers
        self._proved = {} if proved is None else proved
        self.used_book = False

    def remember(self, position: State, bounds: Bounds) -> None:
        key = position.key
        self._proved[key] = bounds.within(self._proved.get(key, UNBOUNDED))

    def known(self, position: State) -> Bounds:
        """Without a search."""
        if position.is_over:
            return position.bounds
        stored = self.book.bounds(position) if self.book else UNBOUNDED
        self.used_book |= stored != UNBOUNDED
        return stored.within(self._proved.get(position.key, UNBOUNDED)) if self._proved else stored

    def margin(self, position: State) -> int:
        return find_margin(position, self.known(position), self.searchers)

    def is_best(self, position: State, margin: int, child: State) -> bool:
        """Whether the move from `position`, which is worth `margin`, to `child` gives nothing away."""
        known, mover = self.known(child), position.to_move
        if known.margin is not None or known.contradicts(Bounds(margin, margin)):
            return known.margin == margin
        return self.searchers(position.rules).probe(child, sign_of(mover) * margin, mover)

    def moves_to_end(self, position: State, pace: Pace = "fast", played: int = 0) -> int | None:
        """None in a game whose length doesn't count. `played` is added to it."""
        if not position.rules.paces:
            return None
        return played + self.searchers(position.rules).moves_to_end(position, pace, self.known(position))

    def options(self, position: State, tell: Callable[[int, int], None]) -> tuple[Option, ...]:
        """Every legal move, best first: by margin, then with the winner hurrying and the loser delaying.

        `tell` hears how many moves are done, and of how many.
        """
        side = sign_of(position.to_move)
        found: dict[str, tuple[int, int | None]] = {}
        for child, moves in position.distinct_children():
            tell(len(found), len(position.legal_moves()))
            found |= dict.fromkeys(moves, (self.margin(child), self.moves_to_end(child, played=1)))
        options = [Option(move, *found[move]) for move in position.legal_moves()]
        return tuple(
            sorted(options, key=lambda each: (-side * each.margin, side * each.margin * (each.moves_to_end or 0)))
        )

    def line(self, position: State, best: Option | None = None) -> tuple[str, ...]:
        """Perfect play to the end of the game, beginning with a best move if one is given."""
        stored = self.book.line(position) if self.book else None
        if stored is not None:
            self.used_book = True
            return stored
        end, margin = (position.play(best.move), best.margin) if best else (position, self.margin(position))
        while not end.is_over:
            length, children = self.moves_to_end(end), map(end.play, end.legal_moves())
            best_children = (child for child in children if self.is_best(end, margin, child))
            end = next(child for child in best_children if self.moves_to_end(child, played=1) == length)
        return end.moves[len(position.moves) :]
