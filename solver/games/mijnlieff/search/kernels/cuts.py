"""What can be proved of a position without searching it. Every cut here is exact.

The searches ask one question: can the player to move gain at least `need` lines more than the opponent from here on?
"""

from typing import Any, NamedTuple

from mijnlieff.jit.bits import lowest, pointer, popcount
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import lane, mask

from .tables import BYTES
from .width import SQUARES, moves_at, moves_on, score, through

NO, YES, UNKNOWN = 0, 1, -1


class Lines(NamedTuple):
    """For each square, counts of the lines through it."""

    made: Any  # that the player to move would complete there
    blocked: Any  # that the opponent would
    hoped: Any  # that the player to move can still make
    spoiled: Any  # that the opponent can


@kernel(inline=True)
def lines_of(tables: Any, own: int, other: int, empty: int) -> Lines:
    return Lines(
        through(tables, own), through(tables, other), through(tables, own | empty), through(tables, other | empty)
    )


@kernel(inline=True)
def placements_left(tables: Any, own_hand: int, other_hand: int, empty: int) -> int:
    sizes = pointer(tables.hand_size)
    return int(min(popcount(empty), sizes[own_hand] + sizes[other_hand]))


@kernel(inline=True)
def room(tables: Any, tiles: int, empty: int) -> int:
    """The lines that a player would gain by filling every empty square."""
    return score(tables, tiles | empty) - score(tables, tiles)


@kernel(inline=True)
def moves_opening(tables: Any, squares: int) -> Any:
    """The set of moves that let the opponent go on any of these squares."""
    moves = moves_at(tables.opening, squares & 255)
    for byte in range(1, BYTES):
        moves |= moves_at(tables.opening, 256 * byte + (squares >> 8 * byte & 255))
    return moves


@kernel(inline=True)
def safe_moves(tables: Any, lines: Lines, own: int, own_hand: int, allowed: int, empty: int, need: int) -> Any:
    """The set of legal moves, less those that open a deciding square to the opponent.

    Whichever square we take, our need and our room fall by the same amount, so those squares are the same after all.
    """
    deadly = mask(lines.blocked + lines.hoped > room(tables, own, empty) - need) & empty
    return moves_on(allowed) & moves_at(tables.playable, own_hand) & ~moves_opening(tables, deadly)


@kernel(inline=True)
def last_tile(tables: Any, lines: Lines, own_hand: int, allowed: int, empty: int, need: int) -> int:
    """We place our last tile, the opponent answers if it can, and the game ends."""
    reach, tile = pointer(tables.reach), lowest(own_hand) >> 1
    squares = allowed & mask(lines.made >= need)
    while squares:
        square = lowest(squares)
        squares &= squares - 1
        if not mask(lines.blocked > lane(lines.made, square) - need) & empty & reach[tile * SQUARES + square]:
            return YES
    return NO


@kernel(inline=True)
def settle(
    tables: Any,
    scratch: Any,
    lines: Lines,
    own: int,
    other: int,
    own_hand: int,
    other_hand: int,
    allowed: int,
    empty: int,
    need: int,
) -> int:
    """YES or NO where that is plain, and otherwise UNKNOWN: then both players have tiles for after this move."""
    if other_hand == 0 or empty & (empty - 1) == 0:  # the last placement, scored on all its squares at once
        scratch.games += 1
        return int(mask(lines.made >= need) & allowed != 0)
    if need > room(tables, own, empty):
        return NO
    # A *deciding* square makes and spoils so many lines that the need is met even if the opponent fills all the rest.
    if mask(lines.made + lines.spoiled >= need + room(tables, other, empty)) & allowed:
        return YES
    if pointer(tables.hand_size)[own_hand] == 1:
        scratch.games += 1
        return int(last_tile(tables, lines, own_hand, allowed, empty, need))
    return UNKNOWN
