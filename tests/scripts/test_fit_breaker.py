"""The fit of the network in Breaker's search."""

import pytest

from mijnlieff import MnkRules

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("breaker")]


def test_the_fit_states_the_network_that_the_kernel_runs():
    pytest.importorskip("optax")
    import fit_breaker as fit

    from mijnlieff.games.mnk.search.breaker.cost import E_FOLD
    from mijnlieff.games.mnk.search.breaker.lookahead import guess_cost
    from mijnlieff.games.mnk.search.breaker.scratch import new_scratch

    scratch, weights = new_scratch(MnkRules(8, 8, 5).masks), fit.weights_of(fit.start(afresh=False))
    empty = ~(1 << 27 | 1 << 28)  # The attacker has d4 and e4.
    guess_cost(scratch, empty, 0, False)
    for reply, cost in zip(scratch["replies"][1].copy(), scratch["costs"][1].copy(), strict=True):
        assert float(fit.guess(weights, fit.patterns_of(scratch, ~reply, empty))) == pytest.approx(
            cost / E_FOLD, abs=0.01
        )
