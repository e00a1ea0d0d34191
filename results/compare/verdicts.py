"""A run's results in words, for the terminal and the report."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from mijnlieff.base.wording import counted, listed
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import PLAYERS, Winner
from mijnlieff.core.verdicts import verdict

from ..store.kinds import AUDIT
from ..store.proof import ProofTree
from ..store.run import Run

Change = Literal["winner", "margin", "none"]


def change_between(a: Bounds, b: Bounds) -> Change | None:
    """Return the greatest difference that is proved between two results, or None if they may or may not differ."""
    if a.contradicts(b):
        # The winners differ if no outcome fits both.
        outcomes = Bounds(1, None), Bounds(0, 0), Bounds(None, -1)
        return "winner" if all(each.contradicts(a) or each.contradicts(b) for each in outcomes) else "margin"
    return None if None in (a.margin, b.margin) else "none"


def value_in_words(game: Game, margin: int | None, winner: Winner | None, bounds: Bounds | None = None) -> str:
    if bounds is None and margin is None and winner in PLAYERS:  # a count finds the winner alone
        return f"the {winner} player wins"
    return verdict(game, bounds or Bounds.of_value(margin, winner))


def proof_in_words(run: Run) -> list[str]:
    """Return a line with a finished proof's best move and the share of its work that it needed; else no lines."""
    tree = run.tree()
    if len(run.job.games) > 1 or not isinstance(tree, ProofTree) or tree.best_move is None:
        return []
    rows = run.subtrees if run.subtrees[0].needed is not None else tree.with_needed()
    share = sum(row.nodes for row in rows if row.needed) / run.nodes if run.nodes else 1
    return [f"A best move: {tree.best_move}. The proof needed {share:.0%} of the nodes that were searched."]


def tally_in_words(winners: Iterable[Winner | None]) -> str:
    """Say who wins on how many boards."""
    tally = Counter(winners)
    parts = [f"the {player} player wins {tally[player]:,}" for player in PLAYERS if tally[player]]
    for boards, state in (tally["draw"], "drawn"), (tally[None], "not known yet"):
        if boards:
            parts.append(f"{boards:,} {'is' if boards == 1 else 'are'} {state}")
    return f"of {counted(tally.total(), 'board')}, {listed(parts, ',')}"


def progress_in_words(run: Run) -> str:
    """Say how far an unfinished run has got, in words that can follow "The run is"."""
    if run.is_stored_as_finished and run.size < run.expected:
        return f"damaged: it finished with {counted(run.expected, 'row')}, and has {run.size:,}"
    if run.job.kind == AUDIT:
        return "an unfinished audit"
    if run.job.kind.has_probes and isinstance(tree := run.tree(), ProofTree):
        settled, moves = tree.folded.moves_settled
        return f"unfinished: it has settled {settled} of {counted(moves, 'first move')}"
    if run.size >= run.expected:
        return "unfinished: its rows don't cover every move"
    return f"unfinished: it has {run.size:,} of {counted(run.expected, run.job.kind.row_name)}"


def unfinished_in_words(run: Run, name: str = "This run") -> list[str]:
    """Return a line that says that the run is unfinished, or no lines if it is finished."""
    return [] if run.is_finished else [f"{name} is {progress_in_words(run)}."]


def varying_settings(games: Iterable[Game]) -> list[str]:
    """Return the names of the rules in which these games differ."""
    settings = [game.settings() for game in games]
    names = dict.fromkeys(name for each in settings for name in each)
    return [name for name in names if len({each.get(name) for each in settings}) > 1]
