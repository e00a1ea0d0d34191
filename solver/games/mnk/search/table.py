"""The table of what earlier searches proved. Its keys are whole positions, so a hit is never a false one.

An entry is two words, and a bucket is two entries:

    bit   62 ........................... 49   48 ........ 0
          age                                 own squares       An empty square is in both sets, and a square
          attacking, wins in, fails in        other squares     that no longer matters is in neither.

The attacker wins if given `wins in` moves, and doesn't if given `fails in`. An entry of another age counts as empty.
"""

import numpy as np

from mijnlieff.jit.bits import lowest, popcount, shift_down
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.records import aligned_zeros

from . import MAX_SQUARES
from .memory import AGE, BUCKETS, SYMMETRIES, SYMMETRY_COUNT, Words

BUCKET_WORDS = 4
AGES = 1 << 63 - MAX_SQUARES
NEVER = 31  # more moves than any player has, and the mask of a bound

_SQUARES = (1 << MAX_SQUARES) - 1
_FAILS_IN, _WINS_IN, _ATTACKING = MAX_SQUARES, MAX_SQUARES + 5, MAX_SQUARES + 10
_BOUNDS = NEVER << _FAILS_IN | NEVER << _WINS_IN
_MIX_OWN, _MIX_OTHER = (int(root**0.5 % 1 * 2**63) | 1 for root in (2, 3))  # any odd numbers with no pattern


def new_table(megabytes: float) -> Words:
    buckets = min(max(1, int(megabytes * 2**20) // (8 * BUCKET_WORDS)), 2**31)
    table: Words = aligned_zeros(8 * BUCKET_WORDS * buckets).view(np.int64)
    return table


@kernel(inline=True)
def least_image(memory: Words, own: int, other: int) -> tuple[int, int]:
    """The one of a position's rotations and reflections that stands for them all."""
    best_own, best_other = own, other
    for symmetry in range(memory[SYMMETRY_COUNT]):
        own_image = other_image = 0
        rest = own | other
        while rest:
            square = lowest(rest)
            rest &= rest - 1
            target = memory[SYMMETRIES + symmetry * MAX_SQUARES + square]
            own_image |= (own >> square & 1) << target
            other_image |= (other >> square & 1) << target
        if own_image < best_own or (own_image == best_own and other_image < best_other):
            best_own, best_other = own_image, other_image
    return best_own, best_other


@kernel(inline=True)
def bucket_of(memory: Words, own: int, other: int, attacking: bool) -> tuple[int, int, int]:
    """A position's bucket, and the two words of its key."""
    second = other | attacking << _ATTACKING
    mixed = own * _MIX_OWN
    mixed = (mixed ^ shift_down(mixed, 32) ^ second) * _MIX_OTHER
    return (shift_down(mixed, 32) * memory[BUCKETS] >> 32) * BUCKET_WORDS, own | memory[AGE] << MAX_SQUARES, second


@kernel(inline=True)
def look_up(table: Words, bucket: int, first: int, second: int) -> tuple[int, int]:
    """The bounds `wins in` and `fails in`."""
    for entry in (bucket, bucket + 2):
        if table[entry] == first and table[entry + 1] & ~_BOUNDS == second:
            return table[entry + 1] >> _WINS_IN & NEVER, table[entry + 1] >> _FAILS_IN & NEVER
    return NEVER, 0


@kernel(inline=True)
def store(table: Words, bucket: int, first: int, second: int, wins_in: int, fails_in: int) -> None:
    """A bucket's first entry keeps the position with more empty squares, and its second the latest."""
    same_age = (table[bucket] ^ first) >> MAX_SQUARES == 0
    if same_age and popcount(table[bucket] & table[bucket + 1] & _SQUARES) > popcount(first & second & _SQUARES):
        bucket += 2
    elif table[bucket] != first or table[bucket + 1] & ~_BOUNDS != second:
        table[bucket + 2], table[bucket + 3] = table[bucket], table[bucket + 1]
    table[bucket], table[bucket + 1] = first, second | wins_in << _WINS_IN | fails_in << _FAILS_IN
