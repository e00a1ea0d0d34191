"""Ask the solver for suggestions to give to the checker, which trusts none of them."""

import ctypes

import numba
import numpy as np

from mijnlieff import MnkRules
from mijnlieff.base.stopping import NO_LIMIT
from mijnlieff.games.mnk.search import MAX_SQUARES
from mijnlieff.games.mnk.search.breaker.lookahead import HOPELESS
from mijnlieff.games.mnk.search.breaker.pairing import find_pairing
from mijnlieff.games.mnk.search.breaker.reductions import keep_minimal, undominated
from mijnlieff.games.mnk.search.breaker.scratch import new_scratch
from mijnlieff.games.mnk.search.breaker.search import defend
from mijnlieff.games.mnk.search.memory import NODE_LIMIT, STOP, new_memory
from mijnlieff.games.mnk.search.ordering import best_move
from mijnlieff.games.mnk.search.table import BUCKET_WORDS, new_table
from mijnlieff.jit.bits import popcount, row_pointer

_NEVER_SET = ctypes.c_int64()


def new_adviser(columns, rows, k, table_mb):
    """Return the three arguments that Breaker's search starts with."""
    masks = MnkRules(columns, rows, k).masks
    table = new_table(table_mb)
    memory = new_memory(masks, len(table) // BUCKET_WORDS)
    memory[NODE_LIMIT] = NO_LIMIT
    memory[STOP] = ctypes.addressof(_NEVER_SET)
    return new_scratch(masks), memory, table


@numba.njit
def _free_pair(scratch, empty):
    """Return a pair that costs Breaker nothing, and those of its squares that count as blocked; or 0 and 0."""
    undominated(scratch, 1, empty)
    dominators = scratch.dominators[1]
    for square in range(MAX_SQUARES):
        if empty >> square & 1 and popcount(dominators[square]) > 1:
            for other in range(MAX_SQUARES):
                if other != square and dominators[square] >> other & dominators[other] >> square & 1:
                    return 1 << square | 1 << other, 1 << square | 1 << other
    for line in scratch.lines[1]:
        if not line:
            break
        if popcount(line & empty) == 2:
            for square in range(MAX_SQUARES):
                if (line & empty) >> square & 1 and dominators[square] == line & empty:
                    return line & empty, 1 << square
    return 0, 0


@numba.njit
def advise(adviser, usable, empty, unanswered):
    """Return Breaker's reply, some pairs, the usable and empty squares that they leave, and Maker's moves there."""
    scratch, memory, table = adviser
    scratch.replies[1][0] = empty & -empty  # This reply stands if no line is live, and so there is no search.
    scratch.costs[1][0] = 0
    defend(scratch, memory, table, empty, ~usable, False, HOPELESS)
    pair = blocked = reply = scratch.replies[1][np.argmin(scratch.costs[1])]
    pairs = [np.int64(0) for _ in range(0)]  # This is how numba spells an empty list of integers.
    threats = 0
    while pair:
        usable, threats = keep_minimal(scratch, 0, 1, empty & ~pair, ~usable | blocked)
        empty &= usable & ~pair
        pair, blocked = _free_pair(scratch, empty)
        if pair:
            pairs.append(pair)
    paired = 0 if threats else find_pairing(scratch, 1, empty, ~unanswered)
    if paired:
        pairs.extend(scratch.pair[: popcount(paired) // 2])
        usable = empty = 0
    moves = np.empty(popcount(empty), np.int64)
    rest = empty
    for rank in range(len(moves)):
        moves[rank] = best_move(row_pointer(scratch.priorities, 1), rest)
        rest ^= moves[rank]
    return reply, np.array(pairs), usable, empty, moves
