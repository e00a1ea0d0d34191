"""How often each player wins from a match's openings, and how sure that is."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from mijnlieff.base.errors import InputError
from mijnlieff.base.wording import printable
from mijnlieff.core.players import Player, Winner, sign_of, winner_of
from mijnlieff.core.state import State

from ..store.run import Run
from .intervals import Share, lower_limit

RESULTS: tuple[Winner, ...] = ("first", "draw", "second")


@dataclass
class Chances:
    """The results of the games from one position: an opening of the match, or a position that leads to openings."""

    position: State
    copies: int = 1  # This many move sequences from the match's start reach it, or a symmetric form of it.
    margin: int | None = None  # This is the result with perfect play.
    after: list[Chances] = field(default_factory=list)  # There is one for each distinct move, down to the openings.
    counts: Counter[Winner] = field(default_factory=Counter)
    distinct_games: int = 0
    guesses: int = 0
    nodes: int = 0
    mean_margin: float = 0
    # Each distinct game has a weight, and the weights add up to 1.
    weights: dict[Winner, float] = field(default_factory=lambda: dict.fromkeys(RESULTS, 0.0))
    squared_weights: dict[Winner, float] = field(default_factory=lambda: dict.fromkeys(RESULTS, 0.0))
    heaviest: float = 0
    played: float = 0  # This is the probability that random moves from here reach an opening that has games.

    @classmethod
    def of_opening(cls, position: State, copies: int, endings: Counter[int], distinct_games: int) -> Chances:
        """Summarise one opening. `endings` gives the number of games that ended with each margin.

        Players who use no chance repeat one game, which says no more than playing it once. So the shares are those of
        all the games, but the sample is only as large as the number of distinct games.
        """
        found = cls(position, copies, distinct_games=distinct_games, heaviest=1 / distinct_games, played=1)
        for margin, games in endings.items():
            found.counts[winner_of(margin)] += games
        found.mean_margin = sum(margin * games for margin, games in endings.items()) / found.games
        found.weights = {result: found.counts[result] / found.games for result in RESULTS}
        found.squared_weights = {result: weight / distinct_games for result, weight in found.weights.items()}
        return found

    @classmethod
    def pooled(cls, position: State, copies: int, after: list[Chances]) -> Chances:
        """Combine the results after each move, as if every legal move were equally likely."""
        pool = cls(position, copies, after=after)
        margins = [each.margin for each in after if each.margin is not None]
        if len(margins) == len(after):
            pool.margin = max(margins) if position.to_move == "first" else min(margins)
        played_copies = sum(each.copies * each.played for each in after)
        pool.played = played_copies / sum(each.copies for each in after)
        for each in filter(lambda child: child.games, after):
            part = each.copies * each.played / played_copies
            pool.counts += each.counts
            pool.distinct_games += each.distinct_games
            pool.guesses += each.guesses
            pool.nodes += each.nodes
            pool.mean_margin += part * each.mean_margin
            pool.heaviest = max(pool.heaviest, part * each.heaviest)
            for result in RESULTS:
                pool.weights[result] += part * each.weights[result]
                pool.squared_weights[result] += part**2 * each.squared_weights[result]
        return pool

    @property
    def games(self) -> int:
        return self.counts.total()

    def share(self, result: Winner) -> Share:
        """Return the share of games with this result. The interval allows for any results from unplayed openings."""
        others = [each for each in RESULTS if each != result]
        share = self.weights[result]
        rest = sum(self.weights[each] for each in others)
        squares_with = self.squared_weights[result]
        squares_without = sum(self.squared_weights[each] for each in others)
        low = self.played * lower_limit(share, squares_with, squares_without, self.heaviest)
        high = 1 - self.played * lower_limit(rest, squares_without, squares_with, self.heaviest)
        return Share(share, low, high)

    def score(self, player: Player) -> Share:
        """Return the player's mean score, with 1 for a win and a half for a draw.

        The interval's low end pairs the fewest wins with the most losses that their own intervals allow, and its high
        end does the reverse. This is Stringer's bound.
        """
        wins = self.share(player)
        losses = self.share(winner_of(-sign_of(player)))
        return Share(
            value=(1 + wins.value - losses.value) / 2,
            low=(1 + wins.low - losses.high) / 2,
            high=(1 + wins.high - losses.low) / 2,
        )

    def below(self, depth: int) -> Iterator[Chances]:
        """Yield the positions with games that lie `depth` moves on, and those where the game ends sooner."""
        if depth and self.after:
            yield from (found for each in self.after for found in each.below(depth - 1))
        elif self.games:
            yield self

    def find(self, position: State) -> Chances | None:
        """Return the results for a later position or a symmetric form of it, or None if it has no games."""
        found: Chances | None = self
        for step in position.history()[1 + len(self.position.moves) :]:
            found = found and next((each for each in found.after if each.position.key == step.key), None)
        return found if found and found.games and found.position.key == position.key else None


@dataclass
class _Tally:
    """The totals of one opening's games."""

    margin: int | None = None
    endings: Counter[int] = field(default_factory=Counter)
    # Games are kept as hashes, since millions would not fit in memory as text.
    hashes: array[int] = field(default_factory=lambda: array("q"))
    guesses: int = 0
    nodes: int = 0


def chances_of(run: Run) -> Chances:
    """Return the results from the position at which the match starts."""
    tallies = _tallies(run)

    def fold(position: State, depth: int, copies: int) -> Chances:
        if depth and not position.is_over:
            after = [fold(child, depth - 1, copies * len(twins)) for child, twins in position.distinct_children()]
            return Chances.pooled(position, copies, after)
        if not (tally := tallies.pop(position.text, None)):
            return Chances(position, copies)
        found = Chances.of_opening(position, copies, tally.endings, len(np.unique(tally.hashes)))
        found.margin = tally.margin
        found.guesses = tally.guesses
        found.nodes = tally.nodes
        return found

    # The rows limit the depth, so that a damaged description can't start a walk of the whole game.
    longest = max((len(opening.split()) for opening in tallies), default=0)
    whole = fold(run.job.game.parse(run.job.moves), min(run.job.depth or 0, longest), 1)
    if tallies:
        raise InputError(printable(f"{run.path} is damaged: {next(iter(tallies))[:80]!r} is not one of its openings"))
    return whole


def _tallies(run: Run) -> dict[str, _Tally]:
    tallies = defaultdict[str, _Tally](_Tally)
    totals = [([], "count_all"), ("moves", "distinct"), ("guesses", "sum"), ("nodes", "sum")]
    for page in run.rows[run.job.game].tables():
        groups = page.group_by(["opening", "opening_margin", "final_margin"], use_threads=False)
        for group in groups.aggregate(totals).to_pylist():
            tally = tallies[group["opening"]]
            tally.margin = group["opening_margin"]
            tally.endings[group["final_margin"]] += group["count_all"]
            tally.hashes.extend(map(hash, group["moves_distinct"]))
            tally.guesses += group["guesses_sum"]
            tally.nodes += group["nodes_sum"]
    return tallies
