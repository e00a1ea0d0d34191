"""A run's results in words, for the terminal and the report."""

from collections import Counter
from collections.abc import Iterable

from mijnlieff.core.interface import PLAYERS, Game, Winner
from mijnlieff.core.wording import counted
from mijnlieff.games import make_game

from ..store.run import Run


def printable(text: str) -> str:
    """Spells out control characters, which a terminal would obey and a page would hide."""
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def seconds_in_words(seconds: float) -> str:
    return f"{seconds:,.{3 if seconds < 10 else 1}f} s"


def value_in_words(game: Game, margin: int | None, winner: Winner | None) -> str:
    if margin is not None:
        return game.in_words(margin)
    return "not known" if winner is None else "a draw" if winner == "draw" else f"the {winner} player wins"


def tally_in_words(winners: Iterable[Winner | None]) -> str:
    """Who wins on how many boards."""
    tally = Counter(winners)
    parts = [f"the {player} player wins {tally[player]:,}" for player in PLAYERS if tally[player]]
    others = (tally["draw"], "drawn"), (tally[None], "not known yet")
    parts += [f"{boards:,} {'is' if boards == 1 else 'are'} {state}" for boards, state in others if boards]
    return f"of {counted(tally.total(), 'board')}, {', '.join(parts[:-1])}{', and ' * (len(parts) > 1)}{parts[-1]}"


def progress_in_words(run: Run) -> str:
    return f"unfinished: it has {len(run.subtrees):,} of {counted(run.expected, 'subtree')}"


def rules_in_words(game: Game) -> str:
    """The game's name, and whichever rules are not its usual ones."""
    settings = game.settings()
    usual = make_game(settings["game"]).settings()
    return ", ".join(
        [settings["game"], *(f"{name} {value}" for name, value in settings.items() if value != usual[name])]
    )


def varying_settings(games: Iterable[Game]) -> list[str]:
    """The names of the rules that tell these games apart."""
    settings = [game.settings() for game in games]
    names = dict.fromkeys(name for each in settings for name in each)
    return [name for name in names if len({each.get(name) for each in settings}) > 1]
