"""Looks for a *pairing*: disjoint pairs of squares, such that every need holds one. Answering in the pairs stops all.

Neighbours in a lane can share a pair, so the lines are put in groups, and each group is matched to two squares of its
choice by augmenting paths. Where the groups that a path can reach have too few squares, one of them is split in two.
"""

from typing import Any

from mijnlieff.jit.bits import lowest, pointer, popcount
from mijnlieff.jit.kernel import kernel

from ..memory import Words

_MOST_SPLITS = 10


@kernel(inline=True)
def _shared(lines: Words, first: int, end: int, empty: int) -> int:
    for at in range(first, end):
        empty &= lines[at]
    return empty


@kernel(inline=True)
def _augment(work: Any, group: int, free: int, spare: int) -> tuple[int, int, int]:
    """Gives a group one more square, and returns the free square that this took. Failing that, returns 0, the number
    of groups that it reached, which are in the queue, and their squares."""
    choice, pair, queue = pointer(work.choice), pointer(work.pair), pointer(work.queue)
    owner, wanted_by, taken_from = pointer(work.owner), pointer(work.wanted_by), pointer(work.taken_from)
    queue[0], queued, head, tail, seen = group, 1 << group, 0, 1, pair[group]
    while head < tail:
        taker = queue[head]
        head += 1
        if choice[taker] & free:
            gained = square = lowest(choice[taker] & free & spare or choice[taker] & free)
            while True:
                owner[square] = taker
                pair[taker] |= 1 << square
                if taker == group:
                    return 1 << gained, 0, 0
                square = taken_from[taker]
                pair[taker] ^= 1 << square
                taker = wanted_by[square]
        rest = choice[taker] & ~seen
        while rest:
            square = lowest(rest)
            holder = owner[square]
            wanted_by[square], taken_from[holder], queue[tail] = taker, square, holder
            tail += not queued >> holder & 1
            queued |= 1 << holder
            seen |= pair[holder]
            rest &= ~seen
    return 0, tail, seen


@kernel(inline=True)
def _best_split(work: Any, lines: Words, empty: int, reached: int, seen: int) -> tuple[int, int]:
    """The group, and the line to split it at, that bring in most squares; line 0 if none brings more than two."""
    first, end = pointer(work.first), pointer(work.end)
    best, best_group, best_line = 2, 0, 0
    for index in range(reached):
        group = pointer(work.queue)[index]
        for line in range(first[group] + 1, end[group]):
            squares = _shared(lines, first[group], line, empty) | _shared(lines, line, end[group], empty)
            if popcount(squares & ~seen) > best:
                best, best_group, best_line = popcount(squares & ~seen), group, line
    return best_group, best_line


@kernel(inline=True)
def find_pairing(work: Any, lines: Words, empty: int, spare: int) -> int:
    """The squares of a pairing, `spare` ones by preference; or 0. Every need has two squares or more."""
    first, end, choice, pair = pointer(work.first), pointer(work.end), pointer(work.choice), pointer(work.pair)
    groups = at = 0
    while lines[at]:
        first[groups], choice[groups], pair[groups] = at, empty, 0
        while popcount(choice[groups] & lines[at]) > 1:
            choice[groups] &= lines[at]
            at += 1
        end[groups] = at
        groups += 1
    free, group, most_groups = empty, 0, min(groups + _MOST_SPLITS, popcount(empty) // 2)
    while group < groups <= most_groups:
        if popcount(pair[group]) == 2:
            group += 1
            continue
        taken, reached, seen = _augment(work, group, free, spare)
        free ^= taken
        if not taken:
            whole, line = _best_split(work, lines, empty, reached, seen)
            if not line:
                return 0
            first[groups], end[groups], pair[groups], end[whole] = line, end[whole], 0, line
            for half in (whole, groups):
                choice[half] = _shared(lines, first[half], end[half], empty)
            groups += 1
    return empty ^ free if group == groups else 0
