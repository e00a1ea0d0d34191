"""Plays out the last four squares in SIMD lanes, because no processor can predict the branches there.

The moves are taken in rounds of four. Each lane holds one of those moves with one way to make the second placement, and
the lanes are in the search's order. Every lane is played out. Then the lanes after a win are dropped, since the search
would never have reached them.

The player to move holds two or three tiles, and the two players hold four in all. So whoever places second has at most
two kinds to choose from, and after that only the square matters.
"""

from typing import Any, NamedTuple

from mijnlieff.jit.bits import pointer, popcount
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import byte_sums, filled, gathered, larger, mask, picked, regrouped, row, set_row, where

from .tables import AT_ONCE, HAND_ROWS, LANES, LOSS, ROUNDS, SQUARE_ROWS, OfHand, OfSquares

_UNTRIED = -64  # This is below every real lead.
_ONE_ROUND = (1 << AT_ONCE) - 1  # This has a bit for each move of a round.


class _Four(NamedTuple):
    own_scores: Any  # The player to move would have these lines with each subset of the squares.
    other_scores: Any
    links: Any  # For each pair of the squares, these kinds on one square allow the other.


@kernel(inline=True)
def _allows(tables: Any, four: _Four, pair: int, kinds: Any) -> Any:
    """Return, per lane, whether a tile in `kinds` on one square allows a reply on another. Row `pair` names the two."""
    return picked(four.links, row(tables.square_rows, pair)) & kinds != 0


@kernel(inline=True)
def _final_lead(four: _Four, own: Any, other: Any, is_ours: Any, third: Any, fourth: Any) -> Any:
    """Return, per lane, the final lead of whoever takes the square `third`, if the other player takes `fourth`.

    `is_ours` says whether `third` goes to the player who holds the squares `own`.
    """
    own_lines = picked(four.own_scores, own | where(is_ours, third, fourth))
    other_lines = picked(four.other_scores, other | where(is_ours, fourth, third))
    lead = own_lines - other_lines
    return where(is_ours, lead, 0 - lead)


@kernel(inline=True)
def _after_second(
    tables: Any, four: _Four, at: int, is_ours: Any, tile: Any, kept: Any, waiting: Any
) -> tuple[Any, Any, Any]:
    """Finish each lane's game from the second of the last four placements, which plays `tile`.

    Its player then holds the kinds `kept`, and the opponent holds `waiting`. Return, per lane, the games reached, the
    unfinished positions reached, and the final lead of the player who placed second.
    """
    rows = tables.square_rows
    second = row(rows, at + OfSquares.SECOND)
    low, high = row(rows, at + OfSquares.LOW), row(rows, at + OfSquares.HIGH)
    own = row(rows, at + OfSquares.FIRST) | where(is_ours, second, 0)
    other = where(is_ours, 0, second)
    opens_low = _allows(tables, four, at + OfSquares.SECOND_LOW, tile)
    opens_high = _allows(tables, four, at + OfSquares.SECOND_HIGH, tile)
    passes = ~(opens_low | opens_high)
    third_kinds = where(passes, kept, waiting)
    third_is_ours = ~(passes ^ is_ours)
    has_third = third_kinds != 0
    opening_kinds = where(kept != 0, third_kinds, 0)  # Otherwise no tile is left for a fourth placement.
    low_has_fourth = _allows(tables, four, at + OfSquares.LOW_HIGH, opening_kinds)
    high_has_fourth = _allows(tables, four, at + OfSquares.HIGH_LOW, opening_kinds)

    tries_low = opens_low | passes  # A game with no third placement is scored here too.
    on_low = _final_lead(four, own, other, third_is_ours, where(has_third, low, 0), where(low_has_fourth, high, 0))
    on_low = where(tries_low, on_low, _UNTRIED)
    tries_high = (opens_high | passes & has_third) & (on_low < 1)
    on_high = _final_lead(four, own, other, third_is_ours, high, where(high_has_fourth, low, 0))
    best = larger(on_low, where(tries_high, on_high, _UNTRIED))

    one = filled(LANES, 8, 1)
    squares_tried = where(tries_low, one, 0) + where(tries_high, one, 0)
    # Two kinds score alike, so each square is two games, unless the first of them wins.
    has_two_kinds = third_kinds & third_kinds - 1 != 0
    games = squares_tried + where(has_two_kinds, squares_tried - where(best > 0, one, 0), 0)
    # Unfinished are the position before a third placement, and in each game the one before a fourth. A player who
    # holds two kinds leaves the opponent no tile, so such games have no fourth.
    fourths = where(tries_low & low_has_fourth, one, 0) + where(tries_high & high_has_fourth, one, 0)
    unfinished = where(has_third, one, 0) + fourths
    return games, unfinished, where(passes, best, 0 - best)


@kernel(inline=True)
def _by_move(truths: Any) -> Any:
    """Pack each move's eight truth values into one 64-bit lane, as a byte of all ones or all zeros for each."""
    return regrouped(where(truths, filled(LANES, 8, -1), 0), 64)


@kernel(inline=True)
def _play_round(tables: Any, four: _Four, at: int, own_at: int, other_hand: int, moves: int) -> tuple[int, int]:
    """Search up to four moves at once and count their games. Return bit sets of those that win, and that don't lose.

    `at` and `own_at` are their first rows in `square_rows` and `hand_rows`. `moves` has a bit for each that exists.
    """
    rows = tables.hand_rows
    other_at = other_hand * ROUNDS * HAND_ROWS
    first = row(rows, own_at + OfHand.FIRST)
    opens = _allows(tables, four, at + OfSquares.FIRST_SECOND, first)
    passes = ~opens & ~_allows(tables, four, at + OfSquares.FIRST_LOW, first)
    passes = passes & ~_allows(tables, four, at + OfSquares.FIRST_HIGH, first)
    second = where(passes, row(rows, own_at + OfHand.AGAIN), row(rows, other_at + OfHand.REPLY))
    kept = where(passes, row(rows, own_at + OfHand.AFTER_AGAIN), row(rows, other_at + OfHand.AFTER_REPLY))
    waiting = where(passes, pointer(tables.kinds)[other_hand], row(rows, own_at + OfHand.AFTER_FIRST))
    games, unfinished, lead = _after_second(tables, four, at, passes, second, kept, waiting)

    is_legal = (second != 0) & (passes | opens)
    winning_lanes = _by_move(is_legal & (lead > 0))
    second_wins = mask(winning_lanes != 0)
    second_holds = mask(_by_move(is_legal & (lead >= 0)) != 0)
    second_is_ours = mask(_by_move(passes) << 56 < 0)  # All of a move's lanes agree, so read the first.
    wins = (second_is_ours & second_wins | ~second_is_ours & ~second_holds) & moves
    holds = (second_is_ours & second_holds | ~second_is_ours & ~second_wins) & moves

    tried = moves & (wins ^ wins - 1)  # The search tries the moves up to the first that wins.
    after_a_win = (winning_lanes ^ 0 - winning_lanes) << 7
    reached = regrouped(_by_move(is_legal) & ~after_a_win & row(tables.lanes_of_moves, tried), 8)
    set_row(tables.lane_games, 0, row(tables.lane_games, 0) + byte_sums(games & reached))
    set_row(tables.lane_unfinished, 0, row(tables.lane_unfinished, 0) + byte_sums(unfinished & reached))
    tables.first_of_four += popcount(tried)
    return wins, holds


@kernel(inline=True)
def last_four(tables: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int) -> int:
    """Do what `walk` does, for a position with four empty squares."""
    index = pointer(tables.four)[tables.everywhere & ~(own | other)]
    own_scores = gathered(tables.score, own, tables.subsets, 2 * index)
    other_scores = gathered(tables.score, other, tables.subsets, 2 * index + 1)
    four = _Four(own_scores, other_scores, row(tables.links, index))
    squares = mask(row(tables.moves_on, index) & allowed != 0)
    kinds = popcount(pointer(tables.kinds)[own_hand])
    at = ((kinds - 1) * 16 + squares) * ROUNDS * SQUARE_ROWS
    own_at = own_hand * ROUNDS * HAND_ROWS
    moves = (1 << popcount(squares) * kinds) - 1  # Each move has a bit.
    best = LOSS
    while True:
        wins, holds = _play_round(tables, four, at, own_at, other_hand, moves & _ONE_ROUND)
        best |= int(holds != 0)
        moves >>= AT_ONCE
        if (wins != 0) | (moves == 0):
            return best + int(wins != 0)
        at += SQUARE_ROWS
        own_at += HAND_ROWS
