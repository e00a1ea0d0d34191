"""The one look-up for what is proved already, whether by an opening book, a shipped proof or a user's own run."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from mijnlieff.base.errors import Contradiction
from mijnlieff.base.wording import listed, printable
from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.state import State

_MOST_IN_EXCERPT = 5000
_QUICK_SECONDS = 0.1  # Such a search takes no longer than sending a worker the answers below it.


class Found(NamedTuple):
    """A position's stored bounds, and the names of the books that gave them, such as "the opening book"."""

    bounds: Bounds = UNBOUNDED
    sources: tuple[str, ...] = ()


class Line(NamedTuple):
    """Stored moves of perfect play to the end of the game, and the name of the book that has them."""

    moves: tuple[str, ...]
    source: str


class Book(ABC):
    """Proved bounds, by position up to symmetry."""

    name: str
    depth: int  # No position that it knows has more tiles on the board.

    @abstractmethod
    def look_up(self, position: State) -> Found: ...

    def line(self, position: State) -> Line | None:
        return None

    def may_know(self, position: State) -> bool:
        return position.ply <= self.depth

    def walk(self, start: State, plies: int | None = None) -> Iterator[tuple[State, Found]]:
        """Yield the known positions from `start` on, the nearest first, up to a limit on their number.

        It goes `plies` moves on. By default that is one move, and further wherever a search would be slow.
        """
        seen = {start.key}
        waiting = deque([start])
        for _ in range(_MOST_IN_EXCERPT):
            if not waiting:
                return
            position = waiting.popleft()
            if (found := self.look_up(position)).sources:
                yield position, found
            depth = position.ply - start.ply
            goes_on = depth < plies if plies is not None else not depth or position.effort() > _QUICK_SECONDS
            if goes_on and position.ply < self.depth:
                for child in map(position.play, position.legal_moves()):
                    if (key := child.key) not in seen and self.look_up(child).sources:
                        seen.add(key)
                        waiting.append(child)

    def excerpt(self, start: State, plies: int | None = None) -> Book | None:
        """Return the entries of `walk` as a small book that can go to a worker, or None if there are none."""
        entries = list(self.walk(start, plies))
        return _Excerpt(self.name, entries) if entries else None


class BookOfOneGame(Book):
    """A book that knows nothing of other rules, unless they differ from its own only in the first move."""

    rules: Game

    def may_know(self, position: State) -> bool:
        if not super().may_know(position):
            return False
        rules = position.rules
        return self.rules.after_first_move == rules.after_first_move if position.ply else self.rules == rules


class Entries(BookOfOneGame):
    """A book in memory."""

    def __init__(self, name: str, rules: Game, entries: Iterable[tuple[State, Found]]) -> None:
        self.name = name
        self.rules = rules
        self.depth = -1
        self._by_key: dict[Hashable, Found] = {}
        for position, found in entries:
            self.depth = max(self.depth, position.ply)
            key = position.key
            self._by_key[key] = _joined(position, self._by_key.get(key, Found()), found)

    def look_up(self, position: State) -> Found:
        return self._by_key.get(position.key, Found()) if self.may_know(position) else Found()


class _Excerpt(Book):
    """Part of a book, for a task's own game. It is plain data, since a worker may be unable to import that game.

    Two are equal if their entries are, so that a worker can cache what it makes of one.
    """

    def __init__(self, name: str, entries: list[tuple[State, Found]]) -> None:
        self.name = name
        self.depth = max(position.ply for position, _ in entries)
        self._by_key = {repr(position.key): found for position, found in entries}

    def look_up(self, position: State) -> Found:
        return self._by_key.get(repr(position.key), Found()) if self.may_know(position) else Found()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Excerpt) and self._by_key == other._by_key

    def __hash__(self) -> int:
        return hash(next(iter(self._by_key)))


class Books(Book):
    """Several books as one. They are asked in order, until the margin is exact."""

    def __init__(self, books: Sequence[Book]) -> None:
        self._books = books
        self.name = listed([book.name for book in books])
        self.depth = max(book.depth for book in books)

    def look_up(self, position: State) -> Found:
        found = Found()
        for book in self._books:
            if found.bounds.margin is None:
                found = _joined(position, found, book.look_up(position))
        return found

    def line(self, position: State) -> Line | None:
        return next(filter(None, (book.line(position) for book in self._books)), None)


def from_sources(sources: Iterable[str]) -> str:
    """Return words that name these books, such as " (from the opening book)", or nothing if there are none."""
    names = listed(list(sources))
    return f" (from {names})" if names else ""


def disagreement(position: State, sources: Iterable[str]) -> Contradiction:
    """Return the error to raise if what these books say can't be true."""
    where = f"after {position.text}" if position.text else "at the start"
    return Contradiction(printable(f"the results CONTRADICT each other {where}{from_sources(sources)}"))


def _joined(position: State, one: Found, other: Found) -> Found:
    bounds = one.bounds.within(other.bounds)
    if bounds == one.bounds:
        return one
    if bounds.contradicts(bounds):
        raise disagreement(position, dict.fromkeys(one.sources + other.sources))
    return other if bounds == other.bounds else Found(bounds, tuple(dict.fromkeys(one.sources + other.sources)))
