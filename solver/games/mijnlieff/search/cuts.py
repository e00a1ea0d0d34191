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
def room(geometry: Any, tiles: int, empty: int) -> int:
    """The lines that a player would gain by filling every empty square."""
    score = pointer(geometry.score)
    return int(score[tiles | empty] - score[tiles])


@kernel(inline=True)
def deciding_squares(geometry: Any, own: int, other: int, empty: int, need: int) -> int:
    """Squares that make and spoil so many lines that the need is met even if the opponent fills all the rest."""
    swing = row(geometry.through, own) + row(geometry.through, other | empty)
    return int(mask(swing >= need + room(geometry, other, empty)) & empty)


@kernel(inline=True)
def moves_on(squares: int) -> int:
    """The set of moves that put any tile on these squares."""
    return squares * _EVERY_TILE


@kernel(inline=True)
def moves_opening(geometry: Any, squares: int) -> int:
    """The set of moves that let the opponent go on any of these squares."""
    opening = pointer(geometry.opening)
    return int(opening[squares & 255] | opening[256 + (squares >> 8)])


@kernel(inline=True)
def safe_moves(geometry: Any, own: int, other: int, own_hand: int, allowed: int, empty: int, need: int) -> int:
    """The set of legal moves, less those that open a deciding square to the opponent.

    Whichever square we take, our need and our room fall by the same amount, so those squares are the same after all.
    """
    deadly = deciding_squares(geometry, other, own, empty, 1 - need)
    return int(moves_on(allowed) & pointer(geometry.playable)[own_hand] & ~moves_opening(geometry, deadly))


@kernel(inline=True)
def last_tile(geometry: Any, own: int, other: int, own_hand: int, allowed: int, empty: int, need: int) -> int:
    """We place our last tile, the opponent answers if it can, and the game ends."""
    answers = row(geometry.through, other)
    reach = pointer(geometry.reach)
    made = pointer(geometry.through)
    tile = lowest(own_hand) >> 1
    squares = allowed & mask(row(geometry.through, own) >= need)
    while squares:
        square = lowest(squares)
        squares &= squares - 1
        if not mask(answers > made[own * SQUARES + square] - need) & empty & reach[tile * SQUARES + square]:
            return YES
    return NO


@kernel(inline=True)
def settle(
    geometry: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, empty: int, need: int
) -> int:
    """YES or NO where that is plain, and otherwise UNKNOWN: then both players have tiles for after this move."""
    if other_hand == 0 or empty & (empty - 1) == 0:  # the last placement, scored on all its squares at once
        geometry.games += 1
        return int(mask(row(geometry.through, own) >= need) & allowed != 0)
    if need > room(geometry, own, empty):
        return NO
    if deciding_squares(geometry, own, other, empty, need) & allowed:
        return YES
    if pointer(geometry.hand_size)[own_hand] == 1:
        geometry.games += 1
        return int(last_tile(geometry, own, other, own_hand, allowed, empty, need))
    return UNKNOWN
