"""The one guess at what a search will cost, for a dry run and for the warning before a long search."""

from math import sqrt
from typing import NamedTuple, Self

from mijnlieff.base.wording import duration

_LONG_SECONDS = 120


class CostGuess(NamedTuple):
    """The fewest and the most seconds that some work is likely to take on one core."""

    low: float
    high: float

    @classmethod
    def of(cls, effort: float, error: float) -> Self:
        """Return the range for an effort, as from `State.effort`, that may be `error` times too high or too low."""
        return cls(effort / error, effort * error)

    def hours_in_words(self) -> str:
        return " to ".join(f"{float(f'{seconds / 3600:.2g}'):,f}".rstrip("0").rstrip(".") for seconds in self)

    def warning(self, cores: float = 1) -> str | None:
        """Return a warning if the work is likely to keep so many cores busy for minutes."""
        if sqrt(self.low * self.high) / cores <= _LONG_SECONDS:
            return None
        wait = f"{duration(self.low / cores)} to {duration(self.high / cores)}"
        guess = f"{self.hours_in_words()} core-hours, or {wait} from now"
        return f"This search may be long: a rough guess is {guess}. Ctrl-C stops it."
