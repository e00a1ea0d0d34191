"""Splits the published search into exactly the subtrees that it would visit when run in sequence."""

from collections.abc import Callable, Iterator

from mijnlieff.core.errors import MijnlieffError
from mijnlieff.core.interface import State
from mijnlieff.games.mijnlieff.rules import Rules
from mijnlieff.games.mijnlieff.walk.order import moves_in_order
from mijnlieff.results.store.schema import Subtree
from mijnlieff.results.store.tree import Tree

from .split import Piece

ENOUGH_SUBTREES = 2000  # their sizes differ widely, so it takes this many for the largest to be under 2% of the whole
_WALK_EFFORT = 8  # a walk takes about this many times as long as an exact search

Wins = Callable[[State, State], bool]  # whether the move from one position to the other wins for its player


def _tried(position: State, wins: Wins) -> Iterator[State]:
    for child in map(position.play, moves_in_order(position)):
        yield child
        if wins(position, child):
            return


def _deepen(frontier: list[State], wins: Wins) -> list[State]:
    return [child for each in frontier for child in ([each] if each.is_over else _tried(each, wins))]


def plan_count(rules: Rules, enough: int = ENOUGH_SUBTREES) -> list[Piece]:
    """Goes a ply deeper at a time, asking the fast solver where the search would stop at a win."""
    from mijnlieff.games.mijnlieff.search.searcher import MarginSearcher

    searcher = MarginSearcher(rules, rules.table_mb())
    frontier: list[State] = [rules.start()]
    while len(frontier) < enough and not all(each.is_over for each in frontier):
        frontier = _deepen(frontier, lambda position, child: searcher.secures(child, position.to_move, 1))
    return [
        Piece(rules, " ".join(each.moves), 1, _WALK_EFFORT * each.effort(), searcher.winner(each)) for each in frontier
    ]


def check_count(rules: Rules, rows: list[Subtree]) -> None:
    """Plans again from the walks' own verdicts, which must put every cut-off where the solver did."""
    tree = Tree(rules.start(), rows, None)
    walked = [row.moves for row in rows]
    frontier: list[State] = [rules.start()]
    for _ in range(max(len(moves.split()) for moves in walked)):
        frontier = _deepen(frontier, lambda position, child: tree.winner(child) == position.to_move)
    if odd := set(walked) ^ {" ".join(each.moves) for each in frontier}:
        raise MijnlieffError(
            f"the walks and the solver DISAGREE on whether the search visits {min(odd)!r}: this is a bug"
        )
