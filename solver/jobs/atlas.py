"""The job `atlas`: solves the game under each of many sets of rules, such as different boards."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from mijnlieff.base.wording import counted, listed
from mijnlieff.core.game import Game
from mijnlieff.core.players import PLAYERS, Winner, winner_of
from mijnlieff.display.terminal import table

from .job import Results, Summary
from .solve import Solve


@dataclass(frozen=True)
class Atlas(Solve):
    name = "atlas"
    default_depth = 0
    has_many_boards = True

    def summary(self, results: Results) -> Summary:
        margins = {game: tree.value() for game, tree in results.trees.items()}
        boards = [
            {**game.settings(), "margin": margin, "winner": winner_of(margin)} for game, margin in margins.items()
        ]
        text = f"With perfect play, {tally_in_words(map(winner_of, margins.values()))}.\n\n{_table(margins)}"
        return Summary({"boards": boards, "depth": self.depth}, text)


def tally_in_words(winners: Iterable[Winner | None]) -> str:
    """Say who wins on how many boards."""
    tally = Counter(winners)
    parts = [f"the {player} player wins {tally[player]:,}" for player in PLAYERS if tally[player]]
    for boards, state in (tally["draw"], "drawn"), (tally[None], "not known yet"):
        if boards:
            parts.append(f"{boards:,} {'is' if boards == 1 else 'are'} {state}")
    return f"of {counted(tally.total(), 'board')}, {listed(parts, ',')}"


def varying_settings(games: Iterable[Game]) -> list[str]:
    """Return the names of the settings whose values differ among these games."""
    settings = [game.settings() for game in games]
    names = dict.fromkeys(name for each in settings for name in each)
    return [name for name in names if len({each.get(name) for each in settings}) > 1]


def settings_to_show(game: Game) -> dict[str, str]:
    """Return a game's settings as a table shows them. Unchanged tiles have no setting, and would leave a blank."""
    return ({"reach": "usual tiles"} if game.tiles else {}) | game.settings()


def _table(margins: dict[Game, int]) -> str:
    shown = varying_settings(margins) or list(next(iter(margins)).settings())
    header = ["board", *shown, "result"]
    rows = [
        [number, *(settings_to_show(game).get(key, "") for key in shown), game.in_words(margin)]
        for number, (game, margin) in enumerate(margins.items(), 1)
    ]
    if "layout" in shown:
        header.append("name")
        for row, game in zip(rows, margins, strict=True):
            row.append(game.board_name or "")
    return table(header, rows, ">")
