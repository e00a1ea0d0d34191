"""The order in which the published search tries moves, and its counterpart on other boards."""

from functools import cache

from mijnlieff.core.interface import State

from ..rules import Rules
from ..tiles import TILE_NUMBERS

# Part of the count's definition, from github.com/KateMorley/mijnlieff-solver.
PUBLISHED_SQUARES = "b2 c2 b3 c3 d1 d4 a4 a1 b1 c1 a2 d2 a3 d3 b4 c4"


@cache
def square_order(rules: Rules) -> tuple[int, ...]:
    """The published order on the standard board; elsewhere, the squares on most lines first."""
    if rules.layout == Rules().layout:
        return tuple(rules.board.by_name[name] for name in PUBLISHED_SQUARES.split())
    return tuple(sorted(range(len(rules.board)), key=lambda square: -len(rules._lines_through[square])))


def moves_in_order(position: State) -> list[str]:
    """The moves that the search would try here. The first tile goes only on the lowest of symmetric squares."""
    rules = position.rules
    assert isinstance(rules, Rules)
    order, turns = square_order(rules), rules.board.symmetries
    parts = [(move, *rules.parts(move)) for move in position.legal_moves()]
    tried = [part for part in parts if position.moves or part[2] == min(turn[part[2]] for turn in turns)]
    return [move for move, _, _ in sorted(tried, key=lambda part: (order.index(part[2]), TILE_NUMBERS[str(part[1])]))]
