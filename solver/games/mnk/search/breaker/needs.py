"""Makes a position smaller, and ranks its squares. `lines` is a list of the attacker's live lines."""

from mijnlieff.jit.bits import choose, lowest, popcount, without_lowest
from mijnlieff.jit.kernel import kernel

from ..memory import Words

_PROMISE = (0, 1 << 20, 81, 54, 36, 24)  # what a need of each size adds to its squares


@kernel(inline=True)
def keep_least(source: Words, lines: Words, empty: int, blocked: int) -> tuple[int, int]:
    """Copies the lines that aren't blocked. Returns their squares, and those that would win at once.

    A need that contains its neighbour's is left out, since whatever stops the smaller stops it too.
    """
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
def _free_pairs(lines: Words, empty: int, crossings: int) -> int:
    """Pairs of squares that lie on exactly the same lines. Answering either with the other stops those, and no other
    line is affected. `crossings` are the squares whose lines aren't all in one run of the list."""
    pairs = at = before = 0
    while lines[at]:
        shared, pair, last = lines[at] & empty & ~(before | crossings), 0, at
        while popcount(shared) > 1:
            last += 1
            if popcount(shared & ~lines[last]) > 1:
                pair, at = shared & ~lines[last], last - 1
            shared &= lines[last]
        pairs |= pair ^ without_lowest(without_lowest(pair))
        before = lines[at]
        at += 1
    return pairs


@kernel(inline=True)
def simplify(source: Words, lines: Words, empty: int, blocked: int) -> tuple[bool, int, int]:
    """With the attacker to move. Returns whether a win is in sight, the squares of the lines that are left, and the
    squares set aside, in pairs, to stop the others."""
    aside = 0
    while True:
        squares, threats = keep_least(source, lines, empty, blocked)
        at = before = once = twice = crossings = forcing = 0
        while lines[at]:
            need = lines[at] & empty
            at += 1
            crossings |= once & need & ~before
            twice |= once & need
            once |= need
            threats |= choose(popcount(need) == 2, forcing & need, 0) | (need == 0)
            forcing |= choose(popcount(need) == 2, need, 0)
            before = need
        if threats:
            return True, squares, aside
        pairs = blocked = _free_pairs(lines, empty, crossings)
        if not pairs:
            # A need of two, with one square on no other line: pair it off, and give the attacker its other square.
            blocked, at = forcing & ~twice, 0
            if not blocked:
                return False, squares, aside
            while lines[at]:
                pairs |= choose(lines[at] & blocked != 0, lines[at] & empty, 0)
                at += 1
        source, empty, aside = lines, empty & ~pairs, aside | pairs


@kernel(inline=True)
def undominated(lines: Words, empty: int, promise: Words, companions: Words) -> int:
    """The squares worth playing, for either player: `ordering.py` says why. Notes each one's promise and companions."""
    rest = moves = empty
    while rest:
        promise[lowest(rest)], companions[lowest(rest)] = 0, -1
        rest = without_lowest(rest)
    at = 0
    while lines[at]:
        rest = need = lines[at] & empty
        at += 1
        weight = _PROMISE[min(popcount(need), len(_PROMISE) - 1)]
        while rest:
            promise[lowest(rest)] += weight
            companions[lowest(rest)] &= need
            rest = without_lowest(rest)
    rest = empty
    while rest:
        move = rest & -rest
        rest ^= move
        moves ^= choose(companions[lowest(move)] & moves != move, move, 0)
    return moves
