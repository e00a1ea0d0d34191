"""A run's results in words, for the terminal and the report."""

from collections import Counter
from collections.abc import Iterable

from mijnlieff.core.interface import Game
from mijnlieff.core.players import PLAYERS, Winner
from mijnlieff.core.wording import counted

from ..store.run import Run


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


def varying_settings(games: Iterable[Game]) -> list[str]:
    """The names of the rules that tell these games apart."""
    settings = [game.settings() for game in games]
    names = dict.fromkeys(name for each in settings for name in each)
    return [name for name in names if len({each.get(name) for each in settings}) > 1]
