"""Makes a game from its settings as text. This is the only module that knows the games by name."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from mijnlieff.base.errors import InputError, UnknownGame, expect, suggest
from mijnlieff.base.wording import sentence
from mijnlieff.core.game import Game
from mijnlieff.core.own import is_own_name, own_game
from mijnlieff.core.state import State
from mijnlieff.notation.positions import Moves

from .mijnlieff.box import NAMED_LAYOUTS
from .mijnlieff.reach import REACH_HELP
from .mijnlieff.rules import Rules
from .mnk.rules import MnkRules

LAYOUT_NAMES = tuple(NAMED_LAYOUTS)

# These are all the settings that a game may have, each with its help text.
GAME_SETTINGS = {
    "game": "mijnlieff (the default), tictactoe, mnk:M,N,K, or module:Class for a game of your own",
    "layout": f"rows such as {Rules.layout}, a size such as 5x4, a text file, or one of {', '.join(LAYOUT_NAMES)}",
    "hand": f"each player's tiles, or FIRST/SECOND for a hand each (default: {Rules.hand})",
    "gaps": "block (the default) or cross: what a gap does to a Straight or a Diagonal",
    "opening": "outside (the default) or anywhere: where the first tile may go",
    "reach": REACH_HELP,
}


class Maker(NamedTuple):
    pattern: str  # This regular expression matches the game's names.
    make: Callable[..., Game]  # It takes the name, and the settings that were given.
    settings: tuple[str, ...] = ()


# Each key is the game's name as messages show it.
GAMES = {
    "mijnlieff": Maker("mijnlieff", lambda _, **given: Rules(**given), ("layout", "hand", "gaps", "opening", "reach")),
    "tictactoe": Maker("tic-?tac-?toe", lambda _: MnkRules()),
    "mnk:M,N,K": Maker("mnk.*", MnkRules.named),
}


def make_game(game: str | None = None, **settings: Any) -> Game:
    """Return the game with these settings, as `Game.settings` gives them. A setting that is None takes its default."""
    is_own = is_own_name(game or "")
    name = (game or "mijnlieff").strip()
    name = name if is_own else name.lower()
    given = {key: value for key, value in settings.items() if value is not None}
    makers = [Maker(".*", own_game)] if is_own else GAMES.values()
    maker = next((each for each in makers if re.fullmatch(each.pattern, name)), None)
    if maker is None:
        raise UnknownGame(f"game: {name!r} is unknown; {suggest(name, GAMES)}")
    if strays := [key for key in given if key not in maker.settings]:
        owners = [sentence(each) for each in GAMES if strays[0] in GAMES[each].settings]
        if not owners:
            raise UnknownGame(f"{strays[0]}: no game has such a rule")
        raise InputError(f"{', '.join(strays)}: only {' or '.join(owners)} has such a rule, and the game is {name}")
    return maker.make(name, **given)


def unusual_settings(game: Game) -> dict[str, str]:
    """Return the game's settings that differ from their defaults."""
    settings = game.settings()
    usual = make_game(settings["game"]).settings()
    return {name: value for name, value in settings.items() if value != usual.get(name)}


def chosen_settings(game: Game) -> dict[str, str]:
    """Return the fewest settings from which `make_game` rebuilds the game."""
    name = game.settings()["game"]
    return ({} if name == make_game().settings()["game"] else {"game": name}) | unusual_settings(game)


def rules_in_words(game: Game) -> str:
    """Return the game's name, and whichever rules are not its usual ones."""
    return ", ".join([game.settings()["game"], *(f"{name} {value}" for name, value in unusual_settings(game).items())])


def title_of(game: Game) -> str:
    """Return the game's name for a heading, as in "5 in a row on 8×8"."""
    if game.mnk:
        columns, rows, k = game.mnk
        return game.board_name or f"{k} in a row on {columns}×{rows}"
    if game.is_own:
        return game.settings()["game"].partition(":")[2]
    words = rules_in_words(game)
    return f"{words} ({game.board_name})" if game.board_name and "layout" in unusual_settings(game) else words


def as_position(name: str, start: State | Game | Moves) -> State:
    """Return a position as given, a game's start, or standard Mijnlieff after moves. Errors call it `name`."""
    if isinstance(start, State):
        return start
    if isinstance(start, type) and issubclass(start, Game):
        start = start()
    if isinstance(start, Game):
        return start.start()
    expect(name, start, str | list | tuple, "a position, rules, or moves")
    return make_game().parse(start)
