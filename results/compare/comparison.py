"""Chooses the comparison that suits the runs."""

from typing import Any

from mijnlieff.base.errors import InputError

from ..store.kinds import LABEL, MATCH
from ..store.locations import Where
from ..store.reader import as_run
from ..store.run import Run
from .choice import Choice
from .difference import Difference
from .matches import MatchDifference, Standings
from .ranking import Ranking

Comparison = Ranking | Difference | Standings | MatchDifference


def compare_runs(run: Run | Where, other: Run | Where | None = None, **choice: Any) -> dict[str, Any]:
    """One run's openings in order, or two side by side, as the JSON of `mijnlieff compare`. It has the same flags."""
    return comparison([as_run(each) for each in (run, other) if each is not None], Choice(**choice)).as_json()


def comparison(runs: list[Run], choice: Choice) -> Comparison:
    for run in runs:
        refuse_labels(run)
    if any(run.job.kind == MATCH for run in runs):
        return Standings(runs[0], choice) if len(runs) == 1 else MatchDifference(runs[0], runs[1], choice)
    if choice.sort == "score":
        raise InputError("sort: only a match has a score")
    return Ranking(runs[0], choice) if len(runs) == 1 else Difference(runs[0], runs[1], choice)


def refuse_labels(run: Run) -> None:
    if run.job.kind == LABEL:
        raise InputError(f"{run.path} holds labelled positions, which are no openings; read its Parquet file")
