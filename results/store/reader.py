"""Reads a run, finished or not. It may have come from anyone, or have been edited."""

import hashlib
import os
from collections import Counter
from math import isfinite
from pathlib import Path
from typing import get_args

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.errors import InputError, expect
from mijnlieff.core.interface import Game
from mijnlieff.core.players import winner_of
from mijnlieff.core.wording import printable

from .files import read_parquet
from .run import MANIFEST_FILE, PARTS_FOLDER, RESULT_FILE, Run
from .schema import Manifest, Outcome, Subtree, table_to_rows


def part_name(data: bytes) -> str:
    """A partial result is named by its content, so that any damage shows."""
    return f"{hashlib.sha256(data).hexdigest()[:24]}.parquet"


def read_run(path: Path | str) -> Run:
    """Reads a run's folder, or its Parquet file. Refuses one in which a cell is not what its column promises."""
    expect("path", path, str | os.PathLike, "the path of a run")
    try:
        run = _read(Path(os.path.expanduser(path)))
    except InputError as error:
        raise InputError(printable(str(error))) from None
    if (run.job.depth or 0) < 0:
        raise InputError(f"{path} is damaged: its depth is negative")
    for number, row in enumerate(run.subtrees, 1):
        if fault := _fault(row) or (_probe_fault if run.job.kind.has_probes else _value_fault)(row):
            raise InputError(f"{path} is damaged: in row {number}, {fault}")
    for rows in run.rows.values() if not run.job.kind.has_probes else ():
        for moves, times in Counter(row.moves for row in rows).most_common(1):
            if times > 1:
                raise InputError(printable(f"{path} is damaged: it has {times} rows for {moves!r}"))
    return run


def _read(path: Path) -> Run:
    if path.is_file():
        return _read_finished(path)
    try:
        if not (path / RESULT_FILE).exists():
            return _read_unfinished(path)
    except FileNotFoundError:
        if not (path / RESULT_FILE).exists():  # else it finished as we read
            problem = f"is not a run: it has no {RESULT_FILE}" if path.exists() else "does not exist"
            raise InputError(f"{path} {problem}") from None
    return _read_finished(path / RESULT_FILE)


def _read_finished(file: Path) -> Run:
    table, description = read_parquet(file)
    job, expected, version = Manifest.from_json(description, file)
    try:
        rows = table_to_rows(job, table)
    except KeyError as error:
        raise InputError(f"{file} is damaged: {error}") from None
    path = file.parent if file.name == RESULT_FILE else file
    return Run(path, job, version, expected, {game: rows.get(game, []) for game in job.games})


def _read_unfinished(folder: Path) -> Run:
    job, expected, version = Manifest.from_json((folder / MANIFEST_FILE).read_bytes(), folder / MANIFEST_FILE)
    found: dict[Game, dict[object, Subtree]] = {game: {} for game in job.games}
    for part in sorted((folder / PARTS_FOLDER).glob("*.parquet")):
        data = part.read_bytes()
        if part.name == part_name(data):  # a damaged part counts as not done
            for game, rows in table_to_rows(job, read_parquet(part, data)[0]).items():
                found[game].update((row if job.kind.has_probes else row.moves, row) for row in rows)
    return Run(folder, job, version, expected, {game: list(rows.values()) for game, rows in found.items()})


def _fault(row: Subtree) -> str | None:
    if not (isinstance(row.moves, str) and isinstance(row.host, str) and getattr(row.started, "tzinfo", None)):
        return "the moves, the host or the start is missing"
    counts_are_whole = type(row.nodes) is int and type(row.games) is int and min(row.nodes, row.games) >= 0
    if not (counts_are_whole and isinstance(row.seconds, int | float) and isfinite(row.seconds) and row.seconds >= 0):
        return "the nodes, the games or the seconds are missing or negative"
    return None


def _value_fault(row: Subtree) -> str | None:
    if row.winner not in ("first", "second", "draw"):
        return "the winner is not first, second or draw"
    if row.margin is not None and (type(row.margin) is not int or winner_of(row.margin) != row.winner):
        return "the margin and the winner disagree"
    return None


def _probe_fault(row: Subtree) -> str | None:
    if row.outcome not in get_args(Outcome):
        return f"the outcome is not one of {', '.join(get_args(Outcome))}"
    if row.outcome != "split" and type(row.asked) is not int:
        return "the margin that was asked about is missing"
    possible = [Bounds()]
    if row.outcome in ("answered", "saved") and row.asked is not None:
        possible = [Bounds.of_answer(row.asked, answer) for answer in (True, False)]
    if row.bounds not in possible or (row.margin, row.winner) != (row.bounds.margin, row.bounds.winner):
        return "the bounds, the margin or the winner don't follow from what was asked"
    return None
