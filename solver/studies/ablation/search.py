"""Negamax as a textbook gives it, for both games, with a switch for each technique.

A sudden-death game is played here as a game with one tile that never runs out and allows every square. A node is any
position that the search visits, finished games included.
"""

import time
from typing import NamedTuple

import numpy as np
from numba import int64, types
from numpy.typing import NDArray

from mijnlieff.base.stopping import StopToken, run_kernel
from mijnlieff.core.masks import KINDS, MAX_OF_A_KIND, Masks
from mijnlieff.jit.bits import is_set, lowest, pointer, popcount, shift_down
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.sets import all_sets, images, lines_within

from . import MAX_SQUARES

Words = NDArray[np.int64]
Shorts = NDArray[np.uint16]

ALPHA_BETA, TABLE, SYMMETRY, ORDERING = 1, 2, 4, 8
TECHNIQUES = {"minimax": 0, "alpha-beta": ALPHA_BETA, "table": TABLE, "symmetry": SYMMETRY, "ordering": ORDERING}
UNBOUNDED = 63  # This is beyond any margin.

# `state` holds counters and settings, then `reach[tile][square]`, then a list of moves for each number of tiles placed.
NODES, BUDGET, STOP, STORED, EVICTED, SWITCHES, IS_SUDDEN_DEATH, EVERYWHERE, SYMMETRY_COUNT, SLOTS = range(10)
REACH = SLOTS + 1
LINES_THROUGH = REACH + KINDS * MAX_SQUARES
_MOVES = LINES_THROUGH + MAX_SQUARES
_STATE_SIZE = _MOVES + MAX_SQUARES * KINDS * MAX_SQUARES

# `sets` has rows indexed by a set of squares: the lines within it, then its image under each symmetry.
ROW = 1 << MAX_SQUARES

# A slot of `table` is two words: the key, and then the number of empty squares and the two bounds in a byte each.
_BUCKET = 8  # A key may take any of this many neighbouring slots.
_MIX = int(2**0.5 % 1 * 2**63) | 1


@kernel(inline=True)
def _key(state: Words, sets: Shorts, own: int, other: int, allowed: int) -> int:
    key = (own * ROW + other) * ROW + allowed
    if state[SWITCHES] & SYMMETRY:
        for row in range(ROW, ROW * (1 + state[SYMMETRY_COUNT]), ROW):
            key = min(key, (int64(sets[row + own]) * ROW + sets[row + other]) * ROW + sets[row + allowed])
    return key


@kernel(inline=True)
def _find_slot(state: Words, table: Words, key: int) -> int:
    """Return the key's slot in the table, or else a free one, or else the one to evict: that with fewest empties."""
    mixed = key * _MIX
    start = cheapest = 2 * (shift_down((mixed ^ shift_down(mixed, 32)) * _MIX, 32) * state[SLOTS] >> 32)
    for slot in range(start, start + 2 * _BUCKET, 2):
        if table[slot] == key or table[slot] == 0:
            return slot
        if table[slot + 1] < table[cheapest + 1]:
            cheapest = slot
    return cheapest


@kernel(inline=True)
def _worth(state: Words, sets: Shorts, own: int, other: int, square: int) -> int:
    """Return a weighted count of the lines that a square makes, blocks and lies on."""
    made = int64(sets[own | 1 << square]) - int64(sets[own])
    blocked = int64(sets[other | 1 << square]) - int64(sets[other])
    return 12 * made + 11 * blocked + (1 if state[IS_SUDDEN_DEATH] else 5) * state[LINES_THROUGH + square]


@kernel(inline=True)
def _priority(state: Words, sets: Shorts, own: int, other: int, hand: int, tile: int, square: int) -> int:
    """Guess how good a move is. The weights come from a random search for the fewest nodes on boards of 12 squares."""
    priority = _worth(state, sets, own, other, square)
    if state[IS_SUDDEN_DEATH]:
        return priority
    replies = state[REACH + tile * MAX_SQUARES + square] & ~(own | other | 1 << square)
    priority += 26 * (hand >> 2 * tile & MAX_OF_A_KIND)  # Keep a choice of tiles.
    priority += 18 * (tile == 0)  # Spend the first kind early.
    priority += -10 * popcount(replies) if replies else 113
    best_reply = 0
    while replies:
        best_reply = max(best_reply, _worth(state, sets, other, own | 1 << square, lowest(replies)))
        replies &= replies - 1
    return priority - 7 * best_reply // 4


@kernel(inline=True)
def _list_moves(state: Words, sets: Shorts, start: int, own: int, other: int, hand: int, allowed: int) -> int:
    """List the moves from a1 on or, with ordering, the most promising first. Return where the list ends."""
    end = start
    while allowed:
        square = lowest(allowed)
        allowed &= allowed - 1
        for tile in range(KINDS):
            if not hand >> 2 * tile & MAX_OF_A_KIND:
                continue
            move = square * KINDS + tile
            at = end
            if state[SWITCHES] & ORDERING:
                move -= _priority(state, sets, own, other, hand, tile, square) << 8
                while at > start and state[at - 1] > move:
                    state[at] = state[at - 1]
                    at -= 1
            state[at] = move
            end += 1
    return end


@kernel(int64(types.CPointer(int64), types.CPointer(types.uint16), types.CPointer(int64), *[int64] * 7))
def _value(
    state: Words, sets: Shorts, table: Words, own: int, other: int, hand: int, other_hand: int, allowed: int,
    alpha: int, beta: int,
) -> int:  # fmt: skip
    """Return the mover's margin, or a bound if it is outside `alpha` to `beta`. Past the node budget it is invalid."""
    empty = state[EVERYWHERE] & ~(own | other)
    if state[IS_SUDDEN_DEATH] and sets[other]:
        state[NODES] += 1
        return -1
    if not hand or not empty:
        state[NODES] += 1
        return int64(sets[own]) - int64(sets[other])
    if not allowed:  # The player passes, which is no node of its own.
        return -_value(state, sets, table, other, own, other_hand, hand, empty, -beta, -alpha)
    state[NODES] += 1

    key = 0
    lower, upper = -UNBOUNDED, UNBOUNDED
    if state[SWITCHES] & TABLE:
        key = _key(state, sets, own, other, allowed) << 16 | hand << 8 | other_hand
        slot = _find_slot(state, table, key)
        if table[slot] == key:
            lower, upper = (table[slot + 1] >> 8 & 255) - UNBOUNDED, (table[slot + 1] & 255) - UNBOUNDED
            if lower >= beta or lower == upper:
                return lower
            if upper <= alpha:
                return upper
            alpha, beta = max(alpha, lower), min(beta, upper)

    best = -UNBOUNDED
    start = _MOVES + popcount(own | other) * KINDS * MAX_SQUARES
    for at in range(start, _list_moves(state, sets, start, own, other, hand, allowed)):
        square, tile = divmod(state[at] & 255, KINDS)
        rest = hand if state[IS_SUDDEN_DEATH] else hand - (1 << 2 * tile)
        replies = state[REACH + tile * MAX_SQUARES + square] & empty & ~(1 << square)
        held = own | 1 << square
        floor = max(alpha, best)
        best = max(best, -_value(state, sets, table, other, held, other_hand, rest, replies, -beta, -floor))
        if state[NODES] > state[BUDGET] or is_set(state[STOP]):
            return 0
        if best >= beta and state[SWITCHES] & ALPHA_BETA:
            break

    if state[SWITCHES] & TABLE:
        slot = _find_slot(state, table, key)
        if table[slot] != key:
            state[EVICTED if table[slot] else STORED] += 1
        lower = best if best > alpha else lower
        upper = best if best < beta else upper
        table[slot] = key
        table[slot + 1] = popcount(empty) << 16 | (lower + UNBOUNDED) << 8 | (upper + UNBOUNDED)
    return best


@kernel(int64(int64[::1], types.uint16[::1], int64[::1], int64, int64, int64, int64))
def margin_at_start(
    state: Words, sets: Shorts, table: Words, hand: int, other_hand: int, allowed: int, most: int
) -> int:
    """Solve the game from the empty board, and return the first player's margin, which must be within ±`most`."""
    nobody = int64(0)
    return _value(pointer(state), pointer(sets), pointer(table), nobody, nobody, hand, other_hand, allowed, -most, most)


class Measurement(NamedTuple):
    nodes: int  # This is over the budget if the search was cut off.
    stored: int
    evicted: int
    seconds: float
    margin: int  # This is meaningless if the search was cut off.


def measure(masks: Masks, switches: int, budget: int, slots: int) -> Measurement:
    """Search a game from its start, with these techniques switched on and a table of so many slots."""
    board = masks.board
    state = np.zeros(_STATE_SIZE, np.int64)
    state[BUDGET] = budget
    state[SWITCHES] = switches
    state[SLOTS] = slots
    state[IS_SUDDEN_DEATH] = masks.is_sudden_death
    state[EVERYWHERE] = board.everywhere
    state[SYMMETRY_COUNT] = len(board.symmetries) - 1
    for tile, reach in enumerate(masks.reach):
        state[REACH + tile * MAX_SQUARES :][: len(board)] = reach
    state[LINES_THROUGH:][: len(board)] = list(map(len, masks.lines_through))
    sets = np.zeros((len(board.symmetries), ROW), np.uint16)
    sets[0, : 1 << len(board)] = lines_within(masks.lines, all_sets(len(board)))
    sets[1:, : 1 << len(board)] = images(board.symmetries)[1:]
    table = np.full(2 * (slots + _BUCKET), 0, np.int64)  # Unlike `zeros`, this keeps page faults out of the timing.
    most = 1 if masks.is_sudden_death else max(1, len(masks.lines))

    def timed(stop: int, _: int) -> Measurement:
        state[STOP] = stop
        started = time.perf_counter()
        margin = margin_at_start(state, sets.ravel(), table, *masks.hands, masks.first_squares, most)
        seconds = time.perf_counter() - started
        return Measurement(int(state[NODES]), int(state[STORED]), int(state[EVICTED]), seconds, margin)

    return StopToken().run(lambda: run_kernel(timed, lambda: int(state[NODES])))
