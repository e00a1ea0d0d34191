"""Reduce a Maker–Breaker position to a smaller one with the same winner, and rank its squares."""

from typing import Any

from mijnlieff.jit.bits import choose, lowest, popcount, row_pointer, without_lowest
from mijnlieff.jit.kernel import kernel

from ..memory import THREAT_WEIGHT, Words
from ..ordering import drop_dominated

_WEIGHTS = (0, THREAT_WEIGHT, 81, 54, 36, 24)  # A line adds this to its squares' priority, by how many it misses.


@kernel(inline=True)
def keep_minimal(scratch: Any, from_depth: int, depth: int, empty: int, blocked: int) -> tuple[int, int]:
    """Copy the unblocked lines from row `from_depth` of `scratch.lines` to row `depth`, dropping redundant ones.

    A line is redundant if its empty squares include all of its neighbour's in the list: blocking that blocks it too.
    Return the squares of the lines kept, and the squares that would complete one.
    """
    source = row_pointer(scratch.lines, from_depth)
    lines = row_pointer(scratch.lines, depth)
    at = kept = squares = threats = 0
    while source[at]:
        line = source[at]
        at += 1
        if line & blocked or (kept and not lines[kept - 1] & empty & ~line):
            continue
        while kept and not line & empty & ~lines[kept - 1]:
            kept -= 1
        lines[kept] = line
        kept += 1
    lines[kept] = 0
    for at in range(kept):
        squares |= lines[at]
        threats |= choose(popcount(lines[at] & empty) == 1, lines[at] & empty, 0)
    return squares, threats


@kernel(inline=True)
def _free_pairs(lines: Words, empty: int, crossings: int, partners: Words | None) -> int:
    """Return the squares of pairs that lie on exactly the same lines. Pairing them blocks those and affects no others.

    `crossings` are the squares whose lines aren't consecutive in `lines`. They are left out. `partners` is as in
    `simplify`.
    """
    pairs = at = before = 0
    while lines[at]:
        shared = lines[at] & empty & ~(before | crossings)
        pair = 0
        last = at
        while popcount(shared) > 1:
            last += 1
            if popcount(shared & ~lines[last]) > 1:
                pair = shared & ~lines[last]
                at = last - 1
            shared &= lines[last]
        pair ^= without_lowest(without_lowest(pair))  # This keeps its lowest two squares.
        pairs |= pair
        if partners is not None and pair:
            partners[lowest(pair)] = pair
        before = lines[at]
        at += 1
    return pairs


@kernel(inline=True)
def simplify(
    scratch: Any, depth: int, empty: int, blocked: int, partners: Words | None = None
) -> tuple[bool, int, int]:
    """Copy `scratch.lines[depth - 1]` to row `depth`, less the lines that a pair of squares can block at no cost.

    The attacker is to move. Return whether the attacker wins at once or by a double threat, the squares of the lines
    that remain, and the paired squares. If there are `partners`, store each pair there, at its lower square.
    """
    lines = row_pointer(scratch.lines, depth)
    from_depth = depth - 1
    paired = 0
    while True:
        squares, threats = keep_minimal(scratch, from_depth, depth, empty, blocked)
        at = before = once = twice = crossings = forcing = 0
        while lines[at]:
            missing = lines[at] & empty
            at += 1
            crossings |= once & missing & ~before
            twice |= once & missing
            once |= missing
            threats |= choose(popcount(missing) == 2, forcing & missing, 0) | (missing == 0)
            forcing |= choose(popcount(missing) == 2, missing, 0)
            before = missing
        if threats:
            return True, squares, paired
        pairs = blocked = _free_pairs(lines, empty, crossings, partners)
        if not pairs:
            # Pair off each line that misses two squares, one of them on no other line. The attacker gets the other one.
            blocked = forcing & ~twice
            if not blocked:
                return False, squares, paired
            at = 0
            while lines[at]:
                pairs |= choose(lines[at] & blocked != 0, lines[at] & empty, 0)
                if partners is not None and lines[at] & blocked:
                    partners[lowest(lines[at] & empty)] = lines[at] & empty
                at += 1
        from_depth = depth
        empty &= ~pairs
        paired |= pairs


@kernel(inline=True)
def undominated(scratch: Any, depth: int, empty: int) -> int:
    """Return the empty squares, less any whose lines all pass through another one that is kept (its *dominator*).

    Also store each square's move-ordering priority and its dominators in row `depth` of `scratch`.
    """
    lines = row_pointer(scratch.lines, depth)
    priorities = row_pointer(scratch.priorities, depth)
    dominators = row_pointer(scratch.dominators, depth)
    rest = empty
    while rest:
        priorities[lowest(rest)] = 0
        dominators[lowest(rest)] = -1
        rest = without_lowest(rest)
    at = 0
    while lines[at]:
        rest = missing = lines[at] & empty
        at += 1
        weight = _WEIGHTS[min(popcount(missing), len(_WEIGHTS) - 1)]
        while rest:
            priorities[lowest(rest)] += weight
            dominators[lowest(rest)] &= missing
            rest = without_lowest(rest)
    return int(drop_dominated(dominators, empty))
