"""Confidence intervals for the share of games that have some result, where games may differ in weight."""

from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np

CONFIDENCE = 0.95
_STEPS = np.linspace(-12, 12, 2001)  # These are in standard deviations.


class Share(NamedTuple):
    """An estimate and its confidence interval."""

    value: float
    low: float
    high: float

    def overlaps(self, other: "Share") -> bool:
        return self.low <= other.high and other.low <= self.high


def lower_limit(share: float, squares_with: float, squares_without: float, heaviest: float) -> float:
    """Return the lower end of the confidence interval of a weighted share of games.

    The games' weights add up to 1. `squares_with` and `squares_without` are the sums of the squared weights of the
    games with the result and without it, and `heaviest` is the largest weight.

    The method adds one game of the largest weight without the result, and takes a quantile of the beta distribution
    that has the mean and variance of that sample. With equal weights, this is Clopper and Pearson's exact limit.
    """
    if not share:
        return 0.0
    total = 1 + heaviest
    mean = share / total
    variance = (squares_with * (1 - mean) ** 2 + (squares_without + heaviest**2) * mean**2) / total**2
    size = mean * (1 - mean) / variance
    return min(share, _beta_quantile(size * mean, size * (1 - mean), (1 - CONFIDENCE) / 2))


@lru_cache(1 << 16)
def _beta_quantile(a: float, b: float, probability: float) -> float:
    """Return a quantile of the beta distribution, by integrating over the log-odds, where its density is smooth."""
    spread = sqrt(1 / a + 1 / b + 1 / a**2 + 1 / b**2)
    log_odds = np.log(a / b) + spread * _STEPS
    log_density = a * log_odds - (a + b) * np.logaddexp(0, log_odds)
    density = np.exp(log_density - log_density.max())
    cumulative = (density.cumsum() - density / 2) / density.sum()
    quantile = np.interp(probability, cumulative, log_odds)
    return float(np.exp(-np.logaddexp(0, -quantile)))
