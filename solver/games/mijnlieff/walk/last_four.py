"""The games on the last four squares, worked out together in vector lanes, since no processor predicts their branches.

It takes four moves at a time. A lane is one of them with one way to make the second placement, and the lanes are in the
order of trying. All are played out. Then those after a win are dropped, as the search would never have reached them.

The player to move holds two tiles or three, and the opponent the rest of four. So whoever places second has at most
two kinds to choose from, and after that only the square matters.
"""

from typing import Any, NamedTuple

from mijnlieff.jit.bits import pointer, popcount
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import filled, gathered, larger, mask, picked, regrouped, row, total, where

from .tables import AT_ONCE, HAND_ROWS, LANES, LOSS, ROUNDS, SQUARE_ROWS, OfHand, OfSquares

_UNTRIED = -64  # as a lead


class _Four(NamedTuple):
    own_scores: Any  # the lines that the player to move would have with each subset of the squares
    other_scores: Any
    links: Any


@kernel(inline=True)
def _allows(tables: Any, four: _Four, pair: int, kinds: Any) -> Any:
    """Whether one of these kinds, on one square of the pair, lets the opponent go on the other."""
    return picked(four.links, row(tables.square_rows, pair)) & kinds != 0


@kernel(inline=True)
def _final_lead(four: _Four, own: Any, other: Any, is_ours: Any, third: Any, fourth: Any) -> Any:
    """For the player who takes `third`. The other takes `fourth`."""
    lead = picked(four.own_scores, own | where(is_ours, third, fourth))
    lead = lead - picked(four.other_scores, other | where(is_ours, fourth, third))
    return where(is_ours, lead, 0 - lead)


@kernel(inline=True)
def _last_two(tables: Any, four: _Four, at: int, is_ours: Any, tile: Any, kept: Any, waiting: Any) -> tuple[Any, Any]:
    """The games and the lead for whoever places `tile` second. They then hold `kept`, and the opponent `waiting`."""
    rows = tables.square_rows
    second, low, high = row(rows, at + OfSquares.SECOND), row(rows, at + OfSquares.LOW), row(rows, at + OfSquares.HIGH)
    own, other = row(rows, at + OfSquares.FIRST) | where(is_ours, second, 0), where(is_ours, 0, second)
    opens_low = _allows(tables, four, at + OfSquares.SECOND_LOW, tile)
    opens_high = _allows(tables, four, at + OfSquares.SECOND_HIGH, tile)
    passes = ~(opens_low | opens_high)
    kinds, we_place = where(passes, kept, waiting), ~(passes ^ is_ours)
    goes_on = kinds != 0
    is_answered = (kept != 0) & _allows(tables, four, at + OfSquares.LOW_HIGH, kinds)

    tries_low = opens_low | passes  # which also stands for a game that has ended
    on_low = _final_lead(four, own, other, we_place, where(goes_on, low, 0), where(is_answered, high, 0))
    on_low = where(tries_low, on_low, _UNTRIED)
    tries_high = (opens_high | passes & goes_on) & (on_low < 1)
    on_high = where(tries_high, _final_lead(four, own, other, we_place, high, where(is_answered, low, 0)), _UNTRIED)
    best, one = larger(on_low, on_high), filled(LANES, 8, 1)
    squares = where(tries_low, one, 0) + where(tries_high, one, 0)
    # Two kinds score alike, so each square is two games, unless the first of them wins.
    again = where(kinds & kinds - 1 != 0, squares - where(best > 0, one, 0), 0)
    return squares + again, where(passes, best, 0 - best)


@kernel(inline=True)
def _by_move(truths: Any) -> Any:
    """A wide lane for each move, with all of a byte set for each of its lanes that is true."""
    return regrouped(where(truths, filled(LANES, 8, -1), 0), 64)


@kernel(inline=True)
def _four_moves(tables: Any, four: _Four, at: int, own: int, other: int, other_hand: int) -> tuple[Any, int, int]:
    """Their games, and as bits the moves that win and those that at least draw. `own` and `other` are hands' rows."""
    rows = tables.hand_rows
    first = row(rows, own + OfHand.FIRST)
    opens = _allows(tables, four, at + OfSquares.FIRST_SECOND, first)
    passes = ~opens & ~_allows(tables, four, at + OfSquares.FIRST_LOW, first)
    passes = passes & ~_allows(tables, four, at + OfSquares.FIRST_HIGH, first)
    second = where(passes, row(rows, own + OfHand.AGAIN), row(rows, other + OfHand.REPLY))
    kept = where(passes, row(rows, own + OfHand.AFTER_AGAIN), row(rows, other + OfHand.AFTER_REPLY))
    waiting = where(passes, pointer(tables.kinds)[other_hand], row(rows, own + OfHand.AFTER_FIRST))
    games, lead = _last_two(tables, four, at, passes, second, kept, waiting)

    is_legal = (second != 0) & (passes | opens)
    wins = _by_move(is_legal & (lead > 0))
    reached = regrouped(where(is_legal, games, 0), 64) & ~((wins ^ 0 - wins) << 7)  # up to the first win
    won, held = mask(wins != 0), mask(_by_move(is_legal & (lead >= 0)) != 0)  # by whoever places second
    ours = mask(_by_move(passes) << 56 < 0)  # by each move's first lane
    return reached, ours & won | ~ours & ~held, ours & held | ~ours & ~won


@kernel(inline=True)
def last_four(tables: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int) -> tuple[int, int]:
    """The same answer as `walk`."""
    index = pointer(tables.four)[tables.everywhere & ~(own | other)]
    scores = gathered(tables.score, own, tables.subsets, index), gathered(tables.score, other, tables.subsets, index)
    four = _Four(scores[0], scores[1], row(tables.links, index))
    squares, kinds = mask(row(tables.moves_on, index) & allowed != 0), popcount(pointer(tables.kinds)[own_hand])
    at, own_rows = ((kinds - 1) * 16 + squares) * ROUNDS * SQUARE_ROWS, own_hand * ROUNDS * HAND_ROWS
    moves, games, best = (1 << popcount(squares) * kinds) - 1, 0, LOSS
    while True:
        found, won, held = _four_moves(tables, four, at, own_rows, other_hand * ROUNDS * HAND_ROWS, other_hand)
        won &= moves & (1 << AT_ONCE) - 1
        tried = moves & (won ^ won - 1)
        games += total(regrouped(where(row(tables.move_bits, 0) & tried != 0, found, 0), 8))
        best |= int(held & moves & (1 << AT_ONCE) - 1 != 0)
        moves >>= AT_ONCE
        if (won != 0) | (moves == 0):
            return games, best + int(won != 0)
        at, own_rows = at + SQUARE_ROWS, own_rows + HAND_ROWS
