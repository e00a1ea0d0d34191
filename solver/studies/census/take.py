"""Takes the census that suits a game."""

from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import Game
from mijnlieff.games.mijnlieff.rules import MAX_SQUARES, Rules
from mijnlieff.games.mnk.rules import MnkRules

from .counts import Census


def take_census(rules: Game, plies: int | None = None) -> Census:
    """Counts to the end of the longest game, or for so many plies if that is sooner."""
    squares = len(rules.board)
    if squares > MAX_SQUARES:
        raise InputError(f"census: this board has {squares} squares, and the limit for a census is {MAX_SQUARES}")
    if plies is not None and plies < 1:
        raise InputError(f"plies: {plies} is too few; the least is 1")
    plies = min(plies or squares, squares)
    if isinstance(rules, MnkRules):
        from .positions import count_positions

        return count_positions(rules, plies)
    assert isinstance(rules, Rules)
    from .sequences import count_sequences

    return count_sequences(rules, plies)
