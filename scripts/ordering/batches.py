"""Turn samples into arrays, with the inputs that the kernels themselves compute."""

from collections import defaultdict

import numpy as np

from mijnlieff.core.masks import KINDS, hand_size
from mijnlieff.games.mijnlieff.search.wide.compiled import CompiledSearch
from mijnlieff.games.mijnlieff.search.wide.ordering import stage_of
from mijnlieff.games.mijnlieff.search.wide.width import SQUARES

from .samples import UNTRIED

MOST_MOVES = 20  # No sample measures more moves.
WIDTHS = (8, 11, 14, 18, 25)  # A sample's empty squares are padded to one of these numbers.


def describe(search, sample):
    """Return a sample's padded width and its arrays. These index only the empty squares and the measured moves."""
    own, other, own_hand, other_hand, _ = sample.bits
    search.moves_to_try(sample.bits, sample.to_gain, by_network=True)
    scratch = search.scratch
    empty = int(search.tables["everywhere"]) & ~(own | other)
    squares = np.flatnonzero(empty >> np.arange(SQUARES) & 1)
    moves = np.flatnonzero(sample.outcomes != UNTRIED)
    features = np.vstack([np.tile(scratch["square_features"], KINDS), scratch["move_features"]])
    width = next(each for each in WIDTHS if each >= len(squares))
    left = min(len(squares), hand_size(own_hand) + hand_size(other_hand))

    def padded(values, shape, kind=np.int8):
        whole = np.zeros(shape, kind)
        whole[tuple(map(slice, values.shape))] = values
        return whole

    def links(sets):
        return padded(sets[:, squares, None] >> squares & 1, (len(sets), width, width))

    def of_moves(values, kind=np.int8):
        return padded(values, (MOST_MOVES, *values.shape[1:]), kind)

    return width, {
        "empties": np.int8(len(squares)),
        "position": scratch["position_inputs"].astype(np.int8),
        "squares": padded(scratch["square_inputs"][squares], (width, scratch["square_inputs"].shape[1])),
        "partners": links(scratch["partners"]),
        "reach": links(search.tables["reach"].reshape(KINDS, SQUARES)),
        "hands": (np.array([[own_hand], [other_hand]]) >> 2 * np.arange(KINDS) & 3).astype(np.int8),
        "tile": of_moves(moves // SQUARES),
        "square": of_moves(np.searchsorted(squares, moves % SQUARES)),
        "moves": of_moves(scratch["move_inputs"][moves]),
        "features": of_moves(features.T[moves]),
        "stage": np.int16(stage_of.py_func(len(squares), left, sample.to_gain)),
        "outcomes": of_moves(sample.outcomes[moves]),
        "nodes": of_moves(sample.nodes[moves], np.float32),
    }


def as_arrays(samples):
    """Return the samples' arrays, stacked in one batch for each width."""
    by_rules = defaultdict(list)
    by_width = defaultdict(list)
    for sample in samples:
        by_rules[sample.rules].append(sample)
    for rules, of_rules in by_rules.items():
        search = CompiledSearch(rules.masks, 0)
        for width, described in (describe(search, sample) for sample in of_rules):
            by_width[width].append(described)
    return [{name: np.stack([each[name] for each in group]) for name in group[0]} for group in by_width.values()]
