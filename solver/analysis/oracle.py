"""Exact answers about moves, from a book or from the search."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.heartbeat import set_stage, with_heartbeat
from mijnlieff.core.interface import State
from mijnlieff.core.players import sign_of
from mijnlieff.core.sharing import shared_searcher
from mijnlieff.core.verdicts import verdict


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

    def __init__(self, book: Book | None = None) -> None:
        self._book = book
        self._proved: dict[Hashable, Bounds] = {}
        self.used_book = False

    def remember(self, position: State, bounds: Bounds) -> None:
        self._proved[position.key] = bounds

    def known(self, position: State) -> Bounds:
        """Without a search."""
        if position.is_over:
            return Bounds(position.lead, position.lead)
        stored = self._book.bounds(position) if self._book else Bounds()
        self.used_book |= stored != Bounds()
        return stored.within(self._proved.get(position.key, Bounds())) if self._proved else stored

    def margin(self, position: State) -> int:
        known = self.known(position)
        if known == Bounds():
            return position.margin()
        return with_heartbeat(lambda: _margin_within(position, known)) if known.margin is None else known.margin

    def options(self, position: State, tell: Callable[[int, int], None]) -> tuple[Option, ...]:
        """Every legal move, best first: by margin, then with the winner hurrying and the loser delaying.

        `tell` hears how many moves are done, and of how many.
        """
        side = sign_of(position.to_move)
        found: dict[str, tuple[int, int | None]] = {}
        for child, moves in position.distinct_children():
            tell(len(found), len(position.legal_moves()))
            found |= dict.fromkeys(moves, (self.margin(child), _length_through(child)))
        options = [Option(move, *found[move]) for move in position.legal_moves()]
        return tuple(
            sorted(options, key=lambda each: (-side * each.margin, side * each.margin * (each.moves_to_end or 0)))
        )

    def line(self, position: State, best: Option | None = None) -> tuple[str, ...]:
        """Perfect play to the end of the game, beginning with a best move if one is given."""
        stored = self._book.line(position) if self._book else None
        if stored is not None:
            self.used_book = True
            return stored
        end, margin = (position.play(best.move), best.margin) if best else (position, self.margin(position))
        while not end.is_over:
            end = best_child(end, margin)
        return end.moves[len(position.moves) :]


def _margin_within(position: State, bounds: Bounds) -> int:
    searcher = shared_searcher(position.rules)
    while bounds.margin is None:
        target = bounds.next_target(position.lead)
        set_stage(verdict(position.rules, bounds))
        bounds = bounds.within(Bounds.of_answer(target, searcher.secures(position, "first", target)))
    return bounds.margin


def best_child(position: State, margin: int) -> State:
    """The position after the first move that keeps this position's margin, and the game's length if that counts."""
    searcher, mover = shared_searcher(position.rules), position.to_move
    assert mover is not None
    length = searcher.moves_to_end(position) if position.rules.is_race else None
    children = map(position.play, position.legal_moves())
    return next(each for each in children if searcher.keeps(each, mover, margin) and _length_through(each) == length)


def _length_through(child: State) -> int | None:
    if not child.rules.is_race:
        return None
    return 1 + shared_searcher(child.rules).moves_to_end(child)
