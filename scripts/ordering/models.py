"""The networks and the quick ordering in JAX, and the losses that they are fitted to."""

import json

import jax
import jax.numpy as jnp
import numpy as np
import optax

from mijnlieff.core.masks import KINDS, MAX_OF_A_KIND
from mijnlieff.games.mijnlieff.search.features import FEATURES, STAGES, STAGES_BY_GAIN, STAGES_BY_SPARE, WEIGHTS_FILE
from mijnlieff.games.mijnlieff.search.layers import (
    COST,
    PREFERENCE,
    SUCCESS,
    UNITS,
    cost_offset,
    network_file,
    read_network,
)

from .samples import FAILS, SUCCEEDS, UNTRIED


def network(weights, sample):
    """Return the outputs for each measured move of one sample, as `kernels/network.py` computes them."""
    partners = sample["partners"].astype(float)
    reach = sample["reach"].astype(float)
    states = jax.nn.relu(sample["position"] @ weights["position"] + sample["squares"] @ weights["square"])
    shares = (jnp.arange(len(states)) < sample["empties"]) / sample["empties"]  # The other rows are padding.

    def through(name, number):
        return states @ weights[name].reshape(-1, UNITS, UNITS)[number]

    def move_states(round_, hand):
        bias = weights["move_tile"].reshape(-1, KINDS, MAX_OF_A_KIND + 1, UNITS)[round_, jnp.arange(KINDS), hand]
        return bias[:, None] + through("move_self", round_) + reach @ through("move_reply", round_)

    for block, bias in enumerate(weights["line_bias"]):
        from_partners = partners[0] @ through("line_own", block) + partners[1] @ through("line_other", block)
        from_all = shares @ states @ weights["line_all"].reshape(-1, UNITS, UNITS)[block]
        states = jax.nn.relu(through("line_self", block) + bias + from_all + from_partners)
        for round_, hand in enumerate(sample["hands"], 2 * block):
            states = states + (jax.nn.relu(move_states(round_, hand)) * (hand > 0)[:, None, None]).max(axis=0)
    moves = move_states(-1, sample["hands"][0])[sample["tile"], sample["square"]]
    moves = jax.nn.relu(moves + sample["moves"] @ weights["move_inputs"])
    return jax.nn.relu(moves @ weights["last"] + weights["last_bias"]) @ weights["outputs"].T


def has_choice(sample):
    """Return whether the order matters. Where every move fails, a sample teaches only chances and costs."""
    return (sample["outcomes"] == SUCCEEDS).any(axis=-1)


def prices(sample):
    """Return the nodes if each move is tried first, and the cheapest success's. A failure still needs another move."""
    succeeds = sample["outcomes"] == SUCCEEDS
    cheapest = jnp.min(sample["nodes"], where=succeeds, initial=sample["nodes"].max())
    return sample["nodes"] + ~succeeds * 1.5 * cheapest + 2, cheapest + 2


def regret(preferences, sample):
    """Return a loss that is low if the preferred moves are cheap. Its cross-entropy term keeps good moves in play."""
    price, cheapest = prices(sample)
    is_tried = sample["outcomes"] != UNTRIED
    chances = jax.nn.log_softmax(jnp.where(is_tried, preferences, -1e4))
    target = jnp.where(is_tried, (cheapest / price) ** 3 * jnp.where(sample["outcomes"] == SUCCEEDS, 1, 0.1), 0)
    expected_price = jnp.exp(chances) @ price
    cross_entropy = -target @ chances / target.sum()
    return has_choice(sample) * (jnp.log(expected_price / cheapest) + 0.3 * cross_entropy)


def waste(preferences, sample):
    """Return the log of the nodes that this order takes to its first success, over those of the cheapest move."""
    succeeds = sample["outcomes"] == SUCCEEDS
    first_success = jnp.max(preferences, where=succeeds, initial=-jnp.inf)
    failures = jnp.sum(sample["nodes"], where=~succeeds & (preferences >= first_success))
    success = jnp.max(sample["nodes"], where=succeeds & (preferences == first_success), initial=0)
    return jnp.log((failures + success + 2) / prices(sample)[1])


class Network:
    """A network to fit, from the package's weights. Its parameters are scaled so that each input matters alike."""

    rate = 3e-3

    def __init__(self, name, arrays):
        self.name = name

        def spread(name):
            values = np.concatenate([each[name].reshape(-1, each[name].shape[-1])[:50_000] for each in arrays])
            return 1 / (0.5 + np.sqrt(np.mean(np.square(values, dtype=float), axis=0)))[:, None]

        self.scales = {"position": spread("position"), "square": spread("squares"), "move_inputs": spread("moves")}
        self.scales |= {"move_reply": 0.3, "line_own": 0.5, "line_other": 0.5}

    def start(self):
        return {name: jnp.float32(each / self.scales.get(name, 1)) for name, each in read_network(self.name).items()}

    def weights(self, parameters):
        return {name: values * self.scales.get(name, 1) for name, values in parameters.items()}

    def write(self, parameters, folder):
        weights = {name: np.asarray(each, np.float16) for name, each in self.weights(parameters).items()}
        np.savez(folder / network_file(self.name).name, **weights)

    def preferences(self, parameters, sample):
        return network(self.weights(parameters), sample)[:, PREFERENCE]

    def loss(self, parameters, sample):
        outputs = network(self.weights(parameters), sample)
        outcomes = sample["outcomes"]
        is_known = (outcomes == SUCCEEDS) | (outcomes == FAILS)
        success = optax.sigmoid_binary_cross_entropy(outputs[:, SUCCESS], outcomes == SUCCEEDS) * is_known
        # For a move that was given up, this is only a lower bound.
        size = jnp.log(sample["nodes"] + 2) - cost_offset(sample["position"])
        cost = optax.huber_loss(outputs[:, COST], size) * (is_known | (outputs[:, COST] < size))
        return regret(outputs[:, PREFERENCE], sample) + jnp.mean(success + cost, where=outcomes != UNTRIED)


class Linear:
    """The quick ordering. Its weights are smooth across the stages, so that rare stages borrow from common ones."""

    rate = 5e-2
    SCALE = 48  # This turns a preference into a 16-bit weight.

    def __init__(self, arrays):
        features = np.concatenate([each["features"][each["outcomes"] != UNTRIED][:50_000] for each in arrays])
        self.spread = features.std(axis=0) + 0.1
        spare, left, to_gain = np.indices(STAGES).reshape(3, -1)
        depth = (np.clip(left, 5, 13) - 9) / 4
        to_gain = to_gain / (STAGES_BY_GAIN // 2) - 1
        spare = spare / (STAGES_BY_SPARE - 1)
        is_odd = left % 2 - 0.5
        terms = [depth**0, depth, depth**2, to_gain, to_gain**2, to_gain * depth, is_odd, is_odd * depth]
        self.basis = np.stack([*terms, spare, spare * depth, spare * to_gain, spare * is_odd], axis=1)

    def start(self):
        return np.zeros((self.basis.shape[1], len(FEATURES)), np.float32)

    def write(self, parameters, folder):
        whole = np.rint(self.basis @ np.asarray(parameters) / self.spread * self.SCALE).astype(int)
        weights = zip(FEATURES, whole.T.reshape(-1, *STAGES).tolist(), strict=True)
        rows = (f'  "{name}": {json.dumps(each, separators=(",", ":"))}' for name, each in weights)
        (folder / WEIGHTS_FILE.name).write_text("{\n" + ",\n".join(rows) + "\n}\n")

    def preferences(self, parameters, sample):
        return sample["features"] / self.spread @ (jnp.asarray(self.basis)[sample["stage"]] @ parameters)

    def loss(self, parameters, sample):
        return regret(self.preferences(parameters, sample), sample)
