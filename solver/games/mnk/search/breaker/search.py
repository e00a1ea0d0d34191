"""Breaker's search. It follows the reply that looks cheapest to prove, until that looks much costlier than another."""

from typing import Any

from numba import boolean, int64, types

from mijnlieff.jit.bits import is_set, lowest, pointer, popcount, prefetch, row_pointer, without_lowest
from mijnlieff.jit.kernel import kernel

from ..memory import NODE_LIMIT, NODES, STOP, WORDS, Words
from ..ordering import best_move
from ..table import BREAKER_COST, BREAKER_ZONE, SYMMETRY_PLIES, bucket_of, least_image, look_up, store
from .cost import E_FOLD, LOST, list_replies
from .lookahead import look_ahead
from .pairing import find_pairing
from .reductions import keep_minimal, simplify, undominated
from .scratch import SCRATCH

Outcome = tuple[int, int]  # A proof gives (its zone, 0). A failure gives (0, a cost that is over the limit).

# These are all costs.
_PATIENCE = E_FOLD  # The search turns to the next best reply once this one costs so much more.
_STEP = 2 * E_FOLD // 3  # A position costs this much more than its costliest move.
_CLOSE = E_FOLD // 2  # A reply so near the cheapest is worth a look in the table, and for a pairing.
_LOOK_AHEAD_FROM = 6 * E_FOLD  # Below this, looking ahead takes longer than it saves.


@kernel(inline=True)
def _two_cheapest(costs: Words, count: int) -> tuple[int, int]:
    """Return the index of the lowest cost, and the value of the second lowest."""
    best = 0
    second = LOST
    for index in range(1, count):
        second = min(second, max(costs[index], costs[best]))
        best = index if costs[index] < costs[best] else best
    return best, second


@kernel(inline=True)
def _with_dominators(dominators: Words, moves: int, dominated: int, zone: int) -> int:
    """Return `zone`, the squares that a proof relies on, plus one of `moves` that dominates each `dominated` move.

    Skipping a dominated move is sound only while the square that dominates it is empty.
    """
    while dominated:
        better = dominators[lowest(dominated)] & moves
        dominated = without_lowest(dominated)
        zone |= better & zone or better & -better
    return zone


@kernel(types.UniTuple(int64, 2)(SCRATCH, WORDS, WORDS, int64, int64, int64, boolean, int64, int64))
def defend_at(
    scratch: Any, memory: Words, table: Words, depth: int, empty: int, blocked: int, attacking: bool, cost: int,
    limit: int,
) -> Outcome:  # fmt: skip
    """Try to prove that the defender can block all of `scratch.lines[depth - 1]`.

    Return (the empty squares that the proof relies on, 0), or (0, its cost) once that passes `limit`. A cost is the
    estimated logarithm of a proof's nodes, and `cost` is the estimate so far. `blocked` holds the squares that the
    defender has taken since those lines were listed, and `attacking` says whether the attacker is to move. If not,
    a proof's reply is the first in row `depth` of `scratch.replies` whose cost is 0.
    """
    deeper = depth + 1
    then = not attacking  # A literal here would make numba compile the function again.
    if not attacking:
        squares, threats = keep_minimal(scratch, depth - 1, depth, empty, blocked)
        if not squares or popcount(threats) > 1:
            return 0, LOST if squares else 0
        empty &= squares
        count = list_replies(scratch, depth, squares, empty, threats)
        replies = row_pointer(scratch.replies, depth)
        costs = row_pointer(scratch.costs, depth)
        best, second = _two_cheapest(costs, count)
        cheapest = costs[best]
        for index in range(count):  # A pairing or the table may settle one of the other replies, with no search.
            reply = replies[index]
            if index != best and costs[index] < cheapest + _CLOSE:
                left = empty ^ reply
                zone, cost = defend_at(scratch, memory, table, deeper, left, reply, then, costs[index], int64(0))
                costs[index] = cost
                if not cost:
                    return zone | reply, 0
        if cheapest > _LOOK_AHEAD_FROM and second < cheapest + _PATIENCE:
            for index in range(count):
                if costs[index] < cheapest + _PATIENCE:
                    costs[index] = max(1, look_ahead(scratch, deeper, empty ^ replies[index], replies[index]))
        while True:
            best, second = _two_cheapest(costs, count)
            reply = replies[best]
            patience = min(limit, second + _PATIENCE)
            zone, cost = defend_at(scratch, memory, table, deeper, empty ^ reply, reply, then, costs[best], patience)
            costs[best] = cost
            if not cost:
                return zone | reply, 0
            if min(cost, second) > limit or memory[NODES] > memory[NODE_LIMIT] or is_set(memory[STOP]):
                return 0, min(cost, second)

    memory[NODES] += 1
    is_lost, squares, paired = simplify(scratch, depth, empty, blocked)
    if is_lost or not squares:
        return (0, LOST) if is_lost else (paired, 0)
    empty &= squares & ~paired
    is_mirrored = depth <= SYMMETRY_PLIES
    own_key, other_key = least_image(memory, squares, empty) if is_mirrored else (squares, empty)
    bucket, key = bucket_of(memory, own_key, other_key, BREAKER_ZONE)
    prefetch(table, bucket)
    # A zone that avoids the attacker's untried alternatives to the last move answers those too.
    preferred = ~pointer(scratch.unanswered)[max(0, depth - 2)]
    zone = find_pairing(scratch, depth, empty, preferred) or look_up(table, bucket, key, 0)
    if zone:  # A mirror image's zone doesn't fit this position, but the set of all empty squares is always a zone.
        return paired | (empty if is_mirrored else zone & empty), 0
    cost_key = key[0], key[1], key[2] ^ BREAKER_ZONE ^ BREAKER_COST
    cost = max(cost, look_up(table, bucket, cost_key, 0))
    if cost > limit:
        return 0, cost

    moves = undominated(scratch, depth, empty)
    unanswered = empty
    while moves & unanswered:
        pointer(scratch.unanswered)[depth] = moves & unanswered
        move = best_move(row_pointer(scratch.priorities, depth), moves & unanswered)
        used, cost = defend_at(scratch, memory, table, deeper, empty ^ move, int64(0), then, int64(0), limit - _STEP)
        if cost:
            store(table, bucket, cost_key, cost + _STEP)
            return 0, cost + _STEP
        zone |= used
        unanswered &= used  # A defence also answers every move outside its zone.
    zone = _with_dominators(row_pointer(scratch.dominators, depth), moves, unanswered, zone)
    store(table, bucket, key, -1 if is_mirrored else zone)
    return paired | zone, 0


@kernel(types.UniTuple(int64, 2)(SCRATCH, int64[::1], int64[::1], int64, int64, boolean, int64))
def defend(scratch: Any, memory: Words, table: Words, empty: int, blocked: int, attacking: bool, limit: int) -> Outcome:
    """Try to prove that the defender can block every line, giving up once the proof's estimated cost passes `limit`.

    Return (the empty squares that the proof relies on, 0), or else (0, that cost). The attacker holds all squares but
    `empty` and `blocked`, and has no line yet.
    """
    return defend_at(scratch, pointer(memory), pointer(table), int64(1), empty, blocked, attacking, int64(0), limit)
