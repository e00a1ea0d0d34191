"""Audits stored results: works out from the rules which of them a result rests on, and picks some to search again.

It goes from the root down, and shares no code with the trees that fold results up.
"""

import random
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.errors import MijnlieffError
from mijnlieff.core.state import State
from mijnlieff.core.verdicts import verdict

SAMPLE_NODES = 200_000_000  # by the rows' own counts: about half a minute
LEAST_SAMPLE, MOST_SAMPLE = 5, 1000


class AuditFailed(MijnlieffError):
    """Stored results that don't prove what they are said to."""


class Claim(NamedTuple):
    """What one stored row says."""

    position: State
    bounds: Bounds
    nodes: int


class Coverage:
    """Finds claims that, with every legal move tried, give a position its bounds."""

    def __init__(self, claims: Iterable[Claim], inner: Iterable[State]) -> None:
        """It looks at the moves of the `inner` positions only."""
        self._claims: dict[Hashable, list[Claim]] = {}
        for claim in claims:
            self._claims.setdefault(claim.position.key, []).append(claim)
        self._inner = {position.key for position in inner}
        self._reasons: dict[tuple[Hashable, int, bool], set[Claim] | None] = {}
        self.used: dict[Claim, None] = {}

    def require(self, position: State, bounds: Bounds) -> None:
        for target, answer in probes_of(bounds):
            reasons = self._why(position, target, answer)
            if reasons is None:
                where = f"after {position.text!r}" if position.text else "at the start"
                words = verdict(position.rules, Bounds.of_answer(target, answer))
                raise AuditFailed(f"the rows don't prove what the run says {where}: {words}")
            self.used |= dict.fromkeys(reasons)

    def _why(self, position: State, target: int, answer: bool) -> set[Claim] | None:
        """The claims by which "the margin is at least `target`" has this answer, if there are such."""
        if (given := position.bounds.answer(target)) is not None:
            return set() if given == answer else None
        key = position.key, target, answer
        if key not in self._reasons:
            self._reasons[key] = self._look_for(position, target, answer)
        return self._reasons[key]

    def _look_for(self, position: State, target: int, answer: bool) -> set[Claim] | None:
        for claim in self._claims.get(position.key, ()):
            if claim.bounds.answer(target) == answer:
                return {claim}
        if position.key not in self._inner:
            return None
        after = (self._why(position.play(move), target, answer) for move in position.legal_moves())
        if answer == (position.to_move == "first"):  # it suits the player to move, who needs only one such move
            return next((reasons for reasons in after if reasons is not None), None)
        every: set[Claim] = set()
        for reasons in after:
            if reasons is None:
                return None
            every |= reasons
        return every


def sample_of(claims: Iterable[Claim], seed: int, size: int | None) -> list[Claim]:
    """Each is as likely as any other. Without a `size`, as many as take about half a minute."""
    shuffled = sorted(claims, key=lambda claim: (str(claim.position.rules), claim.position.text, str(claim.bounds)))
    random.Random(seed).shuffle(shuffled)
    if size is None:
        nodes = size = 0
        while size < min(len(shuffled), MOST_SAMPLE) and (nodes := nodes + shuffled[size].nodes) <= SAMPLE_NODES:
            size += 1
        size = max(size, LEAST_SAMPLE)
    return shuffled[:size]


def probes_of(bounds: Bounds) -> list[tuple[int, bool]]:
    """Each target, with whether the margin reaches it."""
    low, high = bounds
    return [*([] if low is None else [(low, True)]), *([] if high is None else [(high + 1, False)])]
