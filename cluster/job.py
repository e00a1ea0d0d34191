"""A job from end to end: plan its subtrees, search those that the folder lacks, and store each as it arrives."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Protocol

from mijnlieff.core.errors import InputError, MijnlieffError
from mijnlieff.core.interface import Game
from mijnlieff.core.stopping import interruptibly
from mijnlieff.games.mijnlieff.rules import Rules
from mijnlieff.jit.cache import is_compiled
from mijnlieff.results.store.folder import RunFolder
from mijnlieff.results.store.run import Run
from mijnlieff.results.store.schema import Job, Subtree

from .farm import check_memory, cluster_cores, farm_out
from .plans.batches import Batch, make_batches
from .plans.count import check_count, plan_count
from .plans.split import Piece, auto_depth, split
from .runtime import Runtime
from .tasks import Done, kernels_of, prepare


class Progress(Protocol):
    def begin(self, pieces: Sequence[Piece], reused: int, cores: int) -> None: ...

    def advance(self, pieces: Sequence[Piece], seconds: float) -> None: ...

    def tell(self, notice: str) -> None: ...


@dataclass(frozen=True)
class Outcome:
    run: Run
    reused: int  # rows that an earlier command had stored
    ray_seconds: float = 0  # to start or join
    search_seconds: float = 0  # from the first subtree's start to the last one's end
    worker_mb: float = 0  # the most that any worker held


def run_job(job: Job, folder: RunFolder, runtime: Runtime, progress: Progress) -> Outcome:
    """A solve or an atlas whose depth is None gets the depth that suits the cluster, or the one that it began with."""
    if job.depth is None and job.kind != "count":
        depth = folder.stored.job.depth if folder.stored else auto_depth(job.roots(), cluster_cores(runtime))
        job = replace(job, depth=depth)
    folder.check(job)
    if folder.stored and folder.is_finished:
        if not folder.stored.is_finished:
            raise InputError(f"{folder.path} has lost rows since it finished; choose another --out")
        folder.tidy()
        return Outcome(folder.stored, reused=len(folder.stored.subtrees))

    if job.kind == "count":
        runtime.start()  # Ray starts while the solver plans
    pieces = interruptibly(lambda: plan(job))
    stored = folder.stored.rows if folder.stored else {}
    found = {game: {row.moves: row for row in stored.get(game, ())} for game in job.games}
    missing = [piece for piece in pieces if piece.moves not in found[piece.game]]
    fresh: list[Subtree] = []
    ray_seconds = worker_mb = 0.0
    if missing:
        runtime.start()
        if runtime.address is None:
            _compile_meanwhile(job, missing[0].game)
        ray_seconds = runtime.wait()
        check_memory(job)
    folder.begin(job, len(pieces))
    if missing:
        cores = cluster_cores(runtime)
        progress.begin(missing, len(pieces) - len(missing), cores)
        for batch, done in farm_out(runtime, job, make_batches(missing, cores), progress.tell):
            rows = rows_of(batch, done)
            folder.add({batch[0].game: rows})
            found[batch[0].game].update((row.moves, row) for row in rows)
            fresh += rows
            worker_mb = max(worker_mb, done.peak_mb)
            progress.advance(batch, sum(row.seconds for row in rows))

    in_order: dict[Game, list[Subtree]] = {game: [] for game in job.games}
    for piece in pieces:
        in_order[piece.game].append(found[piece.game][piece.moves])
    if job.kind == "count":
        check_count(_rules_of(job), in_order[job.games[0]])
    return Outcome(folder.finish(in_order), len(pieces) - len(missing), ray_seconds, _span(fresh), worker_mb)


def plan(job: Job) -> list[Piece]:
    if job.depth is None:
        return plan_count(_rules_of(job))
    return split(job.roots(), job.depth)


def rows_of(batch: Batch, done: Done) -> list[Subtree]:
    rows = []
    for piece, ((margin, winner, nodes, games), started, seconds) in zip(batch, done.subtrees, strict=True):
        if piece.winner not in (None, winner):
            verdicts = f"the walk ({winner}) and the solver ({piece.winner})"
            raise MijnlieffError(f"{verdicts} DISAGREE on who wins after {piece.moves!r}: this is a bug")
        first_move, reply, *_ = [*piece.moves.split(), None, None]
        when = datetime.fromtimestamp(started, UTC)
        rows.append(
            Subtree(
                piece.moves, first_move, reply, margin, winner, piece.copies, nodes, games, when, seconds, done.host
            )
        )
    return rows


def _rules_of(job: Job) -> Rules:
    assert isinstance(job.games[0], Rules)
    return job.games[0]


def _compile_meanwhile(job: Job, game: Game) -> None:
    """On the first run after installing, compiles while Ray starts. The workers wait for it, and load the result."""
    walks = job.kind == "count"

    def compile_kernels() -> None:
        with contextlib.suppress(Exception):  # a worker will meet the same error, and report it
            prepare(game, walks, 1)

    if not is_compiled(kernels_of(game, walks)):
        threading.Thread(target=compile_kernels, daemon=True).start()


def _span(rows: list[Subtree]) -> float:
    starts = [row.started.timestamp() for row in rows]
    ends = [start + row.seconds for start, row in zip(starts, rows, strict=True)]
    return max(ends) - min(starts) if rows else 0
