"""Both orderings in JAX, and what a choice of move costs."""

import jax
import jax.numpy as jnp
import numpy as np
import optax

from mijnlieff.core.masks import KINDS
from mijnlieff.games.mijnlieff.search.features import FEATURES, LEFTS, NEEDS, SPARES
from mijnlieff.games.mijnlieff.search.layers import COST, LAYERS, PREFERENCE, ROUNDS, SUCCESS, UNITS

from .samples import FAILS, SUCCEEDS, UNTRIED


def network(weights, sample):
    """`kernels/network.py`, for one sample: the outputs of each measured move."""
    partners, reach = sample["partners"].astype(float), sample["reach"].astype(float)
    states = jax.nn.relu(sample["position"] @ weights["position"] + sample["squares"] @ weights["square"])
    from_partners = partners[0] @ (states @ weights["line_own"]) + partners[1] @ (states @ weights["line_other"])
    states = jax.nn.relu(states @ weights["line_self"] + weights["line_bias"] + from_partners)

    def move_states(round_, hand):
        bias = weights["move_tile"].reshape(ROUNDS, KINDS, -1, UNITS)[round_, jnp.arange(KINDS), hand]
        kept, sent = (
            states @ weights[name].reshape(ROUNDS, UNITS, UNITS)[round_] for name in ("move_self", "move_reply")
        )
        return bias[:, None] + kept + reach @ sent

    for round_, hand in enumerate(sample["hands"]):
        states = states + (jax.nn.relu(move_states(round_, hand)) * (hand > 0)[:, None, None]).max(axis=0)
    moves = move_states(ROUNDS - 1, sample["hands"][0])[sample["tile"], sample["square"]]
    moves = jax.nn.relu(moves + sample["moves"] @ weights["move_inputs"])
    return jax.nn.relu(moves @ weights["last"] + weights["last_bias"]) @ weights["outputs"].T


def prices(sample):
    """What trying each move first would cost: after a failure, another move must still be found."""
    succeeds = sample["outcomes"] == SUCCEEDS
    cheapest = jnp.min(sample["nodes"], where=succeeds, initial=jnp.inf)
    return sample["nodes"] + ~succeeds * 1.5 * cheapest + 2, cheapest + 2


def regret(preferences, sample):
    """Low when the likely moves are cheap. The cross-entropy term keeps a good move from being ruled out early."""
    price, cheapest = prices(sample)
    is_tried = sample["outcomes"] != UNTRIED
    chances = jax.nn.log_softmax(jnp.where(is_tried, preferences, -1e4))
    target = jnp.where(is_tried, (cheapest / price) ** 3 * jnp.where(sample["outcomes"] == SUCCEEDS, 1, 0.1), 0)
    return jnp.log(jnp.exp(chances) @ price / cheapest) - 0.3 * target @ chances / target.sum()


def waste(preferences, sample):
    """The log of the nodes that this order takes to its first success, over those of the cheapest move."""
    succeeds = sample["outcomes"] == SUCCEEDS
    first_success = jnp.max(preferences, where=succeeds, initial=-jnp.inf)
    failures = jnp.sum(sample["nodes"], where=~succeeds & (preferences >= first_success))
    success = jnp.max(sample["nodes"], where=succeeds & (preferences == first_success), initial=0)
    return jnp.log((failures + success + 2) / prices(sample)[1])


class Network:
    """Its parameters are its weights, scaled so that each input matters alike."""

    rate = 4e-3

    def __init__(self, arrays):
        def spread(name):
            values = np.concatenate([each[name].reshape(-1, each[name].shape[-1])[:50_000] for each in arrays])
            return 1 / (0.5 + np.sqrt(np.mean(np.square(values, dtype=float), axis=0)))[:, None]

        self.scales = {"position": spread("position"), "square": spread("squares"), "move_inputs": spread("moves")}
        self.scales |= {"move_reply": 0.3, "line_own": 0.5, "line_other": 0.5}

    def start(self, rng):
        sizes = {name: 0.02 if "bias" in name else 0.15 for name in LAYERS}
        return {name: rng.normal(0, sizes[name], (rows, UNITS)).astype(np.float32) for name, rows in LAYERS.items()}

    def weights(self, parameters):
        return {name: values * self.scales.get(name, 1) for name, values in parameters.items()}

    def preferences(self, parameters, sample):
        return network(self.weights(parameters), sample)[:, PREFERENCE]

    def loss(self, parameters, sample):
        outputs, outcomes = network(self.weights(parameters), sample), sample["outcomes"]
        is_known = (outcomes == SUCCEEDS) | (outcomes == FAILS)
        success = optax.sigmoid_binary_cross_entropy(outputs[:, SUCCESS], outcomes == SUCCEEDS)
        cost = optax.huber_loss(outputs[:, COST], jnp.log(sample["nodes"] + 2))
        return regret(outputs[:, PREFERENCE], sample) + jnp.mean(success + cost, where=is_known)


class Linear:
    """The quick ordering. Its weights are smooth across the stages, so that rare stages borrow from common ones."""

    rate = 5e-2
    SCALE = 48  # from a preference to a 16-bit weight

    def __init__(self, arrays):
        features = np.concatenate([each["features"][each["outcomes"] != UNTRIED][:50_000] for each in arrays])
        self.spread = features.std(axis=0) + 0.1
        spare, left, need = np.indices((SPARES, LEFTS, NEEDS)).reshape(3, -1)
        depth, need, spare = (np.clip(left, 5, 13) - 9) / 4, need / (NEEDS // 2) - 1, spare / (SPARES - 1)
        is_odd = left % 2 - 0.5
        terms = [depth**0, depth, depth**2, need, need**2, need * depth, is_odd, is_odd * depth]
        self.basis = np.stack([*terms, spare, spare * depth, spare * need, spare * is_odd], axis=1)

    def start(self, _):
        return np.zeros((self.basis.shape[1], len(FEATURES)), np.float32)

    def weights(self, parameters):
        whole = np.rint(self.basis @ np.asarray(parameters) / self.spread * self.SCALE).astype(int)
        return dict(zip(FEATURES, whole.T.reshape(-1, SPARES, LEFTS, NEEDS), strict=True))

    def preferences(self, parameters, sample):
        return sample["features"] / self.spread @ (jnp.asarray(self.basis)[sample["stage"]] @ parameters)

    def loss(self, parameters, sample):
        return regret(self.preferences(parameters, sample), sample)


class Random:
    """What the others are measured against."""

    def preferences(self, _, sample):
        key = jax.random.key(sample["nodes"].sum().astype(int))
        return jax.random.uniform(key, sample["nodes"].shape)
