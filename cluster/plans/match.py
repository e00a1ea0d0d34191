"""The plan of `match`: so many games from each opening, each with a seed of its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from mijnlieff.analysis.match import THINKING_NODES, Played
from mijnlieff.analysis.opponent import Level
from mijnlieff.base.errors import InputError, MijnlieffError, TooLarge
from mijnlieff.base.stopping import StopToken
from mijnlieff.core.players import winner_of
from mijnlieff.core.state import State
from mijnlieff.results.store.kinds import MATCH, MAX_ROWS
from mijnlieff.results.store.run import Run
from mijnlieff.results.store.schema import Job, Rows, named

from ..engines import PLAYING, Pairing
from ..players import MatchPlayer, OwnPlayer, is_own, resumed_terms
from ..tasks import Task
from .numbered import Batch, NumberedPlan, Row
from .split import refuse_too_deep, split

_MOVE_SECONDS, _NODES_A_SECOND = 2.5e-5, 15e6


class MatchPlan(NumberedPlan):
    def __init__(
        self,
        root: State,
        depth: int,
        players: tuple[MatchPlayer, MatchPlayer],
        games: int,
        seed: int,
        table_mb: float | None,
        resume: bool,
    ) -> None:
        refuse_too_deep([root], depth)
        terms = {"first": players[0].name, "second": players[1].name, "games": games, "seed": seed}
        super().__init__(Job(MATCH, (root.rules,), root.text, depth, table_mb, terms=terms), PLAYING)
        self._root, self._players, self._games, self._seed = root, players, games, seed
        self.has_own_code = any(map(is_own, players))
        self._resume = resume
        self._openings = StopToken().run(lambda: split([root], depth))
        self._names = [named(opening.moves) for opening in self._openings]
        if (total := games * len(self._openings)) > MAX_ROWS:
            raise TooLarge(f"games: that makes {total:,} in all, and the limit is {MAX_ROWS:,}")

    def settle(self, stored: Run | None, cores: Callable[[], int]) -> None:
        super().settle(stored, cores)
        if stored and self.has_own_code:
            self.job = replace(self.job, terms=resumed_terms(self.job.terms, stored.job.terms))
            if stored.job.terms == self.job.terms and not self._resume:  # any other job is refused by the folder
                raise InputError(
                    f"out: {stored.path} holds a match already, and your own player may have changed since. "
                    "If it has not, give `resume=True` to keep those games; otherwise choose another `out`"
                )

    def pack_players(self) -> None:
        """For workers in other processes."""
        first, second = (each.packed() if isinstance(each, OwnPlayer) else each for each in self._players)
        self._players = first, second

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        thinkers = sum(each.exact_share for each in self._players if isinstance(each, Level))
        searches = np.minimum([opening.effort for opening in self._openings], THINKING_NODES / _NODES_A_SECOND)
        searching = np.repeat(thinkers * searches, self._games)
        searching[:: self._games] += searches  # for the opening's margin
        efforts = searching + _MOVE_SECONDS * len(self._root.rules.board)
        self.searching_share = float(searching.sum() / efforts.sum())
        self.deal(len(efforts), efforts * ~self._pages.holds(len(efforts)))

    def task_for(self, batch: Batch) -> Task:
        lines = [self._openings[index // self._games].moves for index in batch]
        seeds = [f"{self._seed} {line} {index % self._games}" for line, index in zip(lines, batch, strict=True)]
        return Task(self.engine, self._root.rules, self.job.table_mb, lines, question=Pairing(*self._players, seeds))

    def rows_of(self, item: int, result: Played | MijnlieffError) -> Iterator[Row]:
        if isinstance(result, MijnlieffError):
            raise result
        opening, game = divmod(item, self._games)
        moves, margin, exact, opening_nodes, guesses, nodes = result
        played = game, moves, margin, winner_of(margin), exact, guesses, nodes + (0 if game else opening_nodes)
        yield item, *self._names[opening], self._openings[opening].copies, *played
