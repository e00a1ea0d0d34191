"""A cut-off that counts the mover's tiles. It rules out most of the moves of a player who is far behind.

It is exact for this reason. The mover will take no more squares than they hold tiles, and a further square never lowers
a score. Call a set of that many empty squares a *candidate* if its lines are enough to gain. A move can succeed only if
some candidate has its square. If it allows a reply, that candidate must also lack the reply's square, and make up for
the lines that the reply completes. The opponent's later lines are left out, which can only miss a cut-off.

A *family* of sets has a bit for each, in a SIMD vector. Larger families are taken a *page* of 256 sets at a time.
"""

from typing import Any

from mijnlieff.jit.bits import highest, lowest, pointer, popcount
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import larger, moved_up, part, row, set_row, smaller

from .cuts import Lines, moves_opening
from .lines import lines_of_set
from .tables import LEVELS, MOST_PAGES, MOST_TILES, PAGE_WORDS
from .width import BITS, moves_on


@kernel(inline=True)
def _turn_to_page(tables: Any, scratch: Any, tiles: int, page: int, empty: int) -> None:
    """For each empty square, set `scratch.having` to the family of this page's sets that have the square."""
    index = (tiles * MOST_PAGES + page) * BITS
    while empty:
        set_row(scratch.having, lowest(empty), row(tables.having, index))
        index += 1
        empty &= empty - 1


@kernel(inline=True)
def _sort_by_gain(tables: Any, scratch: Any, open_lines: int, empty: int) -> None:
    """For each level, set `scratch.gaining` to the family of sets that complete at least so many of the open lines."""
    gaining = row(tables.gaining_nothing, 0)
    while open_lines:
        missing = pointer(tables.lines)[lowest(open_lines)] & empty
        open_lines &= open_lines - 1
        first, last = lowest(missing), highest(missing)
        middle = lowest(missing & missing - 1 | 1 << last)  # It is the last again, unless three are missing.
        completing = row(scratch.having, first) & row(scratch.having, middle) & row(scratch.having, last)
        gaining |= moved_up(gaining, completing)
    set_row(scratch.gaining, 0, gaining)


@kernel(inline=True)
def _note_hopes(scratch: Any, allowed: int, empty: int, to_gain: int) -> None:
    """Add to each allowed square's `scratch.hopes` what this page's candidates show.

    That is the square itself if a candidate has it, and each reply after which such a candidate is left.
    """
    levels = pointer(scratch.levels)
    replies = empty
    while replies:
        reply = lowest(replies)
        replies &= replies - 1
        set_row(scratch.despite, reply, part(scratch.gaining, PAGE_WORDS, levels[reply]) & ~row(scratch.having, reply))
    candidates = part(scratch.gaining, PAGE_WORDS, min(max(to_gain, 0), LEVELS - 1))
    while allowed:
        square = lowest(allowed)
        allowed &= allowed - 1
        having = row(scratch.having, square)
        hopes = int(bool(having & candidates)) << square
        replies = empty
        while replies:
            reply = lowest(replies)
            replies &= replies - 1
            hopes |= int(bool(having & row(scratch.despite, reply))) << reply
        pointer(scratch.hopes)[square] |= hopes


@kernel(inline=True)
def hopeful_moves(
    tables: Any, scratch: Any, lines: Lines, moves: Any, own: int, own_hand: int, allowed: int, empty: int, to_gain: int
) -> Any:
    """Return `moves`, less those that the cut-off rules out. It rules out none if the sets are too many to try."""
    tiles = pointer(tables.hand_size)[own_hand]
    pages = pointer(tables.pages)[popcount(empty) * (MOST_TILES + 1) + tiles]
    if not pages or not moves:
        return moves
    open_lines = lines_of_set(tables, own | empty) & ~lines_of_set(tables, own)
    # A level beyond the last counts as the last, which can only miss a cut-off.
    set_row(scratch.levels, 0, smaller(larger(lines.blocked + to_gain, 0), LEVELS - 1))
    set_row(scratch.hopes, 0, row(scratch.hopes, 0) & 0)
    for page in range(pages):
        _turn_to_page(tables, scratch, tiles, page, empty)
        _sort_by_gain(tables, scratch, open_lines, empty)
        _note_hopes(scratch, allowed, empty, to_gain)
    while allowed:
        square = lowest(allowed)
        allowed &= allowed - 1
        hopes = pointer(scratch.hopes)[square]
        there = moves_on(1 << square)
        moves &= ~(there & moves_opening(tables, empty & ~hopes)) if hopes else ~there
    return moves
