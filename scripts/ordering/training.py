"""Fit a model to the samples, with optax."""

import jax
import jax.numpy as jnp
import numpy as np
import optax

from .models import has_choice, prices, waste

BATCH = 128


def importance(sample):
    """Return a sample's weight in the fit. The larger searches are few, and matter more."""
    return prices(sample)[1] ** 0.4 * jnp.where(has_choice(sample), 1, 0.2)


def fit(model, arrays, epochs, seed=0):
    rng = np.random.default_rng(seed)
    chances = [np.asarray(jax.vmap(importance)(each), float) for each in arrays]
    shares = np.array([each.sum() for each in chances])
    steps = 2 + epochs * sum(map(len, chances)) // BATCH
    schedule = optax.warmup_cosine_decay_schedule(0, model.rate, 1 + steps // 20, steps)
    optimiser = optax.chain(optax.clip_by_global_norm(2), optax.adamw(schedule, weight_decay=0.02))

    def loss(parameters, batch):
        return jnp.mean(jax.vmap(lambda sample: model.loss(parameters, sample))(batch))

    @jax.jit
    def step(parameters, state, batch):
        updates, state = optimiser.update(jax.grad(loss)(parameters, batch), state, parameters)
        return optax.apply_updates(parameters, updates), state

    parameters = model.start()
    state = optimiser.init(parameters)
    widths = rng.choice(len(arrays), steps, p=shares / shares.sum())  # A batch's samples all have one width.
    draws = [
        iter(rng.choice(len(each), (np.sum(widths == index), BATCH), p=each / each.sum()))
        for index, each in enumerate(chances)
    ]
    for index in widths:
        chosen = next(draws[index])
        parameters, state = step(parameters, state, {name: each[chosen] for name, each in arrays[index].items()})
    return parameters


def wasted(model, parameters, arrays):
    """Return the nodes of the model's order over those of the cheapest move: a geometric mean, by importance."""

    @jax.jit
    @jax.vmap
    def measure(sample):
        return waste(model.preferences(parameters, sample), sample), importance(sample) * has_choice(sample)

    wastes, weights = map(np.concatenate, zip(*map(measure, arrays), strict=True))
    return float(np.exp(np.average(wastes, weights=weights)))
