"""The checker of Breaker's wins, and the fit of its network."""

import numba
import numpy as np
import pytest
from breaker_check.adviser import advise, new_adviser
from breaker_check.checker import Unproved, check

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("breaker")]

LIES = ("none", "no pairs", "no position", "no moves", "two replies", "one pair for all", "a pair twice", "no reply")


@numba.njit
def lie(adviser, usable, empty, unanswered):
    honest, kind = adviser
    reply, pairs, usable_left, empty_left, moves = advise(honest, usable, empty, unanswered)
    if kind == 1:
        pairs = pairs[:0]
    elif kind == 2:
        usable_left = empty_left = 0
    elif kind == 3:
        moves = moves[:-1][:1]
    elif kind == 4:
        reply, pairs, usable_left, empty_left = empty, pairs[:0], 0, 0
    elif kind == 5:
        pairs, usable_left, empty_left = np.array([0]), 0, 0
    elif kind == 6:
        pairs = np.concatenate((pairs, pairs))
    elif kind == 7:
        reply = 0
    return reply, pairs, usable_left, empty_left, moves


def checked(sizes, kind="none"):
    return [move for move, _ in check(*sizes, lie, (new_adviser(*sizes, 8), LIES.index(kind)))]


@pytest.mark.parametrize(("sizes", "first_moves"), [((7, 7, 5), 10), ((9, 6, 5), 15), ((8, 8, 6), 10), ((4, 4, 4), 3)])
def test_it_checks_draws(sizes, first_moves):
    assert len(checked(sizes)) == first_moves


@pytest.mark.parametrize("sizes", [(3, 3, 3), (4, 3, 3), (6, 5, 4), (9, 4, 4), (8, 8, 4), (2, 2, 1)])
def test_it_passes_no_board_where_blocking_is_not_enough(sizes):
    with pytest.raises(Unproved):
        checked(sizes)


@pytest.mark.parametrize("kind", LIES[1:])
def test_it_catches_an_adviser_that_lies(kind):
    with pytest.raises(Unproved):
        checked((7, 7, 5), kind)


def test_the_fit_states_the_network_that_the_kernel_runs():
    pytest.importorskip("optax")
    import fit_breaker as fit

    from mijnlieff.games.mnk.search.breaker.cost import E_FOLD
    from mijnlieff.games.mnk.search.breaker.lookahead import guess_cost

    scratch, weights = new_adviser(8, 8, 5, 0)[0], fit.weights_of(fit.start(afresh=False))
    empty = ~(1 << 27 | 1 << 28)  # d4 and e4 are the attacker's
    guess_cost(scratch, empty, 0, False)
    for reply, cost in zip(scratch["replies"][1].copy(), scratch["costs"][1].copy(), strict=True):
        assert float(fit.guess(weights, fit.patterns_of(scratch, ~reply, empty))) == pytest.approx(
            cost / E_FOLD, abs=0.01
        )
