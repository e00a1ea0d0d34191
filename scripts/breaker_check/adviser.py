"""Asks the solver what to suggest to the checker, which trusts none of it."""

import ctypes

import numba
import numpy as np

from mijnlieff import MnkRules
from mijnlieff.base.stopping import NO_LIMIT
from mijnlieff.games.mnk.search import MAX_SQUARES
from mijnlieff.games.mnk.search.breaker.lookahead import HOPELESS
from mijnlieff.games.mnk.search.breaker.needs import keep_least, undominated
from mijnlieff.games.mnk.search.breaker.pairing import find_pairing
from mijnlieff.games.mnk.search.breaker.search import defend
from mijnlieff.games.mnk.search.breaker.work import new_work
from mijnlieff.games.mnk.search.memory import AGE, BUCKETS, NODE_LIMIT, STOP, new_memory
from mijnlieff.games.mnk.search.table import BUCKET_WORDS, new_table
from mijnlieff.jit.bits import popcount, row_pointer

_NEVER_SET = ctypes.c_int64()


def new_adviser(columns, rows, k, table_mb):
    masks = MnkRules(columns, rows, k).masks
    memory, table = new_memory(masks), new_table(table_mb)
    memory[[BUCKETS, AGE, NODE_LIMIT, STOP]] = len(table) // BUCKET_WORDS, 1, NO_LIMIT, ctypes.addressof(_NEVER_SET)
    return new_work(masks), memory, table


@numba.njit
def _free_pair(work, empty):
    """A pair that costs Breaker nothing, and those of its squares that go off the board; or zeros."""
    companions = work.companions[1]
    undominated(row_pointer(work.lines, 1), empty, row_pointer(work.promise, 1), row_pointer(work.companions, 1))
    for square in range(MAX_SQUARES):
        if empty >> square & 1 and popcount(companions[square]) > 1:
            for other in range(MAX_SQUARES):
                if other != square and companions[square] >> other & companions[other] >> square & 1:
                    return 1 << square | 1 << other, 1 << square | 1 << other
    for line in work.lines[1]:
        if not line:
            break
        if popcount(line & empty) == 2:
            for square in range(MAX_SQUARES):
                if (line & empty) >> square & 1 and companions[square] == line & empty:
                    return line & empty, 1 << square
    return 0, 0


@numba.njit
def advise(adviser, usable, empty, unanswered):
    """Breaker's reply; the pairs; the usable and empty squares of the position that they leave; and Maker's moves."""
    work, memory, table = adviser
    work.replies[1][0], work.costs[1][0] = empty & -empty, 0  # which stand if there is no line, and so no search
    defend(work, memory, table, empty, ~usable, False, HOPELESS)
    blocked = reply = work.replies[1][np.argmin(work.costs[1])]
    pairs, lines, pair, threats = [np.int64(0) for _ in range(0)], row_pointer(work.lines, 1), reply, 0
    while pair:
        usable, threats = keep_least(row_pointer(work.lines, 0), lines, empty & ~pair, ~usable | blocked)
        empty &= usable & ~pair
        pair, blocked = _free_pair(work, empty)
        if pair:
            pairs.append(pair)
    if paired := find_pairing(work, lines, empty, ~unanswered) if not threats else 0:
        pairs.extend(work.pair[: popcount(paired) // 2])
        usable = empty = 0
    ranks = np.array([work.promise[1][at] * MAX_SQUARES + at for at in range(MAX_SQUARES) if empty >> at & 1])
    return reply, np.array(pairs), usable, empty, 1 << np.sort(ranks)[::-1] % MAX_SQUARES
