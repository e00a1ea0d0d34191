"""The confidence intervals of a match cover the true values at least as often as they claim."""

from collections import Counter
from math import comb

import numpy as np
import pytest

from mijnlieff import MnkRules, Rules
from mijnlieff.cluster import match
from mijnlieff.results import compare_runs
from mijnlieff.results.compare.chances import RESULTS, Chances

START = MnkRules().start()
FIRST_MOVE_COPIES = [len(twins) for _, twins in Rules().start().distinct_children()]
EVEN = (0.45, 0.1, 0.45)  # These are the probabilities of a win, a draw and a loss.
ALWAYS_WON = (1, 0, 0)
# Each opening has its copies, its number of games and its probabilities.
MATCHES = {
    "three games": [(1, 3, EVEN)],
    "lopsided": [(1, 30, (0.93, 0.02, 0.05))],
    "nearly all drawn": [(1, 100, (0, 0.97, 0.03))],
    "two games after each first move": [(copies, 2, (0.8, 0.1, 0.1)) for copies in FIRST_MOVE_COPIES],
    "only the heavy opening is in doubt": [(8, 10, EVEN), *[(1, 10, ALWAYS_WON)] * 24],
    "the heavy opening is rarely lost": [(40, 5, (0.8, 0, 0.2)), *[(1, 50, ALWAYS_WON)] * 8],
    "an opening has barely begun": [(4, 100, ALWAYS_WON), (4, 100, ALWAYS_WON), (1, 2, (0.3, 0.1, 0.6))],
    "an opening has no games": [(4, 100, (0.9, 0.1, 0)), (4, 100, EVEN), (1, 0, (0, 0, 1))],
}


def opening(wins, draws, losses, copies=1):
    endings = Counter({1: int(wins), 0: int(draws), -1: int(losses)})
    return Chances.of_opening(START, copies, endings, endings.total()) if endings.total() else Chances(START, copies)


def simulated_coverage(openings, trials, seed=0):
    """Return how often the score's interval, and then each share's, holds the true value."""
    random = np.random.default_rng(seed)
    shares = np.average([each[2] for each in openings], axis=0, weights=[each[0] for each in openings])
    truths = [shares[0] + shares[1] / 2, *shares]
    covered = np.zeros(4)
    for _ in range(trials):
        played = [opening(*random.multinomial(games, odds), copies) for copies, games, odds in openings]
        pool = Chances.pooled(START, 1, played)
        found = [pool.score("first"), *map(pool.share, RESULTS)]
        covered += [each.low <= truth <= each.high for each, truth in zip(found, truths, strict=True)]
    return covered / trials


def least_exact_coverage(games, steps=100):
    """Return the least coverage of one opening's score over a grid of probabilities, from every possible sample."""
    samples = np.array([(w, d, games - w - d) for w in range(games + 1) for d in range(games + 1 - w)])
    ways = np.array([float(comb(games, w) * comb(games - w, d)) for w, d, _ in samples.tolist()])
    _, lows, highs = np.array([opening(*each).score("first") for each in samples]).T
    coverages = []
    for wins in range(steps + 1):
        for draws in range(steps + 1 - wins):
            odds = np.array([wins, draws, steps - wins - draws]) / steps
            score = odds[0] + odds[1] / 2
            is_covered = (lows <= score) & (score <= highs)
            coverages.append((ways * (odds**samples).prod(axis=1))[is_covered].sum())
    return min(coverages)


@pytest.mark.parametrize("name", MATCHES)
def test_simulated_matches_are_covered(name):
    assert min(simulated_coverage(MATCHES[name], trials=1000)) >= 0.95


@pytest.mark.parametrize("games", [1, 2, 5, 10, 25])
def test_one_openings_score_is_covered_whatever_the_players(games):
    assert least_exact_coverage(games) >= 0.95


def test_one_openings_shares_have_clopper_and_pearsons_interval():
    low, high = opening(81, 0, 182).share("first")[1:]

    def tail(probability, wins):
        return sum(comb(263, each) * probability**each * (1 - probability) ** (263 - each) for each in wins)

    assert [tail(low, range(81, 264)), tail(high, range(82))] == pytest.approx([0.025, 0.025], abs=2e-5)
    assert opening(0, 0, 20).share("first") == pytest.approx((0, 0, 1 - 0.025 ** (1 / 20)), abs=1e-4)


def test_many_games_give_an_interval_as_tight_as_the_normal_one():
    score = opening(500_000, 0, 500_000).score("second")
    assert [0.5 - score.low, score.high - 0.5] == pytest.approx([1.96 * 0.5 / 1000] * 2, rel=0.01)


def test_copies_of_one_game_say_no_more_than_that_game(tmp_path):
    def first_square(position):
        return position.legal_moves()[0]

    def played(games):
        out = tmp_path / str(games)
        return compare_runs(match(START, first_square, first_square, games, 0, out, executor="threads", progress=False))

    many = played(1000)
    assert (many["games"], many["distinct_games"], many["score"]) == (1000, 1, 1)
    assert many["score_low"] == played(1)["score_low"] == pytest.approx(0.025, abs=1e-4)
