"""The table of what earlier searches found. Its keys are whole positions, so a hit is never a false one.

A bucket is a cache line, of two entries. An entry is four words: two sets of squares, which have the empty ones in
common; a tag, which is the table's age and the kind of question; and the answer. One of another age counts as empty.
"""

import numpy as np

from mijnlieff.jit.bits import lowest, popcount, shift_down, without_lowest
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.records import aligned_zeros

from . import MAX_SQUARES
from .memory import AGE, BUCKETS, SYMMETRIES, SYMMETRY_COUNT, Words

Key = tuple[int, int, int]  # the first three words

_TAG, _ANSWER, _ENTRY_WORDS = 2, 3, 4
BUCKET_WORDS = 2 * _ENTRY_WORDS
BREAKER_ZONE, BREAKER_COST = 2, 3  # kinds; 0 and 1 are the full search's, as the defender or the attacker moves
_KIND_BITS = 2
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
            rest = without_lowest(rest)
            target = memory[SYMMETRIES + symmetry * MAX_SQUARES + square]
            own_image |= (own >> square & 1) << target
            other_image |= (other >> square & 1) << target
        if own_image < best_own or (own_image == best_own and other_image < best_other):
            best_own, best_other = own_image, other_image
    return best_own, best_other


@kernel(inline=True)
def bucket_of(memory: Words, own: int, other: int, kind: int) -> tuple[int, Key]:
    mixed = (own ^ shift_down(own, 32)) * _MIX_OWN + other
    mixed = (mixed ^ shift_down(mixed, 32) ^ kind) * _MIX_OTHER
    return (shift_down(mixed, 32) * memory[BUCKETS] >> 32) * BUCKET_WORDS, (
        own,
        other,
        memory[AGE] << _KIND_BITS | kind,
    )


@kernel(inline=True)
def _has(table: Words, entry: int, key: Key) -> bool:
    return bool(table[entry] == key[0] and table[entry + 1] == key[1] and table[entry + _TAG] == key[2])


@kernel(inline=True)
def look_up(table: Words, bucket: int, key: Key, otherwise: int) -> int:
    for entry in (bucket, bucket + _ENTRY_WORDS):
        if _has(table, entry, key):
            return int(table[entry + _ANSWER])
    return otherwise


@kernel(inline=True)
def store(table: Words, bucket: int, key: Key, answer: int) -> None:
    """A bucket's first entry keeps the position with more empty squares, and its second the latest."""
    same_age = (table[bucket + _TAG] ^ key[2]) >> _KIND_BITS == 0
    if same_age and popcount(table[bucket] & table[bucket + 1]) > popcount(key[0] & key[1]):
        bucket += _ENTRY_WORDS
    elif not _has(table, bucket, key):
        for word in range(_ENTRY_WORDS):
            table[bucket + _ENTRY_WORDS + word] = table[bucket + word]
    table[bucket], table[bucket + 1], table[bucket + _TAG] = key
    table[bucket + _ANSWER] = answer
