"""Fits the move ordering's weights, and rewrites solver/games/mijnlieff/search/weights.json.

    uv run python scripts/fit_ordering.py

It walks down proofs in random games, measures what every move would cost there, and finds the weights under which
the expected cost is least. The costs depend on the present weights, so a second run may improve on the first.
The standard game, which the benchmark times, is never sampled.
"""

import argparse
import json
import random
from pathlib import Path

import numpy as np

from mijnlieff import Rules
from mijnlieff.core.players import sign_of
from mijnlieff.games.mijnlieff.box import boxed_layouts
from mijnlieff.games.mijnlieff.search.cuts import UNKNOWN, safe_moves, settle
from mijnlieff.games.mijnlieff.search.endgame import ENDGAME
from mijnlieff.games.mijnlieff.search.features import FEATURES, NEEDS
from mijnlieff.games.mijnlieff.search.ordering import find_features, weights_row
from mijnlieff.games.mijnlieff.search.tables import MOVES, SQUARES
from mijnlieff.games.mijnlieff.tiles import TILES
from mijnlieff.jit.kernel import kernel

SCALE = 48  # from a logit to a 16-bit weight
# How often a position with this many empty squares is measured: the large ones are costly.
RATE = {14: 0.03, 13: 0.1, 12: 0.3, 11: 0.6}


@kernel()
def candidates(tables, scratch, own, other, own_hand, other_hand, allowed, need):
    """The moves that the search would have to choose among, with their features left in the scratch."""
    empty = tables.everywhere & ~(own | other)
    if settle(tables, scratch, own, other, own_hand, other_hand, allowed, empty, need) != UNKNOWN:
        return 0
    find_features(tables, scratch, own, other, own_hand, other_hand, empty)
    return safe_moves(tables, own, other, own_hand, allowed, empty, need)


def random_rules(rng):
    counts = [2, 2, 2, 2]
    compact = rng.random() < 0.6
    layout = (
        rng.choice(["square", "square", "square", "slant", ".xx./xxxx/xxxx/xxxx/.xx."])
        if compact
        else str(rng.choice(boxed_layouts()))
    )
    if compact:
        more, fewer = rng.sample(range(len(TILES)), 2)
        counts[more], counts[fewer] = 3, 1
    hand = ",".join(f"{tile}={count}" for tile, count in zip(TILES, counts, strict=True))
    return Rules(layout, hand, rng.choice(["block", "cross"]))


def measure(searcher, position, lines):
    """One sample: each candidate move's features, whether it succeeds, and the nodes that takes from an empty table."""
    rules, scratch, mover = position.rules, searcher.scratch, position.to_move
    need = lines - sign_of(mover) * position.lead
    moves = candidates(searcher.tables, scratch, *position.bits, need)
    features = np.vstack([np.tile(scratch["square_features"], len(TILES)), scratch["move_features"]]).T
    succeeds, nodes, children = np.zeros(MOVES, bool), np.zeros(MOVES), {}
    for move in range(MOVES):
        if moves >> move & 1:
            child = children[move] = position.play(rules.move(TILES[move // SQUARES], move % SQUARES))
            searcher.forget()
            succeeds[move] = searcher.secures(child, mover, lines)
            nodes[move] = scratch["nodes"]
    return (weights_row.py_func(len(rules.board) - len(position.moves), need), features, succeeds, nodes), children


def sample_proof(searcher, position, rng):
    """Samples down one branch of a proof: the prover plays cheap winning moves, and the other side anything."""
    prover = rng.choice(["first", "second"])
    lines = sign_of(prover) * searcher.margin(position) - (rng.random() < 0.25)
    while not position.is_over and (empties := len(position.rules.board) - len(position.moves)) > ENDGAME:
        options = list(position.legal_moves())
        rng.shuffle(options)
        if position.to_move != prover:
            # The search spends its time under the stubborn defences, so prefer the costlier of two.
            position = max(map(position.play, options[:2]), key=lambda child: cost(searcher, child, prover, lines))
        elif rng.random() < RATE.get(empties, 1):
            sample, children = measure(searcher, position, lines)
            _, _, succeeds, nodes = sample
            if not succeeds.any():
                return
            yield sample
            position = children[rng.choices(range(MOVES), succeeds / (nodes + 1))[0]]
        else:
            position = next(child for child in map(position.play, options) if searcher.secures(child, prover, lines))


def cost(searcher, position, prover, lines):
    searcher.forget()
    searcher.secures(position, prover, lines)
    return searcher.nodes


def collect(games, rng):
    samples = []
    for _ in range(games):
        rules = random_rules(rng)
        searcher = rules.searcher()
        for plies in [2, 3, 3, 4, 4, 4, *[4, 5, 5, 6, 6, 7, 8] * 8]:
            position = rules.start()
            for _ in range(plies):
                position = position.play(rng.choice(position.legal_moves()))
            samples += sample_proof(searcher, position, rng)
    return [np.array(column) for column in zip(*samples, strict=True)]


def fit(rows, features, succeeds, nodes, steps=400):
    """Adam on the log of the expected cost when a move is drawn by softmax, and a failure costs a retry."""
    empties, legal = rows // NEEDS, nodes > 0
    features = features.astype(np.float32)
    sample, move = np.nonzero(legal)
    starts = np.flatnonzero(np.diff(sample, prepend=-1))
    retry = (nodes * succeeds).sum(1) / succeeds.sum(1)
    costs = (nodes + ~succeeds * retry[:, None])[sample, move] + 2
    features = features[sample, move]
    spread = features.std(0) + 0.1
    features /= spread
    # Within a level, the larger searches matter more.
    size = np.sqrt(retry)
    size /= (np.bincount(empties, size) / np.maximum(np.bincount(empties), 1))[empties]

    # The weights are smooth in the empty squares and the need, so that rare cells borrow from common ones.
    level, need = np.divmod(np.arange((SQUARES + 1) * NEEDS), NEEDS)
    depth, need = (np.clip(level, ENDGAME + 1, 13) - 10) / 3, need / (NEEDS // 2) - 1
    terms = [depth**0, depth, depth**2, need, need**2, need * depth, level % 2 - 0.5]
    basis = np.stack(terms, 1).astype(np.float32)
    terms_of = basis[rows]

    parameters = np.zeros((basis.shape[1], len(FEATURES)), np.float32)
    mean, square = np.zeros_like(parameters), np.zeros_like(parameters)
    for step in range(1, steps + 1):
        logits = np.einsum("mf,mf->m", features, (terms_of @ parameters)[sample])
        chance = np.exp(logits - np.maximum.reduceat(logits, starts)[sample])
        chance /= np.add.reduceat(chance, starts)[sample]
        expected = np.add.reduceat(chance * costs, starts)
        slope = (chance * (costs / expected[sample] - 1) * size[sample]).astype(np.float32)
        gradient = terms_of.T @ np.add.reduceat(features * slope[:, None], starts) / len(rows) + 2e-4 * parameters
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        parameters -= 0.1 * (1 - step / steps) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    least = np.minimum.reduceat(costs, starts)
    waste = np.exp(np.average(np.log(expected / least), weights=size))
    print(f"{len(rows)} samples; a choice is expected to cost {waste:.2f} times the best one")
    weights = np.rint(basis @ parameters / spread * SCALE).astype(int)
    weights[level <= ENDGAME] = 0
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=700, help="how many random sets of rules to sample")
    parser.add_argument("--seed", type=int, default=5)
    parser.add_argument(
        "--out", type=Path, default=Path(__file__).parent.parent / "solver/games/mijnlieff/search/weights.json"
    )
    args = parser.parse_args()
    data = collect(args.games, random.Random(args.seed))
    weights = fit(*data)
    by_feature = weights.reshape(SQUARES + 1, NEEDS, -1)[ENDGAME + 1 :].transpose(2, 0, 1).tolist()
    rows = (
        f'  "{name}": {json.dumps(each, separators=(",", ":"))}'
        for name, each in zip(FEATURES, by_feature, strict=True)
    )
    args.out.write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main()
