"""The script that fits the orderings, on a few samples."""

import json
import pickle
import random
import re

import fit_ordering
import numpy as np
import pytest
from ordering.batches import describe
from ordering.samples import FAILS, HELD_OUT, SUCCEEDS, collect, random_rules

from benchmarks.searches import WIDE_BOARDS
from mijnlieff.games import make_game
from mijnlieff.games.mijnlieff.search.features import FEATURES
from mijnlieff.games.mijnlieff.search.layers import DEPTHS, read_network
from mijnlieff.games.mijnlieff.search.wide.compiled import CompiledSearch

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def samples():
    return collect(4e5, range(10, 12), seed=0)


@pytest.fixture
def models(monkeypatch):
    """The models, with one width of sample and a quicker compiler, since compiling takes longer than these fits."""
    models = pytest.importorskip("ordering.models", reason="needs the fit extra")
    monkeypatch.setattr("ordering.batches.WIDTHS", (25,))
    models.jax.config.update("jax_disable_most_optimizations", True)
    return models


def test_the_benchmarks_games_are_never_sampled():
    assert {make_game(**each) for each in [{}, *WIDE_BOARDS.values()]} == HELD_OUT
    rng = random.Random(0)
    assert not HELD_OUT & {random_rules(rng) for _ in range(400)}


def test_a_samples_moves_succeed_exactly_when_its_position_does(samples):
    assert {SUCCEEDS, FAILS} <= {outcome for each in samples for outcome in each.outcomes}
    searches = {rules: CompiledSearch(rules.masks, 1) for rules in {each.rules for each in samples}}
    assert all(
        searches[each.rules].probe(each.bits, each.to_gain) == (each.outcomes == SUCCEEDS).any() for each in samples
    )


@pytest.mark.parametrize("ordering", DEPTHS)
def test_the_kernel_and_the_model_are_the_same_network(samples, models, ordering):
    network = models.jax.jit(models.network)
    weights = {name: each.astype(np.float32) for name, each in read_network(ordering).items()}
    for sample in samples[:: len(samples) // 8]:
        search = CompiledSearch(sample.rules.masks, 0)
        search.tables["deep_from"] = 0 if ordering == "deep" else 99
        in_jax = network(weights, describe(search, sample)[1])
        in_kernel = search.scratch["outputs"][sample.outcomes != 0]
        assert np.abs(in_kernel).max() > 0.1
        assert np.asarray(in_jax)[: len(in_kernel)] == pytest.approx(in_kernel, abs=1e-3)


@pytest.mark.parametrize("ordering", ["quick", "shallow"])
def test_a_fit_from_nothing_gains_and_writes_its_file(samples, models, ordering, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("ordering.training.BATCH", 32)
    (tmp_path / "samples").write_bytes(pickle.dumps(samples))
    rng, shapes = np.random.default_rng(0), {name: each.shape for name, each in read_network("shallow").items()}
    untaught = {name: rng.normal(0, 0.02, shape) for name, shape in shapes.items()}
    monkeypatch.setattr("ordering.models.read_network", lambda _: untaught)
    fit_ordering.main(["fit", ordering, str(tmp_path / "samples"), "--epochs", "4", "--out", str(tmp_path)])
    after, before = map(float, re.findall(r"\d+\.\d+", capsys.readouterr().out))
    assert after < before
    if ordering == "quick":
        assert list(json.loads((tmp_path / "weights.json").read_text())) == FEATURES
    else:
        assert {name: each.shape for name, each in np.load(tmp_path / "shallow.npz").items()} == shapes
