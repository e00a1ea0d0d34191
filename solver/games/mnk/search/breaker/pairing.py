"""Look for a *pairing*: disjoint pairs of empty squares, with a pair on every line. Answering in the pairs stops all.

Lines that overlap along one axis can share a pair, so the lines are put in groups. Each group is matched to two of its
shared squares by augmenting paths. If the groups that a path can reach have too few squares, one is split in two.
"""

from typing import Any

from mijnlieff.jit.bits import lowest, pointer, popcount, row_pointer
from mijnlieff.jit.kernel import kernel

from ..memory import Words

_MOST_SPLITS = 10


@kernel(inline=True)
def _shared(lines: Words, first: int, end: int, empty: int) -> int:
    """Return the empty squares that lie on every one of `lines[first:end]`."""
    for at in range(first, end):
        empty &= lines[at]
    return empty


@kernel(inline=True)
def _augment(scratch: Any, group: int, free: int, preferred: int) -> tuple[int, int, int]:
    """Match one more square to a group of lines, by an augmenting path. Return (the free square used, as a set, 0, 0).

    If there is no path, return (0, the number of groups reached, their squares), and leave them in `scratch.queue`.
    """
    choices = pointer(scratch.choices)
    pair = pointer(scratch.pair)
    owner = pointer(scratch.owner)
    wanted_by = pointer(scratch.wanted_by)
    taken_from = pointer(scratch.taken_from)
    queue = pointer(scratch.queue)
    queue[0] = group
    queued = 1 << group
    head, tail = 0, 1
    seen = pair[group]
    while head < tail:
        taker = queue[head]
        head += 1
        if choices[taker] & free:
            gained = square = lowest(choices[taker] & free & preferred or choices[taker] & free)
            while True:
                owner[square] = taker
                pair[taker] |= 1 << square
                if taker == group:
                    return 1 << gained, 0, 0
                square = taken_from[taker]
                pair[taker] ^= 1 << square
                taker = wanted_by[square]
        rest = choices[taker] & ~seen
        while rest:
            square = lowest(rest)
            holder = owner[square]
            wanted_by[square] = taker
            taken_from[holder] = square
            queue[tail] = holder
            tail += not queued >> holder & 1
            queued |= 1 << holder
            seen |= pair[holder]
            rest &= ~seen
    return 0, tail, seen


@kernel(inline=True)
def _best_split(scratch: Any, lines: Words, empty: int, reached: int, seen: int) -> tuple[int, int]:
    """Return the (group of lines, line to cut it at) that adds most squares to `seen`, or (0, 0) if none adds three."""
    first, end = pointer(scratch.first), pointer(scratch.end)
    most_gained = 2
    best = 0, 0
    for index in range(reached):
        group = pointer(scratch.queue)[index]
        for line in range(first[group] + 1, end[group]):
            squares = _shared(lines, first[group], line, empty) | _shared(lines, line, end[group], empty)
            if popcount(squares & ~seen) > most_gained:
                most_gained = popcount(squares & ~seen)
                best = group, line
    return best


@kernel(inline=True)
def find_pairing(scratch: Any, depth: int, empty: int, preferred: int) -> int:
    """Find disjoint pairs of empty squares, with a pair on each of `scratch.lines[depth]`. Return their squares, or 0.

    Every line must have two empty squares or more. Squares in `preferred` are tried first.
    """
    lines = row_pointer(scratch.lines, depth)
    first, end = pointer(scratch.first), pointer(scratch.end)
    choices = pointer(scratch.choices)
    pair = pointer(scratch.pair)
    groups = at = 0
    while lines[at]:
        first[groups] = at
        choices[groups] = empty
        pair[groups] = 0
        while popcount(choices[groups] & lines[at]) > 1:
            choices[groups] &= lines[at]
            at += 1
        end[groups] = at
        groups += 1
    most_groups = min(groups + _MOST_SPLITS, popcount(empty) // 2)
    free = empty
    group = 0
    while group < groups <= most_groups:
        if popcount(pair[group]) == 2:
            group += 1
            continue
        taken, reached, seen = _augment(scratch, group, free, preferred)
        free ^= taken
        if not taken:
            whole, line = _best_split(scratch, lines, empty, reached, seen)
            if not line:
                return 0
            first[groups], end[groups] = line, end[whole]
            pair[groups] = 0
            end[whole] = line
            for half in (whole, groups):
                choices[half] = _shared(lines, first[half], end[half], empty)
            groups += 1
    return empty ^ free if group == groups else 0
