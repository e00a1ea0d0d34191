"""The transposition table. Its keys are exact, so a hit is a proof.

An entry is two words, and a bucket two entries: the one with most empty squares, and the latest.

    first    lines to gain (8) | other hand (8) | own hand (8) | other's live tiles or empty | own live tiles or empty
    second   the part of that key which doesn't fit | squares that fail | squares that succeed

Two things are left out of the key, and so merge positions that differ only in them:

- The allowed squares. Results are kept for each square, so they hold whichever tile the opponent played last.
- Dead tiles, which lie on no line that their owner can still complete. Since only lines still to be gained
  count, it doesn't matter whose they are, or what they scored.
"""

from math import isqrt
from typing import Any

from mijnlieff.jit.bits import choose, popcount, shift_down
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import mask

from .cuts import Lines
from .width import BITS, SMALL_BELOW

BUCKET_WORDS = 4
_SPREAD = (3 << 63) - isqrt(5 << 126) | 1  # Fibonacci hashing uses 2**64 over the golden ratio squared.
_SMALL_SHIFT = 64 - 13  # This shift reaches only the buckets of the first 256 kB.
_SET = (1 << BITS) - 1

Key = tuple[int, int]


@kernel(inline=True)
def key_of(lines: Lines, own: int, other: int, own_hand: int, other_hand: int, empty: int, to_gain: int) -> Key:
    own_live = own & mask(lines.own_open > lines.made)
    other_live = other & mask(lines.other_open > lines.blocked)
    rest = own_hand | other_hand << 8 | (to_gain & 255) << 16
    return own_live | empty | (other_live | empty) << BITS | rest << 2 * BITS, rest >> 64 - 2 * BITS


@kernel(inline=True)
def bucket_of(scratch: Any, key: Key, size: int) -> int:
    """Return the index of the key's bucket. `size` is twice the position's placements left, plus its empty squares.

    Small positions are the commonest, and recur soon or never. So they use only the start of the table, which stays
    in the processor's cache.
    """
    shift = choose(size < SMALL_BELOW, max(scratch.table_shift, _SMALL_SHIFT), scratch.table_shift)
    return int(shift_down((key[0] + key[1]) * _SPREAD, shift) * BUCKET_WORDS)


@kernel(inline=True)
def _holds(table: Any, entry: int, key: Key) -> bool:
    return bool((table[entry] == key[0]) & (table[entry + 1] >> 2 * BITS == key[1]))


@kernel(inline=True)
def _empties(first: int) -> int:
    return int(popcount(first & first >> BITS & _SET))


@kernel(inline=True)
def look_up(table: Any, bucket: int, key: Key) -> tuple[int, int]:
    """Return the squares where some move is known to gain as many lines as `key` asks, and those where none can."""
    latest = choose(_holds(table, bucket + 2, key), table[bucket + 3], 0)
    facts = choose(_holds(table, bucket, key), table[bucket + 1], latest)
    return facts & _SET, facts >> BITS & _SET


@kernel(inline=True)
def store(table: Any, bucket: int, key: Key, succeeding: int, failing: int) -> None:
    entry = bucket + choose(_empties(table[bucket]) > _empties(key[0]), 2, 0)
    if not _holds(table, bucket, key):  # The first entry may be overwritten, so copy it to the second.
        table[bucket + 2], table[bucket + 3] = table[bucket], table[bucket + 1]
    table[entry] = key[0]
    table[entry + 1] = succeeding | failing << BITS | key[1] << 2 * BITS
