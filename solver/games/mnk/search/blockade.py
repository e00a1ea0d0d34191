"""Proofs, without search, that a defender who only ever blocks can stop every line.

- *Pairing.* Set two squares aside, and answer either with the other. That stops every line through both; all other
  lines must then be stopped without those squares.
- *Potential* (Erdős and Selfridge, 1973). Count 2^−n for a line that needs n squares. A defender who is to move stops
  every line if the sum is under 1, and so does one who moves second if it is under ½.

The two combine: the defender answers in the pairs, and elsewhere plays by the potential of the lines that remain.
"""

from mijnlieff.jit.bits import popcount
from mijnlieff.jit.kernel import kernel

from .memory import NEEDS, Words

_LONGEST = 32  # a longer need counts as this long, which can only raise the potential
_ONE = 1 << _LONGEST


@kernel(inline=True)
def _choose_pair(memory: Words, end: int, twice: int, thrice: int) -> int:
    """A guess at the pair that takes least from other lines. `twice` and `thrice` hold the squares in so many needs."""
    best, best_score = 0, -_ONE
    for at in range(NEEDS, end):
        need = memory[at]
        if popcount(need) == 2:
            return need
        shared = need & memory[at + 1] & ~thrice if at + 1 < end else 0
        if popcount(shared) >= 2:  # one pair stops both lines, and touches no other
            best = shared
            break
        score = 4 * popcount(need & ~twice) + popcount(need & ~thrice) - 3 * popcount(need)
        if score > best_score:
            best, best_score = need, score
    pair = 0
    for _ in range(2):
        quietest = best & ~twice or best & ~thrice or best
        pair |= quietest & -quietest
        best &= ~pair
    return pair


@kernel(inline=True)
def is_blockaded(memory: Words, lines: int, held: int, attacker_moves: bool) -> bool:
    """True only if the attacker, who has no threat, can complete none of these lines. False proves nothing."""
    end = NEEDS
    while memory[lines]:
        memory[end] = memory[lines] & ~held
        lines, end = lines + 1, end + 1
    while True:
        once = twice = thrice = potential = 0
        for at in range(NEEDS, end):
            need = memory[at]
            thrice |= twice & need
            twice |= once & need
            once |= need
            potential += _ONE >> min(popcount(need), _LONGEST)
        if potential << attacker_moves < _ONE:
            return True

        # A line with two squares to itself is paired off at no cost to the others.
        kept = NEEDS
        for at in range(NEEDS, end):
            need = memory[kept] = memory[at]
            kept += popcount(need & ~twice) < 2
        if kept == end:
            if not attacker_moves:
                return False  # guessing goes better after the defender's move
            pair, kept = _choose_pair(memory, end, twice, thrice), NEEDS
            for at in range(NEEDS, end):
                need = memory[at]
                if need & pair != pair:
                    if popcount(need & ~pair) < 2:
                        return False
                    memory[kept] = need & ~pair
                    kept += 1
        end = kept
