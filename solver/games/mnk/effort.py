"""A guess at how long a search takes. Free of numba, so that it is cheap to ask.

The nodes grow exponentially with the lines that one player may still complete. The constants follow timed searches of
about 2,000 random openings on boards of 16 to 49 squares, leaning to the slow side: a quick win can't be foreseen.
Breaker's follow the empty boards from 7×7 up. Beyond a few seconds the others are an extrapolation.
"""

from math import exp

from mijnlieff.core.masks import Masks

_CALL_SECONDS, _NODE_SECONDS = 5e-5, 2e-7


def seconds_to_solve(masks: Masks, k: int, own: int, other: int) -> float:
    own_needs = [line & ~own for line in masks.lines if not line & other]
    lines = max(len(own_needs), sum(not line & own for line in masks.lines))
    plies, narrow_side = (own | other).bit_count(), min(masks.board.width, masks.board.height)
    if k <= 3 or narrow_side < k or any(need.bit_count() == 1 for need in own_needs):
        growth = 0.0  # a short win, or parallel lines that pair off
    elif k > 4:
        growth = 0.34 * lines - 3.5
        if k == 5:  # Breaker's search is quicker, but the more has been played, the likelier that blocking won't do
            growth = min(growth, 0.26 * lines + (0.4 if narrow_side == 5 else -4) + 0.5 * plies)
    elif narrow_side == 4:  # cramped: long wins, and draws that are hard to prove
        growth = 0.33 * lines + 2 - 0.4 * plies
    else:  # roomy: a win by threats is seldom far
        growth = 0.11 * lines + 6 - 0.5 * plies
    return _CALL_SECONDS + _NODE_SECONDS * exp(growth)
