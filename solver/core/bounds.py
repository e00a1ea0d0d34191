"""What is proved of a margin before it is known."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from .players import Player, sign_of


class Bounds(NamedTuple):
    """On the first player's margin. None where nothing is proved."""

    at_least: int | None = None
    at_most: int | None = None

    @property
    def margin(self) -> int | None:
        return self.at_least if self.at_least == self.at_most else None

    def after_probe(self, player: Player | None, lines: int, *, is_secured: bool) -> Bounds:
        """With the answer to whether `player` can end `lines` ahead, which must be news."""
        edge = sign_of(player) * (lines if is_secured else lines - 1)
        return Bounds(edge, self.at_most) if is_secured == (player == "first") else Bounds(self.at_least, edge)

    @classmethod
    def of_choice(cls, player: Player | None, options: Sequence[Bounds]) -> Bounds:
        """Of a position in which `player` chooses among these."""
        best = max if player == "first" else min
        lows = best(-math.inf if each.at_least is None else each.at_least for each in options)
        highs = best(math.inf if each.at_most is None else each.at_most for each in options)
        return cls(*(None if math.isinf(edge) else int(edge) for edge in (lows, highs)))

    def in_words(self) -> str:
        low, high = (None if edge is None else f"{edge:+}" if edge else "0" for edge in self)
        if low and high:
            return f"the first player's margin is {low if low == high else f'from {low} to {high}'}"
        if low or high:
            return f"the first player's margin is {f'at least {low}' if low else f'at most {high}'}"
        return "no bound is proved yet"
