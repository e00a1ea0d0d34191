"""The transposition table. Its keys are exact, so a hit is a proof.

An entry is two words, and a bucket two entries: the one with most empty squares, and the latest.

    key     need (8) | other hand (8) | own hand (8) | other's live tiles or empty (16) | own live tiles or empty (16)
    facts   empty squares (8) | squares that fail the need (16) | squares that meet it (16)

Two things are left out of the key, and so merge positions that differ only in them:

- The allowed squares. Facts are kept for each square, and serve whichever tile the opponent played last.
- Dead tiles, which lie on no line that their owner can still complete. With `need` counted from here on, it no
  longer matters whose they are, or what they scored.
"""

from math import isqrt
from typing import Any

from mijnlieff.jit.bits import choose, shift_down
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import mask, row

from .tables import BOARDS, SQUARES

BUCKET_WORDS = 4
_SPREAD = (3 << 63) - isqrt(5 << 126) | 1  # Fibonacci hashing: 2**64 over the golden ratio squared


@kernel(inline=True)
def _live(tables: Any, tiles: int, empty: int) -> int:
    return int(tiles & mask(row(tables.through, tiles | empty) > row(tables.through, tiles)))


@kernel(inline=True)
def key_of(tables: Any, own: int, other: int, own_hand: int, other_hand: int, empty: int, need: int) -> int:
    squares = _live(tables, own, empty) | empty | (_live(tables, other, empty) | empty) << SQUARES
    return int(squares | (own_hand | other_hand << 8 | need << 16) << 2 * SQUARES)


@kernel(inline=True)
def bucket_of(scratch: Any, key: int) -> int:
    return int(shift_down(key * _SPREAD, scratch.table_shift) * BUCKET_WORDS)


@kernel(inline=True)
def look_up(table: Any, bucket: int, key: int) -> tuple[int, int]:
    """The squares known to meet the need, and those known to fail it."""
    facts = choose(table[bucket] == key, table[bucket + 1], choose(table[bucket + 2] == key, table[bucket + 3], 0))
    return facts & BOARDS - 1, facts >> SQUARES & BOARDS - 1


@kernel(inline=True)
def store(table: Any, bucket: int, key: int, meeting: int, failing: int, empties: int) -> None:
    entry = bucket + choose(table[bucket + 1] >> 2 * SQUARES > empties, 2, 0)
    if table[bucket] != key:  # the entry that this one may displace moves over
        table[bucket + 2], table[bucket + 3] = table[bucket], table[bucket + 1]
    table[entry], table[entry + 1] = key, meeting | failing << SQUARES | empties << 2 * SQUARES
