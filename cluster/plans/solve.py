"""The plans of a solve and of an atlas: the exact margin of every position at one depth."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.state import State
from mijnlieff.results.store.kinds import ATLAS, SOLVE
from mijnlieff.results.store.run import Run
from mijnlieff.results.store.schema import Job
from mijnlieff.results.store.tree import Tree

from ..engines import SOLVING
from .listed import ListedPlan
from .split import auto_depth, refuse_too_deep, split

_MOST_TO_FOLD = 2000  # subtrees; with more, folding them again and again would slow the job

Depth = int | Literal["auto"]


class SolvePlan(ListedPlan):
    kind = SOLVE

    def __init__(self, roots: Sequence[State], depth: Depth, table_mb: float | None = None) -> None:
        """The roots are the same moves, in each game."""
        self._roots, self._is_auto = roots, depth == "auto"
        plies = 0 if depth == "auto" else depth
        refuse_too_deep(roots, plies)
        job = Job(self.kind, tuple(root.rules for root in roots), roots[0].text, plies, table_mb)
        super().__init__(job, SOLVING, lambda: split(roots, self.job.depth or 0))

    def settle(self, stored: Run | None, cores: Callable[[], int]) -> None:
        if self._is_auto:
            self.job = replace(self.job, depth=stored.job.depth if stored else auto_depth(self._roots, cores()))

    def bounds(self) -> Bounds | None:
        if len(self._roots) > 1 or len(self._leaves) > _MOST_TO_FOLD:
            return None
        (root,) = self._roots
        return Tree(root, list(self._found.values()), self.job.depth or 0).bounds(root)


class AtlasPlan(SolvePlan):
    kind = ATLAS
