"""Plays a match's games. Each depends on its seed and its book, and not on what was played before it or how fast."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import NamedTuple

from mijnlieff.base.stopping import StopToken, raise_if_stopped
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.searcher import Searcher
from mijnlieff.core.state import State

from .book import Book, Found
from .judge import Judge
from .opponent import Level
from .thinking import Thought, think

THINKING_NODES = 60_000_000  # This takes about three seconds, and no move of the standard game needs as many.
_MOST_OPENING_SECONDS = 3  # An opening's margin is not searched for if that is estimated to take longer.
_CACHED_POSITIONS = 50_000
_TABLE_NODES_A_SECOND = 200e6

Contestant = Level | Callable[[State], State]  # A function returns the position after its move.


class Played(NamedTuple):
    moves: str
    final_margin: int
    opening_margin: int | None  # This is the exact margin, if it was found within the limit.
    opening_nodes: int
    guesses: int  # This many moves were meant to be perfect, but are not proved to be.
    nodes: int  # The computer players searched this many. A cached search counts each time that it is used.
    sources: tuple[str, ...]  # These books gave the opening's margin, or a move.


class Arena:
    """Plays a match's games one at a time, and caches the computer players' searches between games."""

    def __init__(self, game: Game, table_mb: float | None) -> None:
        self._game = game
        self._searcher = game.searcher(table_mb)
        self._cached_think = lru_cache(_CACHED_POSITIONS)(self._think)
        self._cached_solve = lru_cache(_CACHED_POSITIONS)(self._solve)

    def play(self, opening: State, first: Contestant, second: Contestant, seed: str, book: Book | None) -> Played:
        position = opening
        chance = Random(seed)
        guesses = nodes = 0
        stored = book.look_up(opening) if book else Found()
        sources = dict.fromkeys(stored.sources)
        while not position.is_over:
            player = first if position.to_move == "first" else second
            if not isinstance(player, Level):
                position = player(position)
            elif move := player.shallow_move(position, chance):
                position = position.play(move)
            else:
                # Games that reach one position by different moves share its diagram. A user's own game may have none.
                text = position.text if self._game.is_own else position.diagram
                thought, searched = self._cached_think(text, book if book and book.may_know(position) else None)
                position = position.play(chance.choice(thought.moves))
                guesses += thought.is_guess
                nodes += searched
                sources |= dict.fromkeys(thought.sources)
        raise_if_stopped()
        solved = self._cached_solve(opening, stored.bounds)
        return Played(position.text, position.lead, *solved, guesses, nodes, tuple(sources))

    def _think(self, text: str, book: Book | None) -> tuple[Thought, int]:
        """Return the moves that the perfect level chooses among, and the nodes searched to find them."""
        position = self._game.parse(text)
        limit = StopToken(nodes=THINKING_NODES)
        searcher = self._cleared_searcher(position)
        thought = think(position, Judge(book, lambda _: searcher), "fast", limit)
        raise_if_stopped()  # A search that was cut short must not be cached.
        return thought, limit.nodes

    def _solve(self, opening: State, known: Bounds) -> tuple[int | None, int]:
        """Return the opening's margin, or None if it is too costly to find, and the nodes searched."""
        if known.margin is not None or opening.effort() > _MOST_OPENING_SECONDS:
            return known.margin, 0
        bounds = self._cleared_searcher(opening).narrow(opening, known, THINKING_NODES)
        return bounds.margin, self._searcher.nodes

    def _cleared_searcher(self, position: State) -> Searcher:
        """Return the searcher with an empty table, so that earlier searches can't affect a search with a node limit."""
        self._searcher.clear_table(nodes=int(position.effort() * _TABLE_NODES_A_SECOND))
        return self._searcher
