"""Solves many small positions in one call, so that threads seldom wait for the GIL."""

from typing import Any

from mijnlieff.jit.bits import is_set, words_at
from mijnlieff.jit.kernel import kernel

from .every_move import gains_of_moves, most_gain
from .scratch import SEARCH_SIGNATURE
from .transpositions import BUCKET_WORDS

_BITS_WORDS = 5


@kernel(SEARCH_SIGNATURE)
def gains_of_many(
    tables: Any, scratch: Any, count: int, each_move: int, bits_at: int, sizes_at: int, gains_at: int, nodes_at: int
) -> int:
    """Solve `count` positions, each from an empty transposition table, and return how many gains were written.

    The last four arguments are the addresses of arrays. For each position this reads its `Bits` and the log2 of its
    table's buckets. It writes its nodes, and either its `most_gain` or, with `each_move`, its `gains_of_moves`.
    """
    table = words_at(scratch.table)
    written = 0
    for index in range(count):
        size = words_at(sizes_at)[index]
        for word in range(BUCKET_WORDS << size):
            table[word] = 0
        scratch.table_shift = 64 - size
        nodes_before = scratch.nodes
        bits = words_at(bits_at + 8 * _BITS_WORDS * index)
        position = bits[0], bits[1], bits[2], bits[3], bits[4]
        if each_move:
            written += gains_of_moves(tables, scratch, *position, gains_at + 8 * written)
        else:
            words_at(gains_at)[written] = most_gain(tables, scratch, *position, 0, False)
            written += 1
        words_at(nodes_at)[index] = scratch.nodes - nodes_before
        if is_set(scratch.stop):
            break
    return written
