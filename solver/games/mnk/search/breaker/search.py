"""Breaker's search. It follows the reply that looks cheapest to prove, until that looks much dearer than another."""

from typing import Any

from numba import boolean, int64, types

from mijnlieff.jit.bits import is_set, lowest, pointer, popcount, prefetch, row_pointer, without_lowest
from mijnlieff.jit.kernel import kernel

from ..memory import NODE_LIMIT, NODES, STOP, WORDS, Words
from ..ordering import most_promising
from ..table import BREAKER_COST, BREAKER_ZONE, bucket_of, least_image, look_up, store
from .cost import E_FOLD, LOST, list_replies
from .lookahead import look_ahead
from .needs import keep_least, simplify, undominated
from .pairing import find_pairing
from .work import WORK

Outcome = tuple[int, int]  # a zone and 0, for a proof; or else 0 and a cost, which is over the limit

# These are costs.
_PATIENCE = E_FOLD  # how much dearer than the next best a reply may come to look
_STEP = 2 * E_FOLD // 3  # how much dearer a position is than its dearest move
_CLOSE = E_FOLD // 2  # a reply that is so near the cheapest is worth a glance
_LOOK_AHEAD_FROM = 6 * E_FOLD  # below this, it takes longer than it saves

_SYMMETRY_DEPTH = 6  # later, mirror images meet too seldom to pay for turning the board


@kernel(inline=True)
def _two_cheapest(costs: Words, count: int) -> tuple[int, int]:
    """Which is the cheapest, and the cost of the next."""
    best, second = 0, LOST
    for index in range(1, count):
        second = min(second, max(costs[index], costs[best]))
        best = index if costs[index] < costs[best] else best
    return best, second


@kernel(inline=True)
def _dominators(companions: Words, moves: int, dominated: int, zone: int) -> int:
    """Adds to the zone a companion of each of these moves, since it dominates the move only while it is empty."""
    while dominated:
        better, dominated = companions[lowest(dominated)] & moves, without_lowest(dominated)
        zone |= better & zone or better & -better
    return zone


@kernel(types.UniTuple(int64, 2)(WORK, WORDS, WORDS, int64, int64, int64, boolean, int64, int64))
def _defend(
    work: Any, memory: Words, table: Words, depth: int, empty: int, blocked: int, attacking: bool, cost: int, limit: int
) -> Outcome:
    """Of the lines one depth up that aren't `blocked`. `attacking` says who moves, and `cost` is a guess."""
    source, lines = row_pointer(work.lines, depth - 1), row_pointer(work.lines, depth)
    deeper, then = depth + 1, not attacking
    if not attacking:
        squares, threats = keep_least(source, lines, empty, blocked)
        if not squares or popcount(threats) > 1:
            return 0, LOST if squares else 0
        empty &= squares
        count = list_replies(work, depth, squares, empty, threats)
        replies, costs = row_pointer(work.replies, depth), row_pointer(work.costs, depth)
        best, second = _two_cheapest(costs, count)
        cheapest = costs[best]
        for index in range(count):  # a pairing or the table may settle one of the others, with no search
            reply, cost = replies[index], costs[index]
            if index != best and cost < cheapest + _CLOSE:
                zone, costs[index] = _defend(work, memory, table, deeper, empty ^ reply, reply, then, cost, int64(0))
                if not costs[index]:
                    return zone | reply, 0
        if cheapest > _LOOK_AHEAD_FROM and second < cheapest + _PATIENCE:
            for index in range(count):
                if costs[index] < cheapest + _PATIENCE:
                    costs[index] = max(1, look_ahead(work, deeper, empty ^ replies[index], replies[index]))
        while True:
            best, second = _two_cheapest(costs, count)
            reply, patience = replies[best], min(limit, second + _PATIENCE)
            zone, costs[best] = _defend(work, memory, table, deeper, empty ^ reply, reply, then, costs[best], patience)
            if not costs[best]:
                return zone | reply, 0
            if min(costs[best], second) > limit or memory[NODES] > memory[NODE_LIMIT] or is_set(memory[STOP]):
                return 0, min(costs[best], second)

    memory[NODES] += 1
    is_lost, squares, aside = simplify(source, lines, empty, blocked)
    if is_lost or not squares:
        return (0, LOST) if is_lost else (aside, 0)
    empty &= squares & ~aside
    is_turned = depth <= _SYMMETRY_DEPTH
    own_key, other_key = least_image(memory, squares, empty) if is_turned else (squares, empty)
    bucket, key = bucket_of(memory, own_key, other_key, BREAKER_ZONE)
    prefetch(table, bucket)
    spare = ~pointer(work.unanswered)[max(0, depth - 2)]  # so that the zone may answer the other moves too
    zone = find_pairing(work, lines, empty, spare) or look_up(table, bucket, key, 0)
    if zone:  # a mirror image's zone is of no use, but all the empty squares are one
        return aside | (empty if is_turned else zone & empty), 0
    cost_key = key[0], key[1], key[2] ^ BREAKER_ZONE ^ BREAKER_COST
    cost = max(cost, look_up(table, bucket, cost_key, 0))
    if cost > limit:
        return 0, cost

    promise, companions = row_pointer(work.promise, depth), row_pointer(work.companions, depth)
    moves, unanswered = undominated(lines, empty, promise, companions), empty
    while moves & unanswered:
        pointer(work.unanswered)[depth], move = moves & unanswered, most_promising(promise, moves & unanswered)
        needed, cost = _defend(work, memory, table, deeper, empty ^ move, int64(0), then, int64(0), limit - _STEP)
        if cost:
            store(table, bucket, cost_key, cost + _STEP)
            return 0, cost + _STEP
        zone, unanswered = zone | needed, unanswered & needed  # a defence answers every move outside its zone too
    zone = _dominators(companions, moves, unanswered, zone)
    store(table, bucket, key, -1 if is_turned else zone)
    return aside | zone, 0


@kernel(types.UniTuple(int64, 2)(WORK, int64[::1], int64[::1], int64, int64, boolean, int64))
def defend(work: Any, memory: Words, table: Words, empty: int, blocked: int, attacking: bool, limit: int) -> Outcome:
    """The attacker, who has no line yet, holds the other squares."""
    return _defend(work, pointer(memory), pointer(table), int64(1), empty, blocked, attacking, int64(0), limit)
