"""What can be proved of a position without searching it. Every cut here is exact.

The searches ask one question: can the player to move gain at least `need` lines more than the opponent from here on?
"""

from typing import Any

from mijnlieff.jit.bits import lowest, pointer
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import mask, row

from .tables import MOVES, SQUARES

NO, YES, UNKNOWN = 0, 1, -1
_EVERY_TILE = sum(1 << move for move in range(0, MOVES, SQUARES))


@kernel(inline=True)
def room(tables: Any, tiles: int, empty: int) -> int:
    """The lines that a player would gain by filling every empty square."""
    score = pointer(tables.score)
    return int(score[tiles | empty] - score[tiles])


@kernel(inline=True)
def deciding_squares(tables: Any, own: int, other: int, empty: int, need: int) -> int:
    """Squares that make and spoil so many lines that the need is met even if the opponent fills all the rest."""
    swing = row(tables.through, own) + row(tables.through, other | empty)
    return int(mask(swing >= need + room(tables, other, empty)) & empty)


@kernel(inline=True)
def moves_on(squares: int) -> int:
    """The set of moves that put any tile on these squares."""
    return squares * _EVERY_TILE


@kernel(inline=True)
def moves_opening(tables: Any, squares: int) -> int:
    """The set of moves that let the opponent go on any of these squares."""
    opening = pointer(tables.opening)
    return int(opening[squares & 255] | opening[256 + (squares >> 8)])


@kernel(inline=True)
def safe_moves(tables: Any, own: int, other: int, own_hand: int, allowed: int, empty: int, need: int) -> int:
    """The set of legal moves, less those that open a deciding square to the opponent.

    Whichever square we take, our need and our room fall by the same amount, so those squares are the same after all.
    """
    deadly = deciding_squares(tables, other, own, empty, 1 - need)
    return int(moves_on(allowed) & pointer(tables.playable)[own_hand] & ~moves_opening(tables, deadly))


@kernel(inline=True)
def last_tile(tables: Any, own: int, other: int, own_hand: int, allowed: int, empty: int, need: int) -> int:
    """We place our last tile, the opponent answers if it can, and the game ends."""
    answers = row(tables.through, other)
    reach = pointer(tables.reach)
    made = pointer(tables.through)
    tile = lowest(own_hand) >> 1
    squares = allowed & mask(row(tables.through, own) >= need)
    while squares:
        square = lowest(squares)
        squares &= squares - 1
        if not mask(answers > made[own * SQUARES + square] - need) & empty & reach[tile * SQUARES + square]:
            return YES
    return NO


@kernel(inline=True)
def settle(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, empty: int, need: int
) -> int:
    """YES or NO where that is plain, and otherwise UNKNOWN: then both players have tiles for after this move."""
    if other_hand == 0 or empty & (empty - 1) == 0:  # the last placement, scored on all its squares at once
        scratch.games += 1
        return int(mask(row(tables.through, own) >= need) & allowed != 0)
    if need > room(tables, own, empty):
        return NO
    if deciding_squares(tables, own, other, empty, need) & allowed:
        return YES
    if pointer(tables.hand_size)[own_hand] == 1:
        scratch.games += 1
        return int(last_tile(tables, own, other, own_hand, allowed, empty, need))
    return UNKNOWN
