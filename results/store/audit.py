"""Sets a run's claims and rows before the auditor."""

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.proof.audit import AuditFailed, Claim, Coverage

from .run import Run
from .tree import replay


def needed_claims(run: Run) -> tuple[int, list[Claim]]:
    """Checks that the rows give what the run says of its start and of each first move. Raises `AuditFailed`.

    Returns the number of those positions, and the rows that they rest on.
    """
    if run.is_stored_as_finished and len(run.subtrees) < run.expected:
        raise AuditFailed(f"it was stored as finished with {run.expected:,} rows, and has only {len(run.subtrees):,}")
    if run.is_stored_as_finished and not run.is_finished:
        raise AuditFailed("it was stored as finished, but its rows don't cover every move that the result depends on")
    used: list[Claim] = []
    claims = 0
    for game in run.job.games:
        root, facts = run.tree(game).root, _facts(run, game)
        cover = Coverage(facts, _inner(run, game, root))
        for position in (root, *(child for child, _ in root.distinct_children())):
            if (claim := run.tree(game).bounds(position)) != Bounds():
                cover.require(position, claim)
                claims += 1
        used += facts if run.job.kind.is_exhaustive else cover.used  # each subtree's margin is a result in itself
    return claims, used


def _facts(run: Run, game: Game) -> list[Claim]:
    rows = [row for row in run.rows[game] if row.bounds != Bounds()]
    positions = replay(run.tree(game).root, (row.moves for row in rows))
    return [Claim(position, row.bounds, row.nodes) for position, row in zip(positions, rows, strict=True)]


def _inner(run: Run, game: Game, root: State) -> list[State]:
    """The positions that were split, and those on the way to a row."""
    lines = {row.moves for row in run.rows[game] if row.outcome == "split"}
    for words in (row.moves.split() for row in run.rows[game]):
        lines |= {" ".join(words[:length]) for length in range(len(root.text.split()), len(words))}
    return list(replay(root, lines))
