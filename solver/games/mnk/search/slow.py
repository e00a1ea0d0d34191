"""Find the longest win. Both players want a long game, so this seeks one path on which every position is still won.

Such a game ends only when it must: at the loser's last turn the winner has two threats, and the loser has none. The
board at that turn is an *ending*. Finding one is a small colouring puzzle, which rules out a length without trying
every order of the moves, and otherwise shows which moves to try first.
"""

from collections.abc import Callable
from typing import Any

from numba import int64, types

from mijnlieff.core.layout import squares_in
from mijnlieff.core.masks import Masks
from mijnlieff.jit.bits import is_set, popcount
from mijnlieff.jit.kernel import kernel

from .memory import ALL_LINES, EVERYWHERE, STOP, Words, signed

Ending = tuple[int, int]  # An ending is the winner's squares and the loser's.


@kernel(types.UniTuple(int64, 2)(int64[::1], int64, int64, int64, int64, int64))
def _find_ending(memory: Words, winner: int, loser: int, blank: int, winner_count: int, loser_count: int) -> Ending:
    """Find a board where the loser, to move, faces two threats and has none. Return each player's squares, or (0, 0).

    The players must have `winner_count` and `loser_count` squares. `winner`, `loser` and `blank` are the squares that
    are already settled as the winner's, the loser's and empty.
    """
    undecided = memory[EVERYWHERE] & ~(winner | loser | blank)
    winner_left = winner_count - popcount(winner)
    loser_left = loser_count - popcount(loser)
    blanks_left = popcount(undecided) - winner_left - loser_left
    for_winner = undecided if winner_left else 0
    for_loser = undecided if loser_left else 0
    for_blank = undecided if blanks_left else 0
    may_threaten = unfinished = 0
    at = ALL_LINES
    while memory[at]:
        line = memory[at]
        at += 1
        if not line & loser and popcount(line & blank) <= 1:
            may_threaten |= line & blank or line & for_blank
            if line & blank:
                unfinished |= line & undecided
            elif popcount(line & ~winner) == 1:
                for_winner &= ~line
        if not line & winner and popcount(line & blank) <= 1:
            missing = line & ~loser
            if popcount(missing & ~blank) == 1:
                for_loser &= ~line
            if popcount(missing) == 1:
                if missing & blank:
                    return 0, 0
                for_blank &= ~line
    most_threats = popcount(may_threaten & blank) + min(blanks_left, popcount(may_threaten & undecided))
    if most_threats < 2 or is_set(memory[STOP]):
        return 0, 0
    if not undecided:
        return winner, loser
    if undecided & ~(for_winner | for_loser | for_blank):
        return 0, 0
    if popcount(for_winner) < winner_left or popcount(for_loser) < loser_left:
        return 0, 0
    if popcount(undecided & ~(for_winner | for_loser)) > blanks_left:
        return 0, 0

    # The square with the fewest choices goes first, so that a dead end shows early.
    square = undecided & ~(for_winner | for_loser) or undecided & ~(for_winner & for_loser) or unfinished or undecided
    square &= -square
    for choice in (0, 1, 2) if winner_left >= loser_left else (1, 0, 2):
        won = square if choice == 0 else 0
        lost = square if choice == 1 else 0
        unplayed = square if choice == 2 else 0
        if won & for_winner or lost & for_loser or unplayed & for_blank:
            ending = _find_ending(memory, winner | won, loser | lost, blank | unplayed, winner_count, loser_count)
            if ending[0]:
                return ending
    return 0, 0


def longest_win(
    run: Callable[..., Any],
    masks: Masks,
    winner: int,
    loser: int,
    winner_moves: bool,
    still_wins: Callable[[int, int], bool],
) -> int:
    """Return the most moves that a won game can still last, if the winner never gives up the forced win.

    `run` calls a kernel, and `still_wins(winner, loser)` says whether the win is forced with the loser to move.
    """
    everywhere = masks.board.everywhere
    dead_ends: set[tuple[int, int]] = set()

    def ending_after(winner: int, loser: int, moves: int) -> Ending:
        counts = winner.bit_count() + (moves + 1) // 2, loser.bit_count() + moves // 2
        won, lost = run(_find_ending, signed(winner), signed(loser), 0, *counts)
        return won & everywhere, lost & everywhere

    def lasts(winner: int, loser: int, moves: int, ending: Ending) -> bool:
        """Return whether the winner can keep the win for just `moves` moves, the last of which leaves two threats."""
        if not moves:
            return bool(ending_after(winner, loser, 0)[0])
        if (winner, loser) in dead_ends:
            return False
        dead_ends.add((winner, loser))  # Success ends the search, so any second visit follows a failure.
        if not ending[0] or winner & ~ending[0] or loser & ~ending[1]:
            ending = ending_after(winner, loser, moves)
            if not ending[0]:
                return False
        empty = everywhere & ~(winner | loser)
        planned = ending[0] if moves % 2 else ending[1]
        for square in (*squares_in(empty & planned), *squares_in(empty & ~planned)):
            if moves % 2:
                held = winner | 1 << square
                has_no_line = all(line & ~held for line in masks.lines)
                if has_no_line and still_wins(held, loser) and lasts(held, loser, moves - 1, ending):
                    return True
            elif lasts(winner, loser | 1 << square, moves - 1, ending):
                return True
        return False

    empties = (everywhere & ~(winner | loser)).bit_count()
    for length in range(empties - (empties + winner_moves) % 2, 1, -2):
        dead_ends.clear()
        if lasts(winner, loser, length - 2, (0, 0)):
            return length
    return 1 if winner_moves else 2
