"""Proofs, without search, that a defender who only ever blocks can stop every line.

- *Pairing.* Set two squares aside, and answer either with the other. That stops every line through both; all other
  lines must then be stopped without those squares.
- *Potential* (Erdős and Selfridge, 1973). Count 2^−n for a line with n missing squares. A defender who is to move stops
  every line if the sum is under 1, and so does one who moves second if it is under ½.

The two combine: the defender answers in the pairs, and elsewhere plays by the potential of the lines that remain.
"""

from mijnlieff.jit.bits import popcount
from mijnlieff.jit.kernel import kernel

from .memory import MISSING, Words

_MOST_MISSING = 32  # A line that misses more counts as missing this many, which can only raise the potential.
_ONE = 1 << _MOST_MISSING


@kernel(inline=True)
def _choose_pair(memory: Words, end: int, twice: int, thrice: int) -> int:
    """Choose two squares to pair off that block one line and are of least use in blocking the others.

    `twice` and `thrice` are the empty squares that lie on at least two, and at least three, of the lines.
    """
    best = 0
    best_score = -_ONE
    for at in range(MISSING, end):
        missing = memory[at]
        if popcount(missing) == 2:
            return missing
        shared = missing & memory[at + 1] & ~thrice if at + 1 < end else 0
        if popcount(shared) >= 2:  # One pair stops both lines, and touches no other.
            best = shared
            break
        score = 4 * popcount(missing & ~twice) + popcount(missing & ~thrice) - 3 * popcount(missing)
        if score > best_score:
            best = missing
            best_score = score
    pair = 0
    for _ in range(2):
        least_shared = best & ~twice or best & ~thrice or best
        pair |= least_shared & -least_shared
        best &= ~pair
    return pair


@kernel(inline=True)
def is_blockaded(memory: Words, lines: int, held: int, attacker_moves: bool) -> bool:
    """Return True if blocking alone is sure to stop all the attacker's lines. False proves nothing.

    The lines are listed from `memory[lines]`. The attacker holds `held`, which must not be one square short of any.
    """
    end = MISSING
    while memory[lines]:
        memory[end] = memory[lines] & ~held
        lines += 1
        end += 1
    while True:
        once = twice = thrice = potential = 0
        for at in range(MISSING, end):
            missing = memory[at]
            thrice |= twice & missing
            twice |= once & missing
            once |= missing
            potential += _ONE >> min(popcount(missing), _MOST_MISSING)
        if potential << attacker_moves < _ONE:
            return True

        # A line with two squares to itself is paired off at no cost to the others.
        kept = MISSING
        for at in range(MISSING, end):
            missing = memory[kept] = memory[at]
            kept += popcount(missing & ~twice) < 2
        if kept == end:
            if not attacker_moves:
                return False  # Guessing a pair works better after the defender's move.
            pair = _choose_pair(memory, end, twice, thrice)
            kept = MISSING
            for at in range(MISSING, end):
                missing = memory[at]
                if missing & pair != pair:
                    if popcount(missing & ~pair) < 2:
                        return False
                    memory[kept] = missing & ~pair
                    kept += 1
        end = kept
