"""The job `match`: two players play a number of games from each opening, and each game has its own random seed."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self, get_args

import numpy as np

from mijnlieff.analysis.book import Book
from mijnlieff.analysis.match import THINKING_NODES, Arena, Played
from mijnlieff.analysis.opponent import Level
from mijnlieff.base.errors import MijnlieffError
from mijnlieff.base.stopping import StopToken
from mijnlieff.base.wording import counted, listed
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import Winner, winner_of
from mijnlieff.core.state import State

from .job import Job, Results, Summary
from .listed import ListPlan
from .plan import Plan
from .players import MatchPlayer, OwnPlayer, is_own, is_stored_name, play_games
from .rows import Margin, Rows, column, move_cells, sources_in_words, winner_fault
from .split import Leaf, split
from .task import Routine, Task, Timed

_MOVE_SECONDS = 2.5e-5
_NODES_PER_SECOND = 15e6


class GameRow(NamedTuple):
    """One game of a match. docs/bulk.md describes the columns."""

    index: int  # type: ignore[assignment]
    opening: str
    first_move: str | None
    reply: str | None
    copies: int
    game: int
    moves: str
    final_margin: Margin
    winner: Winner | None
    opening_margin: Margin | None
    guesses: int
    nodes: int
    source: str | None = None


@dataclass(frozen=True)
class Match(Job):
    first: str = ""  # These two are the players' names.
    second: str = ""
    games: int = 0  # Each opening gets this many.
    seed: int = 0
    books: str = ""  # This names the levels' books, unless those are just the shipped ones.
    players: tuple[MatchPlayer, ...] = field(default=(), compare=False, repr=False)
    book: Book | None = field(default=None, compare=False, repr=False)

    name = "match"
    row_type = GameRow
    row_name = "game"
    default_depth = 2
    added_columns = ("source",)
    added_settings = ("books",)

    @cached_property
    def openings(self) -> list[Leaf]:
        return StopToken().run(lambda: split(self.roots, self.depth or 0))

    @property
    def has_own_code(self) -> bool:
        return super().has_own_code or any(map(is_own, self.players))

    def settled(self, stored: Job | None, cores: Callable[[], int]) -> Self:
        """Return this match with the stored match's player names, where those only add a hash to its own."""
        if not isinstance(stored, Match):
            return self
        first = stored.first if is_stored_name(self.first, stored.first) else self.first
        second = stored.second if is_stored_name(self.second, stored.second) else self.second
        return replace(self, first=first, second=second)

    def packed(self) -> Self:
        return replace(self, players=tuple(p.packed() if isinstance(p, OwnPlayer) else p for p in self.players))

    def plan(self) -> Plan:
        return MatchPlan(self)

    def faults(self, rows: Rows) -> Iterator[str | None]:
        return map(winner_fault, column(rows, "final_margin"), column(rows, "winner"))

    def proved(self, results: Results, game: Game) -> Iterator[tuple[State, Bounds]]:
        margins = dict(zip(results.column("opening"), results.column("opening_margin"), strict=True))
        return ((game.parse(moves), Bounds(margin, margin)) for moves, margin in margins.items() if margin is not None)

    def games_reached(self, results: Results) -> int:
        return results.size

    def remarks(self, results: Results) -> list[str]:
        return sources_in_words(results.column("source"))

    def summary(self, results: Results) -> Summary:
        winners = Counter(results.column("winner"))
        counts = {winner: winners[winner] for winner in get_args(Winner)}
        facts = {"games": results.size, **counts, "depth": self.depth, "guesses": sum(results.column("guesses"))}
        return Summary(facts, f"Played {counted(results.size, 'game')}.")


class Playing(Routine):
    def __init__(self, game: Game, table_mb: float | None) -> None:
        self.game = game
        self._arena = Arena(game, table_mb)

    def run(self, task: Task) -> Iterator[Played | MijnlieffError]:
        (first, second), *_ = task.questions[0]
        asked = zip(task.lines, task.questions, strict=True)
        games = ((self.game.parse(line), seed, book) for line, (_, seed, book) in asked)
        return play_games(self._arena, first, second, games)


class MatchPlan(ListPlan[Match]):
    """Schedules a match's games. Each work item is a game's number, which is its row's `index`."""

    routine = Playing

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        super().begin(stored, warm_up)
        job = self.job
        self._cells = [move_cells(opening.moves) for opening in job.openings]
        self.expected = job.games * len(job.openings)
        exact_share = sum(player.exact_share for player in job.players if isinstance(player, Level))
        self._plies_of_book = None if exact_share else 0  # Levels that never search need only an opening's margin.
        self._cached_excerpt = lru_cache(1)(self._excerpt)  # An opening's games are handed out together.
        searches = np.minimum([opening.effort for opening in job.openings], THINKING_NODES / _NODES_PER_SECOND)
        searching = np.repeat(exact_share * searches, job.games)
        searching[:: job.games] += searches  # An opening's first game also finds its exact margin.
        efforts = searching + _MOVE_SECONDS * len(job.game.board)
        self.searching_share = float(searching.sum() / efforts.sum())
        self.line_up(np.flatnonzero(self.missing_rows(stored)), efforts)

    def line_of(self, item: int) -> str:
        return self.job.openings[item // self.job.games].moves

    def question_of(self, item: int) -> tuple[tuple[MatchPlayer, ...], str, Book | None]:
        line = self.line_of(item)
        return self.job.players, f"{self.job.seed} {line} {item % self.job.games}", self._cached_excerpt(line)

    def learn(self, item: int, result: Timed) -> None:
        played: Played | MijnlieffError = result.value
        if isinstance(played, MijnlieffError):
            raise played
        opening, number = divmod(item, self.job.games)
        row = GameRow(
            item,
            *self._cells[opening],
            copies=self.job.openings[opening].copies,
            game=number,
            moves=played.moves,
            final_margin=played.final_margin,
            winner=winner_of(played.final_margin),
            opening_margin=played.opening_margin,
            guesses=played.guesses,
            nodes=played.nodes + (0 if number else played.opening_nodes),
            source=listed(list(played.sources)) or None,
        )
        self.add(self.job.game, row)

    def _excerpt(self, opening: str) -> Book | None:
        return self.job.book and self.job.book.excerpt(self.job.game.parse(opening), self._plies_of_book)
