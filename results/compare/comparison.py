"""Chooses the comparison that suits the runs."""

from typing import Any

from mijnlieff.base.errors import InputError
from mijnlieff.jobs import Match

from ..store.locations import Where
from ..store.reader import as_run
from ..store.run import Run
from .choice import Choice
from .difference import Difference
from .matches import MatchDifference, Standings
from .ranking import Ranking

Comparison = Ranking | Difference | Standings | MatchDifference


def compare_runs(run: Run | Where, other: Run | Where | None = None, **choice: Any) -> dict[str, Any]:
    """Return one run's openings in order, or two runs side by side, as the JSON that `mijnlieff compare` prints.

    The keywords are `depth`, `first_move`, `board` and `sort`.
    """
    return comparison([as_run(each) for each in (run, other) if each is not None], Choice(**choice)).as_json()


def comparison(runs: list[Run], choice: Choice) -> Comparison:
    others = [run for run in runs if not isinstance(run.job, Match)]
    if len(others) == len(runs):
        return Ranking(runs[0], choice) if len(runs) == 1 else Difference(runs[0], runs[1], choice)
    if others:
        raise InputError(f"{others[0].path} is not a match, and a match can be compared only with a match")
    return Standings(runs[0], choice) if len(runs) == 1 else MatchDifference(runs[0], runs[1], choice)
