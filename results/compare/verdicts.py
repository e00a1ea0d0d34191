"""A run's results in words, for the terminal and the report."""

from collections import Counter
from collections.abc import Iterable

from mijnlieff.base.wording import counted
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import PLAYERS, Winner
from mijnlieff.core.verdicts import verdict

from ..store.kinds import AUDIT
from ..store.proof import ProofTree
from ..store.run import Run


def value_in_words(game: Game, margin: int | None, winner: Winner | None, bounds: Bounds | None = None) -> str:
    if bounds is None and margin is None and winner in PLAYERS:  # as in a count, which asks no more
        return f"the {winner} player wins"
    return verdict(game, bounds or Bounds.of_value(margin, winner))


def proof_in_words(run: Run) -> list[str]:
    """What only a finished proof has to say."""
    tree = run.tree()
    if not isinstance(tree, ProofTree) or tree.best_move is None:
        return []
    rows = run.subtrees if run.subtrees[0].needed is not None else tree.with_needed()
    nodes = sum(row.nodes for row in rows)
    share = sum(row.nodes for row in rows if row.needed) / nodes if nodes else 1
    return [f"A best move: {tree.best_move}. The proof needed {share:.0%} of the nodes that were searched."]


def tally_in_words(winners: Iterable[Winner | None]) -> str:
    """Who wins on how many boards."""
    tally = Counter(winners)
    parts = [f"the {player} player wins {tally[player]:,}" for player in PLAYERS if tally[player]]
    others = (tally["draw"], "drawn"), (tally[None], "not known yet")
    parts += [f"{boards:,} {'is' if boards == 1 else 'are'} {state}" for boards, state in others if boards]
    parts[-1] = f"and {parts[-1]}" if len(parts) > 1 else parts[-1]
    return f"of {counted(tally.total(), 'board')}, {', '.join(parts)}"


def progress_in_words(run: Run) -> str:
    if run.is_stored_as_finished and run.size < run.expected:
        return f"damaged: it finished with {counted(run.expected, 'row')}, and has {run.size:,}"
    if run.job.kind == AUDIT:
        return "an unfinished audit"
    if run.job.kind.is_numbered:
        return f"unfinished: it has {run.size:,} of {counted(run.expected, run.job.kind.row_name)}"
    if isinstance(tree := run.tree(), ProofTree):
        settled, moves = tree.folded.moves_settled
        return f"unfinished: it has settled {settled} of {counted(moves, 'first move')}"
    if len(run.subtrees) >= run.expected:
        return "unfinished: its rows don't cover every move"
    return f"unfinished: it has {len(run.subtrees):,} of {counted(run.expected, 'subtree')}"


def varying_settings(games: Iterable[Game]) -> list[str]:
    """The names of the rules that tell these games apart."""
    settings = [game.settings() for game in games]
    names = dict.fromkeys(name for each in settings for name in each)
    return [name for name in names if len({each.get(name) for each in settings}) > 1]
