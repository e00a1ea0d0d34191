"""Take a game's census, by the method that suits it."""

from mijnlieff.base.errors import InputError, expect
from mijnlieff.core.game import Game

from .counts import Census

_MAX_SQUARES = 16  # A census keeps tables with an entry for each set of squares.


def take_census(rules: Game, plies: int | None = None) -> Census:
    """Count the sequences of moves at each ply, up to the end of the longest game or to `plies` if that is sooner."""
    expect("rules", rules, Game, "rules")
    expect("plies", plies, int | None, "a whole number")
    rules.board.check_size(_MAX_SQUARES, "a census")
    squares = len(rules.board)
    if plies is not None and plies < 1:
        raise InputError(f"plies: {plies} is too few; the least is 1")
    plies = min(plies or squares, squares)
    if rules.masks.is_sudden_death:
        from .positions import count_positions

        return count_positions(rules.masks, plies)
    from .sequences import count_sequences

    return count_sequences(rules.masks, plies)
