"""The transposition table. Its keys are whole positions, so a hit is never a false one.

A bucket fills a cache line and has two entries. An entry is four words: two sets of squares, which have the empty ones
in common; a tag, which holds the table's age and the kind of question; and the answer. An entry of another age is free.
"""

import numpy as np

from mijnlieff.jit.bits import lowest, popcount, shift_down, without_lowest
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.records import aligned_zeros

from . import MAX_SQUARES
from .memory import AGE, BUCKETS, SYMMETRIES, SYMMETRY_COUNT, Words

Key = tuple[int, int, int]  # A key is an entry's first three words.

SYMMETRY_PLIES = 6  # After so many plies, mirror images meet too seldom to pay for `least_image`.

_TAG = 2
_ANSWER = 3
_ENTRY_WORDS = 4
BUCKET_WORDS = 2 * _ENTRY_WORDS
BREAKER_ZONE, BREAKER_COST = 2, 3  # These are kinds of question. The full search's kinds are 0 and 1: `attacking`.
_KIND_BITS = 2
_MIX_OWN, _MIX_OTHER = (int(root**0.5 % 1 * 2**63) | 1 for root in (2, 3))  # Any patternless odd numbers would do.


def new_table(megabytes: float) -> Words:
    buckets = min(max(1, int(megabytes * 2**20) // (8 * BUCKET_WORDS)), 2**31)
    table: Words = aligned_zeros(8 * BUCKET_WORDS * buckets).view(np.int64)
    return table


@kernel(inline=True)
def least_image(memory: Words, own: int, other: int) -> tuple[int, int]:
    """Return a position's canonical form: whichever of its rotations and reflections is numerically smallest."""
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
    """Return a position's bucket index in the transposition table, and its key. `kind` says what is asked about it."""
    mixed = (own ^ shift_down(own, 32)) * _MIX_OWN + other
    mixed = (mixed ^ shift_down(mixed, 32) ^ kind) * _MIX_OTHER
    number = shift_down(mixed, 32) * memory[BUCKETS] >> 32
    tag = memory[AGE] << _KIND_BITS | kind
    return number * BUCKET_WORDS, (own, other, tag)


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
    """Store an answer. A bucket's first entry keeps the position with most empty squares, and its second the latest."""
    same_age = (table[bucket + _TAG] ^ key[2]) >> _KIND_BITS == 0
    if same_age and popcount(table[bucket] & table[bucket + 1]) > popcount(key[0] & key[1]):
        bucket += _ENTRY_WORDS
    elif not _has(table, bucket, key):
        for word in range(_ENTRY_WORDS):
            table[bucket + _ENTRY_WORDS + word] = table[bucket + word]
    table[bucket], table[bucket + 1], table[bucket + _TAG] = key
    table[bucket + _ANSWER] = answer
