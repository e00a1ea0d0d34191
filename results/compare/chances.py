"""How often each player wins from a match's openings, and how sure that is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from mijnlieff.base.errors import InputError
from mijnlieff.base.wording import printable
from mijnlieff.core.players import Player, Winner, sign_of, winner_of
from mijnlieff.core.state import State

from ..store.numbered import NumberedRun, match_tallies

CONFIDENCE = 0.95
RESULTS: tuple[Winner, ...] = ("first", "draw", "second")
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Share(NamedTuple):
    """An estimate, and its confidence interval."""

    value: float
    low: float
    high: float


def wilson(share: float, games: float) -> Share:
    """Wilson's interval, which unlike the usual one holds near 0 and 1 too."""
    middle = (share + _Z**2 / (2 * games)) / (1 + _Z**2 / games)
    reach = _Z * sqrt(max(0, share * (1 - share)) / games + _Z**2 / (4 * games**2)) / (1 + _Z**2 / games)
    return Share(share, max(0, min(share, middle - reach)), min(1, max(share, middle + reach)))


@dataclass
class Chances:
    """Of the games from one position. Above the match's openings, each legal move counts as equally likely."""

    position: State
    copies: int = 1
    margin: int | None = None  # with perfect play
    counts: Counter[Winner] = field(default_factory=Counter)
    endings: dict[int, float] = field(default_factory=dict)  # the share of each final margin
    weight: float = 0  # Kish's effective number of games: fewer than were played, if openings are pooled unevenly
    guesses: int = 0
    nodes: int = 0
    after: list[Chances] = field(default_factory=list)  # for each distinct move, down to the openings

    @property
    def games(self) -> int:
        return self.counts.total()

    @property
    def mean_margin(self) -> float:
        return sum(margin * share for margin, share in self.endings.items())

    def share(self, result: Winner) -> Share:
        return wilson(sum(share for margin, share in self.endings.items() if winner_of(margin) == result), self.weight)

    def score(self, player: Player) -> Share:
        """A win counts 1 and a draw a half. An added win and loss keep a clean sweep's interval open."""
        first, _, second = (self.share(each).value for each in RESULTS)
        score, games = (1 + sign_of(player) * (first - second)) / 2, self.weight + 2
        decided, edge = ((first + second) * self.weight + 2) / games, (first - second) * self.weight / games
        reach = _Z * sqrt((decided - edge**2) / games) / 2
        return Share(score, max(0, score - reach), min(1, score + reach))

    def below(self, depth: int) -> Iterator[Chances]:
        """The positions so many moves on that have games, and those where the game ends sooner."""
        if depth and self.after:
            yield from (found for each in self.after for found in each.below(depth - 1))
        elif self.games:
            yield self

    def find(self, position: State) -> Chances | None:
        """By the same moves, each perhaps turned or mirrored."""
        found: Chances | None = self
        for step in position.history()[1 + len(self.position.moves) :]:
            found = found and next((each for each in found.after if each.position.key == step.key), None)
        return found if found and found.games and found.position.key == position.key else None


def chances_of(run: NumberedRun) -> Chances:
    """From the match's start."""
    played: dict[str, tuple[Chances, Counter[int]]] = {}
    game = run.job.games[0]
    for tally in match_tallies(run):
        if tally.opening not in played:
            played[tally.opening] = Chances(game.start(), margin=tally.opening_margin), Counter()
        chances, endings = played[tally.opening]
        endings[tally.final_margin] += tally.games
        chances.counts[winner_of(tally.final_margin)] += tally.games
        chances.guesses, chances.nodes = chances.guesses + tally.guesses, chances.nodes + tally.nodes

    def fold(position: State, depth: int, copies: int) -> Chances:
        if depth and not position.is_over:
            after = [fold(child, depth - 1, copies * len(twins)) for child, twins in position.distinct_children()]
            return _pooled(position, copies, after)
        chances, endings = played.pop(position.text, (Chances(position), Counter()))
        chances.position, chances.copies, chances.weight = position, copies, chances.games
        chances.endings = {margin: games / chances.games for margin, games in sorted(endings.items())}
        return chances

    whole = fold(game.parse(run.job.moves), min(run.job.depth or 0, _deepest(played)), 1)
    if played:
        raise InputError(printable(f"{run.path} is damaged: {next(iter(played))[:80]!r} is not one of its openings"))
    return whole


def _deepest(openings: dict[str, tuple[Chances, Counter[int]]]) -> int:
    """So that a depth that was edited can't set off a walk of the whole game."""
    return max((len(each.split()) for each in openings), default=0)


def _pooled(position: State, copies: int, after: list[Chances]) -> Chances:
    pool, played = Chances(position, copies, after=after), [each for each in after if each.games]
    margins = [each.margin for each in after if each.margin is not None]
    if len(margins) == len(after):
        pool.margin = max(margins) if position.to_move == "first" else min(margins)
    total, variance = sum(each.copies for each in played), 0.0
    for each in played:
        part = each.copies / total
        for margin, share in each.endings.items():
            pool.endings[margin] = pool.endings.get(margin, 0) + part * share
        pool.counts += each.counts
        pool.guesses, pool.nodes = pool.guesses + each.guesses, pool.nodes + each.nodes
        variance += part**2 / each.weight
    pool.weight = 1 / variance if played else 0
    return pool
