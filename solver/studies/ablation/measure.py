"""Solves a game again and again, with one more technique each time."""

import time
from collections.abc import Iterator

import numpy as np

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.base.stopping import StopToken, run_kernel
from mijnlieff.core.game import Game
from mijnlieff.jit.sets import all_sets, images, lines_within

from ..census.take import take_census
from . import MAX_SQUARES, search
from .recount import count_alpha_beta
from .row import Row

_TECHNIQUES = (
    ("alpha-beta", search.ALPHA_BETA),
    ("table", search.TABLE),
    ("symmetry", search.SYMMETRY),
    ("ordering", search.ORDERING),
)
_MAX_SLOTS = 1 << 26  # 1 GB


def measure(rules: Game, budget: int) -> Iterator[Row]:
    margins = set()
    for row in _rows(rules, budget):
        if row.margin is not None:
            margins.add(row.margin)
        if len(margins) > 1:
            raise MijnlieffError(f"ablation: the margin changed to {row.margin} with {row.technique}; this is a bug")
        yield row


def _rows(rules: Game, budget: int) -> Iterator[Row]:
    census = take_census(rules)
    tree = 1 + sum(census.perft)  # minimax visits the start, and the end of every sequence of moves
    slots = min(2 * (sum(census.positions) if census.positions else tree), budget // 2, _MAX_SLOTS)
    if tree > budget:
        yield Row(rules, "minimax", "counted", tree)
    else:
        yield _search(rules, "minimax", 0, budget, 0)
    switches = 0
    for technique, switch in _TECHNIQUES:
        switches |= switch
        row = _search(rules, technique, switches, budget, slots if switches & search.TABLE else 0)
        if row.method == "cut off" and switches == search.ALPHA_BETA and rules.masks.is_sudden_death:
            margin, nodes = count_alpha_beta(rules.masks)
            row = Row(rules, technique, "counted", nodes, margin=margin)
        yield row

    searcher = rules.searcher()
    started = time.perf_counter()
    solved = StopToken().run(lambda: searcher.solve(rules.start()))
    yield Row(rules, "solver", "searched", solved.nodes, None, None, time.perf_counter() - started, solved.margin)


def _search(rules: Game, technique: str, switches: int, budget: int, slots: int) -> Row:
    masks, board = rules.masks, rules.board
    most = 1 if masks.is_sudden_death else max(1, len(masks.lines))
    state = np.zeros(search.STATE_SIZE, np.int64)
    state[search.BUDGET], state[search.SWITCHES], state[search.SLOTS] = budget, switches, slots
    state[search.IS_SUDDEN_DEATH], state[search.EVERYWHERE] = masks.is_sudden_death, board.everywhere
    state[search.SYMMETRY_COUNT] = len(board.symmetries) - 1
    for tile, allows in enumerate(masks.reach):
        state[search.REACH + tile * MAX_SQUARES :][: len(board)] = allows
    state[search.LINES_THROUGH :][: len(board)] = list(map(len, masks.lines_through))
    sets = np.zeros((len(board.symmetries), search.ROW), np.uint16)
    sets[:, : 1 << len(board)] = np.vstack(
        [lines_within(masks.lines, all_sets(len(board))), images(board.symmetries)[1:]]
    )
    table = np.full(2 * (slots + search.PROBES), 0, np.int64)  # written now, so that page faults stay out of the time

    def timed(stop: int, _: int) -> tuple[int, float]:
        state[search.STOP] = stop
        started = time.perf_counter()
        margin = search.margin_at_start(state, sets.ravel(), table, *masks.hands, masks.first_squares, most)
        return margin, time.perf_counter() - started

    margin, seconds = StopToken().run(lambda: run_kernel(timed, lambda: int(state[search.NODES])))
    nodes, stored, evicted = (int(state[counter]) for counter in (search.NODES, search.STORED, search.EVICTED))
    if nodes > budget:
        return Row(rules, technique, "cut off", budget, stored, evicted, seconds)
    return Row(rules, technique, "searched", nodes, stored, evicted, seconds, margin)
