"""Audits stored results: works out from the rules which of them a claim rests on, and searches some again.

It goes from the root down, and shares no code with the trees that fold results up.
"""

import random
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.errors import MijnlieffError
from mijnlieff.core.heartbeat import set_stage, with_heartbeat
from mijnlieff.core.interface import State
from mijnlieff.core.sharing import shared_searcher
from mijnlieff.core.verdicts import verdict

SAMPLE_NODES = 200_000_000  # by the rows' own counts: about half a minute
LEAST_SAMPLE, MOST_SAMPLE = 5, 1000


class AuditFailed(MijnlieffError):
    """Stored results that don't prove what they are said to."""


class Fact(NamedTuple):
    """What one stored row says."""

    position: State
    bounds: Bounds
    nodes: int


class Cover:
    """Finds facts that, with every legal move tried, give a claim."""

    def __init__(self, facts: Iterable[Fact], inner: Iterable[State]) -> None:
        """It looks at the moves of the `inner` positions only."""
        self._facts: dict[Hashable, list[Fact]] = {}
        for fact in facts:
            self._facts.setdefault(fact.position.key, []).append(fact)
        self._inner = {position.key for position in inner}
        self._reasons: dict[tuple[Hashable, int, bool], set[Fact] | None] = {}
        self.used: dict[Fact, None] = {}

    def require(self, position: State, claim: Bounds) -> None:
        for target, answer in _questions(claim):
            reasons = self._why(position, target, answer)
            if reasons is None:
                where = f"after {position.text!r}" if position.text else "at the start"
                words = verdict(position.rules, Bounds.of_answer(target, answer))
                raise AuditFailed(f"the rows don't prove what the run says {where}: {words}")
            self.used |= dict.fromkeys(reasons)

    def _why(self, position: State, target: int, answer: bool) -> set[Fact] | None:
        """The facts by which "the margin is at least `target`" has this answer, if there are such."""
        if position.is_over:
            return set() if (position.lead >= target) == answer else None
        if position.rules.is_race and (target <= -1 if answer else target > 1):
            return set()  # a race's margin is -1, 0 or 1
        key = position.key, target, answer
        if key not in self._reasons:
            self._reasons[key] = self._look_for(position, target, answer)
        return self._reasons[key]

    def _look_for(self, position: State, target: int, answer: bool) -> set[Fact] | None:
        for fact in self._facts.get(position.key, ()):
            if fact.bounds.contradicts(Bounds.of_answer(target, not answer)):
                return {fact}
        if position.key not in self._inner:
            return None
        after = (self._why(position.play(move), target, answer) for move in position.legal_moves())
        if answer == (position.to_move == "first"):  # it suits the player to move, who needs only one such move
            return next((reasons for reasons in after if reasons is not None), None)
        every: set[Fact] = set()
        for reasons in after:
            if reasons is None:
                return None
            every |= reasons
        return every


def sample_of(facts: Iterable[Fact], seed: int, size: int | None) -> list[Fact]:
    """Each is as likely as any other. Without a `size`, as many as take about half a minute."""
    shuffled = sorted(facts, key=lambda fact: (str(fact.position.rules), fact.position.text, str(fact.bounds)))
    random.Random(seed).shuffle(shuffled)
    if size is None:
        nodes = size = 0
        while size < min(len(shuffled), MOST_SAMPLE) and (nodes := nodes + shuffled[size].nodes) <= SAMPLE_NODES:
            size += 1
        size = max(size, LEAST_SAMPLE)
    return shuffled[:size]


def search_again(facts: list[Fact]) -> None:
    def search() -> None:
        for number, (position, bounds, _) in enumerate(sorted(facts, key=lambda fact: str(fact.position.rules))):
            set_stage(f"{number} of {len(facts)} rows are searched again")
            searcher = shared_searcher(position.rules)
            if any(searcher.secures(position, "first", target) != answer for target, answer in _questions(bounds)):
                raise AuditFailed(f"a row says of {position.text!r}: {verdict(position.rules, bounds)}; that is FALSE")

    with_heartbeat(search)


def _questions(bounds: Bounds) -> list[tuple[int, bool]]:
    """Each target, with whether the margin reaches it."""
    low, high = bounds
    return [*([] if low is None else [(low, True)]), *([] if high is None else [(high + 1, False)])]
