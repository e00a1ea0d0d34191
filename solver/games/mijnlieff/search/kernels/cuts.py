"""Cut-offs that answer for a position, or rule out moves, without a search. Every one is exact.

The question is always whether the player to move can make at least `to_gain` lines more than the opponent from here on.
"""

from typing import Any, NamedTuple

from mijnlieff.jit.bits import lowest, pointer, popcount
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import lane, mask

from .tables import BYTES
from .width import SQUARES, moves_at, moves_on, score, through

NO, YES, UNKNOWN = 0, 1, -1


class Lines(NamedTuple):
    """Counts of the lines of three through each square. Each field is a SIMD vector with a lane for each square."""

    made: Any  # The player to move would complete these lines there.
    blocked: Any  # The opponent would complete these lines there.
    own_open: Any  # The player to move can still make these lines.
    other_open: Any  # The opponent can still make these lines.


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
    """Return the number of lines that a player would gain by filling every empty square."""
    return score(tables, tiles | empty) - score(tables, tiles)


@kernel(inline=True)
def moves_opening(tables: Any, squares: int) -> Any:
    """Return the set of moves that let the opponent go on any of these squares."""
    moves = moves_at(tables.opening, squares & 255)
    for byte in range(1, BYTES):
        moves |= moves_at(tables.opening, 256 * byte + (squares >> 8 * byte & 255))
    return moves


@kernel(inline=True)
def safe_moves(tables: Any, lines: Lines, own: int, own_hand: int, allowed: int, empty: int, to_gain: int) -> Any:
    """Return the legal moves, less those that allow a reply after which the mover can't gain `to_gain` lines.

    Any move lowers `to_gain` and the mover's `room` by the same amount, so the same replies refute every move.
    """
    losing = mask(lines.blocked + lines.own_open > room(tables, own, empty) - to_gain) & empty
    return moves_on(allowed) & moves_at(tables.playable, own_hand) & ~moves_opening(tables, losing)


@kernel(inline=True)
def _last_tile(tables: Any, lines: Lines, own_hand: int, allowed: int, empty: int, to_gain: int) -> int:
    """Return YES if the mover's last tile can gain `to_gain` lines more than the opponent's one reply, or else NO."""
    reach = pointer(tables.reach)
    tile = lowest(own_hand) >> 1
    squares = allowed & mask(lines.made >= to_gain)
    while squares:
        square = lowest(squares)
        squares &= squares - 1
        if not mask(lines.blocked > lane(lines.made, square) - to_gain) & empty & reach[tile * SQUARES + square]:
            return YES
    return NO


@kernel(inline=True)
def quick_answer(
    tables: Any,
    scratch: Any,
    lines: Lines,
    own: int,
    other: int,
    own_hand: int,
    other_hand: int,
    allowed: int,
    empty: int,
    to_gain: int,
) -> int:
    """Return YES or NO if it takes no search to tell whether the mover can gain `to_gain` lines, or else UNKNOWN.

    After UNKNOWN, both players will still hold tiles once the move is made.
    """
    if other_hand == 0 or empty & (empty - 1) == 0:  # This is the last placement, so score all its squares at once.
        scratch.games += 1
        return int(mask(lines.made >= to_gain) & allowed != 0)
    if to_gain > room(tables, own, empty):
        return NO
    # A *deciding* square makes and blocks so many lines that it succeeds even if the opponent fills all the rest.
    if mask(lines.made + lines.other_open >= to_gain + room(tables, other, empty)) & allowed:
        return YES
    if pointer(tables.hand_size)[own_hand] == 1:
        scratch.games += 1
        return int(_last_tile(tables, lines, own_hand, allowed, empty, to_gain))
    return UNKNOWN
