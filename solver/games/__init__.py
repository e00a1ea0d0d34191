"""Makes a game from its settings as text. The one place that knows the games by name."""

from mijnlieff.core.errors import InputError, suggest
from mijnlieff.core.interface import Game

from .mijnlieff.rules import Rules
from .mnk.rules import MnkRules

GAME_SETTINGS = ("game", "layout", "hand", "gaps", "opening")


def make_game(game: str | None = None, **settings: str | None) -> Game:
    """The inverse of `Game.settings`. A setting that is None takes its default."""
    name = (game or "mijnlieff").strip().lower()
    given = {key: value for key, value in settings.items() if value is not None}
    if name == "mijnlieff":
        return Rules(**given)
    if name in ("tictactoe", "tic-tac-toe"):
        rules = MnkRules()
    elif name.startswith("mnk"):
        rules = MnkRules._named(name)
    else:
        raise InputError(f"game: {name!r} is unknown; {suggest(name, ['mijnlieff', 'tictactoe', 'mnk:M,N,K'])}")
    if given:
        raise InputError(f"{', '.join(given)}: only Mijnlieff has such a rule, and the game is {name}")
    return rules
