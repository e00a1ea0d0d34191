"""Lower and upper bounds on a margin."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from .players import Player, Winner


class Bounds(NamedTuple):
    """Proved bounds on the first player's margin. A side on which nothing is proved is None."""

    at_least: int | None = None
    at_most: int | None = None

    @property
    def margin(self) -> int | None:
        """The exact margin if the bounds have met, and otherwise None."""
        return self.at_least if self.at_least == self.at_most else None

    @property
    def exact(self) -> int:
        """The exact margin, for a caller who knows that the bounds have met."""
        assert self.at_least is not None and self.at_least == self.at_most
        return self.at_least

    def answer(self, target: int) -> bool | None:
        """Return whether the margin is at least `target`, or None if these bounds don't tell."""
        if self.at_least is not None and self.at_least >= target:
            return True
        return False if self.at_most is not None and self.at_most < target else None

    @property
    def winner(self) -> Winner | None:
        low, high = self
        if low is not None and low > 0:
            return "first"
        return "second" if high is not None and high < 0 else "draw" if low == high == 0 else None

    def within(self, other: Bounds) -> Bounds:
        """Return the intersection of these bounds and the other bounds."""
        low, high = self
        other_low, other_high = other
        return Bounds(
            other_low if low is None or (other_low is not None and other_low > low) else low,
            other_high if high is None or (other_high is not None and other_high < high) else high,
        )

    def ceiling_of(self, player: Player | None) -> Bounds:
        """Return just the bound that limits what `player` can get. It also holds after any move by that player."""
        return Bounds(None, self.at_most) if player == "first" else Bounds(self.at_least, None)

    def next_target(self, likeliest: int) -> int:
        """Return the margin nearest to `likeliest` for which these bounds leave open whether it is reached."""
        target = likeliest if self.at_least is None else max(likeliest, self.at_least + 1)
        return target if self.at_most is None else min(target, self.at_most)

    def contradicts(self, other: Bounds) -> bool:
        edges = (self.at_least, other.at_most), (other.at_least, self.at_most)
        return any(low is not None and high is not None and low > high for low, high in edges)

    @classmethod
    def of_value(cls, margin: int | None, winner: Winner | None) -> Bounds:
        """Return the bounds that follow from a margin or, if that is None, from who wins."""
        if margin is not None or winner is None:
            return cls(margin, margin)
        return {"first": cls(1, None), "second": cls(None, -1), "draw": cls(0, 0)}[winner]

    @classmethod
    def of_answer(cls, target: int, answer: bool) -> Bounds:
        """Return the bound that follows from a probe's answer to whether the margin is at least `target`."""
        return cls(target, None) if answer else cls(None, target - 1)

    @classmethod
    def of_choice(cls, player: Player | None, options: Sequence[Bounds]) -> Bounds:
        """Return the bounds of a position in which `player` chooses among moves with these bounds."""
        best = max if player == "first" else min
        lows = best(-math.inf if each.at_least is None else each.at_least for each in options)
        highs = best(math.inf if each.at_most is None else each.at_most for each in options)
        return cls(*(None if math.isinf(edge) else int(edge) for edge in (lows, highs)))


UNBOUNDED = Bounds()
