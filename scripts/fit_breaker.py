"""Fit the network that guesses the cost of Breaker's proofs, for five in a row, and write it into the package.

python scripts/fit_breaker.py [--rounds N] [--afresh]

It is value iteration. Each round walks down the proofs that the network would now make, and fits it to its own guesses
a move further on: a position costs as much as the cheapest replies to all its moves.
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
from mijnlieff.games.mnk.search.breaker.reductions import keep_minimal, simplify
from mijnlieff.games.mnk.search.breaker.scratch import AXES, LAYERS, SIGHT, UNITS, VIEWS, WEIGHTS_FILE, new_scratch
from mijnlieff.games.mnk.search.memory import signed
from mijnlieff.jit.bits import popcount

BOARDS = [(8, 8), (8, 8), (8, 8), (7, 7), (12, 5), (9, 6), (9, 7)]
SAMPLES = 256  # This many are drawn from each board in each round.
KEPT = 8  # The samples of this many of the latest rounds are fitted.
BATCH = 128
FOCUS = 0.9  # A walk takes each of the attacker's moves in proportion to this power of its proof's size.
STRAYS = 0.15  # This is the chance that a walk takes a reply that isn't the cheapest.
POOLING = 1 / 8  # This factor keeps the pooled sums near 1 in the fit.


@numba.njit
def reply_to(scratch, empty):
    """Return a reply to the lines at depth 1, and the squares left on live lines; or 0 and 0 if Breaker has lost."""
    squares, threats = keep_minimal(scratch, 1, 2, empty, 0)
    if popcount(threats) > 1:
        return 0, 0
    count = list_replies(scratch, 2, squares, empty & squares, threats)
    rank = min(count - 1, np.random.geometric(0.6)) if np.random.random() < STRAYS else 0
    reply = scratch.replies[2][np.argsort(scratch.costs[2][:count])[rank]]
    return reply, squares & ~reply


@numba.njit
def patterns_of(scratch, squares, empty):
    """Return the network's input: the four patterns of each empty square on a live line, and 0 for other squares."""
    look_around(scratch, squares, empty & squares)
    is_shown = (empty & squares) >> np.arange(MAX_SQUARES) & 1
    return ((scratch.views[:AXES] * VIEWS + scratch.views[AXES:]) * is_shown).T


@numba.njit
def walk(scratch, everywhere, patterns, costs, seed):
    """Fill `patterns` with positions after Breaker's replies, and `costs` with their costs as natural logarithms."""
    np.random.seed(seed)
    empty = squares = sample = 0
    while sample < len(costs):
        if squares:
            patterns[sample] = patterns_of(scratch, squares, empty)
        else:
            empty = squares = everywhere
        costs[sample] = look_ahead(scratch, 1, empty, ~squares) / E_FOLD
        sample += empty != everywhere
        shares = np.cumsum(np.exp(FOCUS * scratch.move_costs / E_FOLD) * (scratch.move_costs > 0))
        if shares[-1]:
            _, squares, paired = simplify(scratch, 1, empty, ~squares)
            empty &= ~paired & ~(1 << np.searchsorted(shares, np.random.random() * shares[-1], side="right"))
        reply, squares = reply_to(scratch, empty) if shares[-1] else (0, 0)
        empty ^= reply


@cache
def pattern_classes():
    """Return each pattern's row of parameters. Mirror images share one, as do all that are too short for a line."""
    pairs = [(left, right) for left in range(VIEWS) for right in range(VIEWS)]
    is_short = [left.bit_length() + right.bit_length() - 2 < SIGHT for left, right in pairs]
    return np.where(is_short, 1, [min(pair) * VIEWS + max(pair) for pair in pairs])


def weights_of(parameters):
    """Return the weights as the kernel takes them. Pattern 0 stands for no square, so its row is zero."""
    return {**parameters, "patterns": (POOLING * parameters["patterns"][pattern_classes()]).at[0].set(0)}


def guess(weights, patterns):
    pooled = jax.nn.relu(weights["patterns"][patterns].sum(axis=-2)).sum(axis=-2)
    hidden = jax.nn.relu(pooled @ weights["hidden"] + weights["hidden_bias"][0])
    return hidden @ weights["outputs"][0] + pooled @ weights["outputs"][1]


def loss(parameters, patterns, costs):
    """Return a loss that is least at the logarithm of the mean proof size, with a cap on any one sample's gradient."""
    shortfall = costs - guess(weights_of(parameters), patterns)
    capped = jnp.minimum(shortfall, 1.5)
    return jnp.mean(jnp.exp(capped) * (1 + shortfall - capped) - shortfall - 1)


def start(afresh):
    if not afresh:
        with np.load(WEIGHTS_FILE) as weights:
            return {name: jnp.asarray(weights[name] / (POOLING if name == "patterns" else 1)) for name in LAYERS}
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

    rng = np.random.default_rng(1)
    parameters = start(afresh)
    state = optimiser.init(parameters)
    boards = [MnkRules(*board, SIGHT + 1).masks for board in BOARDS]
    scratches = [new_scratch(masks) for masks in boards]
    patterns = np.zeros((KEPT, len(boards), SAMPLES, MAX_SQUARES, AXES), np.int32)
    costs = np.zeros((KEPT, len(boards), SAMPLES), np.float32)
    for number in range(rounds):
        weights = weights_of(parameters)
        for index, (scratch, masks) in enumerate(zip(scratches, boards, strict=True)):
            for name in LAYERS:
                scratch[name][:] = weights[name]
            at = number % KEPT, index
            walk(scratch, signed(masks.board.everywhere), patterns[at], costs[at], rng.integers(2**31))
        order = rng.integers(costs[: number + 1].size, size=(steps, BATCH))
        batches = patterns.reshape(costs.size, MAX_SQUARES, AXES)[order], costs.ravel()[order]
        (parameters, state), errors = learn(parameters, state, batches)
        if number % 40 == 0:
            print(f"round {number}: loss {errors.mean():.3f}, openings", costs[0, :, 0].round(1), flush=True)
    return {name: np.asarray(layer) for name, layer in weights_of(parameters).items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=400, help="how many rounds of sampling and fitting")
    parser.add_argument("--afresh", action="store_true", help="start from random weights, not the package's")
    arguments = parser.parse_args()
    np.savez_compressed(WEIGHTS_FILE.resolve(), **fit(arguments.rounds, arguments.afresh))
