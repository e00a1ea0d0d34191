"""One measurement of an ablation."""

from typing import Literal, NamedTuple

from mijnlieff.core.game import Game


class Row(NamedTuple):
    """A search with this technique and all before it. What wasn't measured is None.

    A row that is "counted" wasn't run, but its nodes are exact. In one that is "cut off", they are the budget.
    """

    rules: Game
    technique: str
    method: Literal["searched", "counted", "cut off"]
    nodes: int
    stored: int | None = None  # positions in the table at the end
    evicted: int | None = None  # positions that the table dropped for want of room
    seconds: float | None = None
    margin: int | None = None
