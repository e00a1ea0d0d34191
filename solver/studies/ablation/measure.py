"""Solve a game again and again, with one more technique each time."""

import time
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mijnlieff.base.errors import InputError, MijnlieffError, expect
from mijnlieff.base.stopping import StopToken
from mijnlieff.core.game import Game

from ..census.take import take_census
from . import MAX_SQUARES

BUDGET = 50_000_000
_MAX_SLOTS = 1 << 26  # So many slots take 1 GB.


class Row(NamedTuple):
    """The measurements of a search that uses `technique` and all earlier ones. What wasn't measured is None.

    If `method` is "counted", the exact nodes were calculated without searching. If it is "cut off", the search ran
    out of its node budget, and `nodes` is that budget.
    """

    rules: Game
    technique: str
    method: Literal["searched", "counted", "cut off"]
    nodes: int
    stored: int | None = None  # The transposition table held this many positions at the end.
    evicted: int | None = None  # It dropped this many for lack of room.
    seconds: float | None = None
    margin: int | None = None


def ablation(rules: Game, budget: int = BUDGET) -> Iterator[Row]:
    """Yield a row for plain minimax, one for each technique added in turn, and one for the solver's own search.

    Each search but the last is cut off at `budget` nodes. The arguments are checked at once, before any search.
    """
    expect("rules", rules, Game, "rules")
    expect("budget", budget, int, "a whole number")
    rules.board.check_size(MAX_SQUARES, "an ablation")
    if not 1 <= budget < 10**18:
        raise InputError(f"budget: {budget} should be a number of nodes from 1 up, and under 10^18")
    return _with_one_margin(_rows(rules, budget))


def _with_one_margin(rows: Iterator[Row]) -> Iterator[Row]:
    margins = set()
    for row in rows:
        margins.add(row.margin)
        if len(margins - {None}) > 1:
            raise MijnlieffError(f"the margin changed to {row.margin} with {row.technique}; this is a bug")
        yield row


def _rows(rules: Game, budget: int) -> Iterator[Row]:
    from . import recount, search  # These load numba.

    census = take_census(rules)
    tree = 1 + sum(census.perft)  # Minimax visits the start, and the end of every sequence of moves.
    slots = min(2 * (sum(census.positions) if census.positions else tree), budget // 2, _MAX_SLOTS)
    switches = 0
    for technique, switch in search.TECHNIQUES.items():
        switches |= switch
        if not switches and tree > budget:
            yield Row(rules, technique, "counted", tree)
            continue
        found = search.measure(rules.masks, switches, budget, slots if switches & search.TABLE else 0)
        if found.nodes <= budget:
            yield Row(rules, technique, "searched", *found)
        elif switches == search.ALPHA_BETA and rules.masks.is_sudden_death:
            margin, nodes = recount.count_alpha_beta(rules.masks)
            yield Row(rules, technique, "counted", nodes, margin=margin)
        else:
            yield Row(rules, technique, "cut off", budget, found.stored, found.evicted, found.seconds)

    searcher = rules.searcher()
    started = time.perf_counter()
    solved = StopToken().run(lambda: searcher.solve(rules.start()))
    yield Row(rules, "solver", "searched", solved.nodes, seconds=time.perf_counter() - started, margin=solved.margin)
