"""Fits the network that guesses the cost of Breaker's proofs, for five in a row, and writes it into the package.

python scripts/fit_breaker.py [--rounds N] [--afresh]

It is value iteration. Each round walks down the proofs that the network would now make, and fits it to what it says a
move further on: a position costs as much as the cheapest replies to all its moves.
"""

import argparse
from functools import cache

import jax
import jax.numpy as jnp
import numba
import numpy as np
import optax

from mijnlieff import MnkRules
from mijnlieff.games.mnk.search import MAX_SQUARES
from mijnlieff.games.mnk.search.breaker.cost import E_FOLD, list_replies, look_around
from mijnlieff.games.mnk.search.breaker.lookahead import look_ahead
from mijnlieff.games.mnk.search.breaker.needs import keep_least, simplify
from mijnlieff.games.mnk.search.breaker.work import AXES, LAYERS, SIGHT, UNITS, VIEWS, WEIGHTS_FILE, new_work
from mijnlieff.games.mnk.search.memory import signed
from mijnlieff.jit.bits import popcount, row_pointer

BOARDS = [(8, 8), (8, 8), (8, 8), (7, 7), (12, 5), (9, 6), (9, 7)]
SAMPLES, KEPT = 256, 8  # from each board in a round; the rounds whose samples are fitted
BATCH = 128
FOCUS = 0.9  # a walk takes each of the attacker's moves in proportion to this power of its work
STRAYS = 0.15  # the chance that a walk takes a reply that isn't the cheapest
POOLING = 1 / 8  # keeps the pooled sums near 1 in the fit


@numba.njit
def reply_to(work, empty):
    """To the lines at depth 1, once the attacker has moved. Returns it, and the squares left on lines; or zeros."""
    squares, threats = keep_least(row_pointer(work.lines, 1), row_pointer(work.lines, 2), empty, 0)
    if popcount(threats) > 1:
        return 0, 0
    count = list_replies(work, 2, squares, empty & squares, threats)
    rank = min(count - 1, np.random.geometric(0.6)) if np.random.random() < STRAYS else 0
    reply = work.replies[2][np.argsort(work.costs[2][:count])[rank]]
    return reply, squares & ~reply


@numba.njit
def lanes_of(work, squares, empty):
    """The network's input: for each empty square on a line, a row of weights for each lane. The others get row 0."""
    look_around(work, squares, empty & squares)
    is_shown = (empty & squares) >> np.arange(MAX_SQUARES) & 1
    return ((work.views[:AXES] * VIEWS + work.views[AXES:]) * is_shown).T


@numba.njit
def walk(work, everywhere, lanes, costs, seed):
    """Fills `lanes` with positions after Breaker's replies, and `costs` with theirs, as natural logarithms."""
    np.random.seed(seed)
    empty = squares = sample = 0
    while sample < len(costs):
        if squares:
            lanes[sample] = lanes_of(work, squares, empty)
        else:
            empty = squares = everywhere
        costs[sample] = look_ahead(work, 1, empty, ~squares) / E_FOLD
        sample += empty != everywhere
        shares = np.cumsum(np.exp(FOCUS * work.move_costs / E_FOLD) * (work.move_costs > 0))
        if shares[-1]:
            _, squares, aside = simplify(row_pointer(work.lines, 0), row_pointer(work.lines, 1), empty, ~squares)
            empty &= ~aside & ~(1 << np.searchsorted(shares, np.random.random() * shares[-1], side="right"))
        reply, squares = reply_to(work, empty) if shares[-1] else (0, 0)
        empty ^= reply


@cache
def lane_classes():
    """Lanes that share their weights: mirror images, and all that are too short for a line."""
    pairs = [(left, right) for left in range(VIEWS) for right in range(VIEWS)]
    is_short = [left.bit_length() + right.bit_length() - 2 < SIGHT for left, right in pairs]
    return np.where(is_short, 1, [min(pair) * VIEWS + max(pair) for pair in pairs])


def weights_of(parameters):
    """As the kernel takes them. Row 0 of the lanes, which stands for no square, is zero."""
    return {**parameters, "lanes": (POOLING * parameters["lanes"][lane_classes()]).at[0].set(0)}


def guess(weights, lanes):
    pooled = jax.nn.relu(weights["lanes"][lanes].sum(axis=-2)).sum(axis=-2)
    hidden = jax.nn.relu(pooled @ weights["hidden"] + weights["hidden_bias"][0])
    return hidden @ weights["outputs"][0] + pooled @ weights["outputs"][1]


def loss(parameters, lanes, costs):
    """Least at the logarithm of the mean cost, since costs add up; but no one sample may pull too hard."""
    short = costs - guess(weights_of(parameters), lanes)
    capped = jnp.minimum(short, 1.5)
    return jnp.mean(jnp.exp(capped) * (1 + short - capped) - short - 1)


def start(afresh):
    if not afresh:
        with np.load(WEIGHTS_FILE) as weights:
            return {name: jnp.asarray(weights[name] / (POOLING if name == "lanes" else 1)) for name in LAYERS}
    rng = np.random.default_rng(0)
    return {name: jnp.asarray(rng.normal(0, 0.1, (rows, UNITS)), np.float32) for name, rows in LAYERS.items()}


def fit(rounds, afresh, rate=0.003):
    steps = len(BOARDS) * SAMPLES * KEPT // 2 // BATCH
    optimiser = optax.adam(optax.warmup_cosine_decay_schedule(0, rate, steps, steps * (rounds + 1), rate / 50))

    @jax.jit
    def learn(parameters, state, batches):
        def step(carried, batch):
            error, gradient = jax.value_and_grad(loss)(carried[0], *batch)
            updates, state = optimiser.update(gradient, carried[1])
            return (optax.apply_updates(carried[0], updates), state), error

        return jax.lax.scan(step, (parameters, state), batches)

    parameters, rng = start(afresh), np.random.default_rng(1)
    state, boards = optimiser.init(parameters), [MnkRules(*board, SIGHT + 1).masks for board in BOARDS]
    works = [new_work(masks) for masks in boards]
    lanes = np.zeros((KEPT, len(boards), SAMPLES, MAX_SQUARES, AXES), np.int32)
    costs = np.zeros((KEPT, len(boards), SAMPLES), np.float32)
    for number in range(rounds):
        weights = weights_of(parameters)
        for index, (work, masks) in enumerate(zip(works, boards, strict=True)):
            for name in LAYERS:
                work[name][:] = weights[name]
            at = number % KEPT, index
            walk(work, signed(masks.board.everywhere), lanes[at], costs[at], rng.integers(2**31))
        order = rng.integers(costs[: number + 1].size, size=(steps, BATCH))
        batches = lanes.reshape(costs.size, MAX_SQUARES, AXES)[order], costs.ravel()[order]
        (parameters, state), errors = learn(parameters, state, batches)
        if number % 40 == 0:
            print(f"round {number}: loss {errors.mean():.3f}, openings", costs[0, :, 0].round(1), flush=True)
    return {name: np.asarray(layer) for name, layer in weights_of(parameters).items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=400)
    parser.add_argument("--afresh", action="store_true", help="start from random weights, not those in place")
    arguments = parser.parse_args()
    np.savez_compressed(WEIGHTS_FILE.resolve(), **fit(arguments.rounds, arguments.afresh))
