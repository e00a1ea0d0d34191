"""Scores each move one or two placements ahead. A match asks this millions of times, so no move is played out."""

from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import Masks

from .tiles import kinds_in


def gains_within(
    masks: Masks, own: int, other: int, own_hand: int, other_hand: int, allowed: int, plies: int
) -> list[int]:
    """Return the mover's new lines less the opponent's within 1 or 2 plies, for each move by square and then tile."""
    empty = masks.board.everywhere & ~(own | other)
    tiles = kinds_in(own_hand)
    made = masks.completions(own, empty)
    if plies == 1 or not other_hand:
        return [made.get(1 << square, 0) for square in squares_in(allowed) for _ in tiles]
    threats = sorted(masks.completions(other, empty).items(), key=lambda threat: -threat[1])
    gains = []
    for square in squares_in(allowed):
        left = empty & ~(1 << square)
        for tile in tiles:
            gain = made.get(1 << square, 0)
            if replies := masks.reach[tile][square] & left:
                for threatened, lines in threats:
                    if threatened & replies:
                        gain -= lines
                        break
            elif own_hand != 1 << 2 * tile:  # The opponent passes, and the mover has another tile.
                gain += max(masks.completions(own | 1 << square, left).values(), default=0)
            gains.append(gain)
    return gains
