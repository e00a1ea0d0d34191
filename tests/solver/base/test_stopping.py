"""The contract in `base/stopping.py`, on each game's kernel."""

import time

import pytest

from mijnlieff import MnkRules, Rules
from mijnlieff.base.stopping import Stopped, StopToken

ENDLESS = [Rules("5x5", "pusher=3,straight=3,diagonal=3,puller=3").start(), MnkRules(12, 4, 4).parse("a1")]


@pytest.fixture(params=ENDLESS, ids=["mijnlieff", "mnk"])
def endless(request):
    searcher = request.param.rules.searcher(1)
    return lambda: searcher.margin(request.param)


def test_a_token_stops_at_its_nodes_and_the_one_round_it_goes_on_counting(endless):
    outer, inners = StopToken(), [StopToken(nodes=50_000) for _ in range(2)]

    def work():
        for inner in inners:
            with pytest.raises(Stopped):
                inner.run(endless)

    outer.run(work)
    assert all(inner.is_stopped and 50_000 < inner.nodes < 55_000 for inner in inners)
    assert not outer.is_stopped and outer.nodes == sum(inner.nodes for inner in inners)


def test_another_thread_stops_all_that_a_token_covers(endless):
    outer, inner = StopToken(), StopToken(seconds=600)
    outcome = outer.start(lambda: inner.run(endless))
    while not outer.nodes:
        time.sleep(0.001)
    outer.stop()
    assert isinstance(outcome.exception(10), Stopped) and not inner.is_stopped
    with pytest.raises(Stopped):
        outer.run(endless)


def test_the_deadline_counts_only_the_time_in_kernels(endless):
    token = StopToken(seconds=0.05)
    with pytest.raises(Stopped):
        token.run(lambda: time.sleep(0.2) or endless())
    assert token.nodes > 0
