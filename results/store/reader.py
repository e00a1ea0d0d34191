"""Reads a run to show it. It may have come from anyone, or have been edited."""

from math import isfinite
from pathlib import Path

from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import winner_of

from ..compare.verdicts import printable
from .run import Run, read_run
from .schema import Subtree


def read_checked(path: Path | str) -> Run:
    """Refuses a run in which a cell is not what its column promises."""
    try:
        run = read_run(path)
    except InputError as error:
        raise InputError(printable(str(error))) from None
    if run.job.depth is not None and run.job.depth < 0:
        raise InputError(f"{path} is damaged: its depth is negative")
    for number, row in enumerate(run.subtrees, 1):
        if fault := _fault(row):
            raise InputError(f"{path} is damaged: in row {number}, {fault}")
    return run


def _fault(row: Subtree) -> str | None:
    if not (isinstance(row.moves, str) and isinstance(row.host, str) and getattr(row.started, "tzinfo", None)):
        return "the moves, the host or the start is missing"
    if row.winner not in ("first", "second", "draw"):
        return "the winner is not first, second or draw"
    if row.margin is not None and (type(row.margin) is not int or winner_of(row.margin) != row.winner):
        return "the margin and the winner disagree"
    counts_are_whole = type(row.nodes) is int and type(row.games) is int and min(row.nodes, row.games) >= 0
    if not (counts_are_whole and isinstance(row.seconds, int | float) and isfinite(row.seconds) and row.seconds >= 0):
        return "the nodes, the games or the seconds are missing or negative"
    return None
