"""Sets a run's claims and rows before the auditor."""

from typing import NamedTuple

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.interface import Game, State
from mijnlieff.proof.audit import AuditFailed, Cover, Fact, sample_of, search_again

from .run import Run
from .tree import replay


class Audit(NamedTuple):
    claims: int  # positions whose bounds were checked
    rows_used: int  # that the claims rest on
    rows_searched: int
    rows_trusted: int  # all the others, used or not


def audit(run: Run, seed: int = 0, sample: int | None = None) -> Audit:
    """Checks what the run says of its start and of each first move. Raises `AuditFailed`."""
    if run.is_stored_as_finished and len(run.subtrees) < run.expected:
        raise AuditFailed(f"it was stored as finished with {run.expected:,} rows, and has only {len(run.subtrees):,}")
    if run.is_stored_as_finished and not run.is_finished:
        raise AuditFailed("it was stored as finished, but its rows don't cover every move that the result depends on")
    used: list[Fact] = []
    claims = 0
    for game in run.job.games:
        root, facts = run.tree(game).root, _facts(run, game)
        cover = Cover(facts, _inner(run, game, root))
        for position in (root, *(child for child, _ in root.distinct_children())):
            if (claim := _claim(run, position)) != Bounds():
                cover.require(position, claim)
                claims += 1
        used += facts if run.job.kind.is_exhaustive else cover.used  # each subtree's margin is a result in itself
    chosen = sample_of(used, seed, sample)
    search_again(chosen)
    return Audit(claims, len(used), len(chosen), len(run.subtrees) - len(chosen))


def _claim(run: Run, position: State) -> Bounds:
    tree = run.tree(position.rules)
    return Bounds.of_value(None, tree.winner(position)) if run.job.kind.counts_games else tree.bounds(position)


def _facts(run: Run, game: Game) -> list[Fact]:
    rows = [row for row in run.rows[game] if row.bounds != Bounds()]
    positions = replay(run.tree(game).root, (row.moves for row in rows))
    return [Fact(position, row.bounds, row.nodes) for position, row in zip(positions, rows, strict=True)]


def _inner(run: Run, game: Game, root: State) -> list[State]:
    """The positions that were split, and those on the way to a row."""
    lines = {row.moves for row in run.rows[game] if row.outcome == "split"}
    for words in (row.moves.split() for row in run.rows[game]):
        lines |= {" ".join(words[:length]) for length in range(len(root.text.split()), len(words))}
    return list(replay(root, lines))
