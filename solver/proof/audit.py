"""Finds the stored claims that a result depends on, by the checking engine's rules, and samples some to search again.

It works from the root down, and shares no code with the trees that combine a run's rows, so a fault in those shows.
"""

import random
from collections.abc import Hashable, Iterable
from itertools import accumulate
from typing import NamedTuple

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.verdicts import verdict

from .referee import Position, Referee

SAMPLE_SECONDS = 50  # Costs are overestimated, so a sample really takes about half a minute.
LEAST_SAMPLE, MOST_SAMPLE = 5, 1000


class AuditFailed(MijnlieffError):
    """Stored results that don't prove what they are said to."""


class Claim(NamedTuple):
    """The bounds that one stored row gives a position, and the cost of the search that found them."""

    game: Game
    moves: str
    bounds: Bounds
    nodes: int = 0
    seconds: float = 0


class Coverage:
    """Checks that a position's bounds follow by minimax from a set of claims, and records which claims that needs."""

    def __init__(self, referee: Referee, claims: Iterable[Claim], inner: Iterable[str]) -> None:
        """`inner` lists the moves to each position whose bounds may be derived from its children's."""
        self._referee = referee
        self._claims: dict[Hashable, list[Claim]] = {}
        for claim in claims:
            self._claims.setdefault(position_after(referee, claim.moves).key, []).append(claim)
        self._inner = {position_after(referee, moves).key for moves in inner}
        self._reasons: dict[tuple[Hashable, int, bool], set[Claim] | None] = {}
        self.used: set[Claim] = set()  # `require` has relied on these claims.

    def require(self, claim: Claim) -> None:
        """Raise `AuditFailed` unless this claim follows from the given ones."""
        for target, answer in probes_of(claim.bounds):
            reasons = self._why(position_after(self._referee, claim.moves), target, answer)
            if reasons is None:
                words = verdict(claim.game, Bounds.of_answer(target, answer))
                raise AuditFailed(f"the rows don't prove what is said {where(claim.moves)}: {words}")
            self.used |= reasons

    def _why(self, position: Position, target: int, answer: bool) -> set[Claim] | None:
        """Return claims that prove this answer to "is the margin at least `target`?", or None if there are none."""
        if (given := self._referee.given(position).answer(target)) is not None:
            return set() if given == answer else None
        key = position.key, target, answer
        if key not in self._reasons:
            self._reasons[key] = self._look_for(position, *key)
        return self._reasons[key]

    def _look_for(self, position: Position, key: Hashable, target: int, answer: bool) -> set[Claim] | None:
        for claim in self._claims.get(key, ()):
            if claim.bounds.answer(target) == answer:
                return {claim}
        if key not in self._inner:
            return None
        after = (self._why(position.play(move), target, answer) for move in position.legal_moves())
        if answer == (position.to_move == "first"):  # The answer favours the player to move, so one move is enough.
            return next((reasons for reasons in after if reasons is not None), None)
        every: set[Claim] = set()
        for reasons in after:
            if reasons is None:
                return None
            every |= reasons
        return every


def position_after(referee: Referee, moves: str) -> Position:
    try:
        return referee.parse(moves)
    except (LookupError, RecursionError, ValueError):
        raise AuditFailed(f"the moves {moves[:200]!r} are illegal, or not in standard notation") from None


def where(moves: str) -> str:
    return f"after {moves!r}" if moves else "at the start"


def sample_of(claims: Iterable[Claim], seed: int, size: int | None) -> list[Claim]:
    """Choose `size` claims uniformly at random; by default, as many as take about half a minute to search."""
    shuffled = sorted(claims, key=lambda claim: (str(claim.game), claim.moves, str(claim.bounds)))
    random.Random(seed).shuffle(shuffled)
    if size is None:
        costs = (claim.nodes / claim.game.node_rate * claim.game.audit_slowdown for claim in shuffled[:MOST_SAMPLE])
        size = max(sum(seconds <= SAMPLE_SECONDS for seconds in accumulate(costs)), LEAST_SAMPLE)
    return shuffled[:size]


def probes_of(bounds: Bounds) -> list[tuple[int, bool]]:
    """Return the probes that would prove these bounds: each is a target, and whether the margin reaches it."""
    probes = []
    if bounds.at_least is not None:
        probes.append((bounds.at_least, True))
    if bounds.at_most is not None:
        probes.append((bounds.at_most + 1, False))
    return probes
