"""A run's results in words, for the terminal and the report."""

from typing import Literal

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import PLAYERS, Winner
from mijnlieff.core.verdicts import verdict

from ..store.run import Run

Change = Literal["winner", "margin", "none"]


def change_between(a: Bounds, b: Bounds) -> Change | None:
    """Return whether two results differ in "winner", only in "margin", or in "none". None means too little is known."""
    if a.contradicts(b):
        # The winners differ if no outcome fits both.
        outcomes = Bounds(1, None), Bounds(0, 0), Bounds(None, -1)
        return "winner" if all(each.contradicts(a) or each.contradicts(b) for each in outcomes) else "margin"
    return None if None in (a.margin, b.margin) else "none"


def value_in_words(game: Game, margin: int | None, winner: Winner | None, bounds: Bounds | None = None) -> str:
    if bounds is None and margin is None and winner in PLAYERS:  # A count finds only the winner.
        return f"the {winner} player wins"
    return verdict(game, bounds or Bounds.of_value(margin, winner))


def unfinished_in_words(run: Run, name: str = "This run") -> list[str]:
    """Return a line that says that the run is unfinished, or no lines if it is finished."""
    return [] if run.is_finished else [f"{name} is {run.progress_in_words()}."]
