"""Takes the census that suits a game."""

from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import Game

from . import MAX_SQUARES
from .counts import Census


def take_census(rules: Game, plies: int | None = None) -> Census:
    """Counts to the end of the longest game, or for so many plies if that is sooner."""
    rules.board.check_size(MAX_SQUARES, "a census")
    squares = len(rules.board)
    if plies is not None and plies < 1:
        raise InputError(f"plies: {plies} is too few; the least is 1")
    plies = min(plies or squares, squares)
    if rules.is_race:
        from .positions import count_positions

        return count_positions(rules.masks, plies)
    from .sequences import count_sequences

    return count_sequences(rules.masks, plies)
