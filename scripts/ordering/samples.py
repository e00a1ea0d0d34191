"""Walk down proofs in random games, and measure what each move would cost there."""

import random
from collections import Counter
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from mijnlieff import Rules
from mijnlieff.base.stopping import NO_LIMIT, Stopped, StopToken
from mijnlieff.core.layout import Layout
from mijnlieff.core.masks import KINDS, MAX_OF_A_KIND, hand_size
from mijnlieff.core.players import PLAYERS, sign_of
from mijnlieff.games.mijnlieff.box import boxed_layouts, pieces_beside
from mijnlieff.games.mijnlieff.search.wide.compiled import CompiledSearch
from mijnlieff.games.mijnlieff.search.wide.tables import MOVES
from mijnlieff.games.mijnlieff.search.wide.width import ENDGAME_SIZE, SQUARES
from mijnlieff.games.mijnlieff.tiles import TILES

UNTRIED, FAILS, SUCCEEDS, TOO_COSTLY = range(4)
PATIENCE = 4  # A move is given up once it has cost this many times the cheapest that succeeds.
_OTHERS = 3  # This many random moves are measured besides the likeliest.

# The benchmark starts from these, so they are never sampled.
HELD_OUT = {
    Rules(),
    *(
        Rules("/".join(["x" * columns] * rows), dict(zip(TILES, counts, strict=True)))
        for columns, rows, counts in [(6, 3, (3, 2, 2, 2)), (5, 4, (2,) * 4), (5, 4, (3, 2, 2, 3)), (5, 5, (2,) * 4)]
    ),
}


class Sample(NamedTuple):
    rules: Rules
    bits: tuple
    to_gain: int
    outcomes: np.ndarray  # There is one for each move.
    nodes: np.ndarray  # There is one count for each move, searched from an empty table.


# Half of the samples are of these, since a poor order costs them minutes and the others seconds.
LARGEST = [Rules(layout, dict.fromkeys(TILES, MAX_OF_A_KIND)) for layout in ("5x5", "5x5", "5x5", "6x4")]


def random_rules(rng):
    if rng.random() < 0.5:
        return rng.choice(LARGEST)
    columns, rows = rng.choice([(4, 4), (4, 4), (5, 3), (6, 3), (5, 4), (5, 4), (5, 4), (6, 4), (7, 3), *[(5, 5)] * 4])
    cells = list(product(range(columns), range(rows)))
    if rng.random() < 0.25:
        layout = rng.choice(boxed_layouts())
        for _ in range(rng.randint(0, 2)):
            layout = Layout.of([*layout.cells, *rng.choice(pieces_beside(layout))])
    else:
        layout = Layout.of(rng.sample(cells, len(cells) - rng.choice([0, 0, 0, 0, 0, 1, 2])))
    size = len(layout) // 2 if rng.random() < 0.55 else rng.randint(5, len(layout) // 2)
    tiles = list(TILES) * (size // KINDS)
    tiles += rng.sample(TILES, size - len(tiles))
    if rng.random() < 0.4 and tiles.count(other := rng.choice(TILES)) < MAX_OF_A_KIND:
        tiles[rng.randrange(size)] = other
    rules = Rules(str(layout), Counter(tiles), rng.choice(["block", "block", "cross"]))
    return random_rules(rng) if replace(rules, gaps="block") in HELD_OUT else rules


def size_of(position):
    """Return a search's size in plies: the placements left, and more for squares to spare; or 0 in the endgame."""
    own, other, own_hand, other_hand, _ = position.bits
    empties = len(position.rules.board) - (own | other).bit_count()
    left = min(empties, hand_size(own_hand) + hand_size(other_hand))
    return 0 if position.is_over or 2 * left + empties <= ENDGAME_SIZE else left + round((empties - left) / 3)


class Sampler:
    def __init__(self, rules, rng):
        self.rules = rules
        self.rng = rng
        self.search = CompiledSearch(rules.masks, 32)
        self.nodes = 0

    def probe(self, position, player, lines, limit=NO_LIMIT):
        """Return whether `player` can end `lines` ahead, or None past the limit; and the nodes that this took."""
        lead = sign_of(player) * position.lead
        if position.is_over:
            return lead >= lines, 1
        is_mover = position.to_move == player
        self.search.clear(size_of(position))
        to_gain = lines - lead if is_mover else 1 - lines + lead
        try:
            holds = is_mover == StopToken(nodes=limit).run(lambda: self.search.probe(position.bits, to_gain))
        except Stopped:
            holds = None
        self.nodes += self.search.nodes + 100  # The call itself costs about as much as 100 nodes.
        return holds, self.search.nodes

    def likely_moves(self, position, to_gain):
        self.search.clear(0)  # Otherwise what earlier probes proved would hide some moves.
        return self.search.moves_to_try(position.bits, to_gain)

    def child(self, position, move):
        return position.play(self.rules.move(TILES[move // SQUARES], move % SQUARES))

    def measure(self, position, lines, is_winning):
        """Return a sample of some moves, when the player to move aims to end `lines` ahead."""
        to_gain = lines - sign_of(position.to_move) * position.lead
        moves = self.likely_moves(position, to_gain)
        if not is_winning:
            moves = self.rng.sample(moves, min(len(moves), _OTHERS))
        elif len(moves) > (likeliest := 16 if size_of(position) < 11 else 7) + _OTHERS:
            moves = moves[:likeliest] + self.rng.sample(moves[likeliest:], _OTHERS)
        outcomes = np.zeros(MOVES, np.int8)
        nodes = np.zeros(MOVES, np.float32)
        limit = NO_LIMIT
        for move in moves:
            holds, nodes[move] = self.probe(self.child(position, move), position.to_move, lines, limit)
            outcomes[move] = {False: FAILS, True: SUCCEEDS, None: TOO_COSTLY}[holds]
            if holds:
                limit = min(limit, PATIENCE * int(nodes[move]) + 100)
        return Sample(self.rules, tuple(position.bits), to_gain, outcomes, nodes)

    def opening(self, size):
        """Return a random position of at most this size. As in a proof, one player favours the likely moves."""
        position = self.rules.start()
        careful = self.rng.choice(PLAYERS)
        while size_of(position) > size:
            likely = self.likely_moves(position, -sign_of(position.to_move) * position.lead)[:4]
            if likely and self.rng.random() < (0.8 if position.to_move == careful else 0.3):
                position = self.child(position, self.rng.choice(likely))
            else:
                position = position.play(self.rng.choice(position.legal_moves()))
        return position

    def descent(self, size, least):
        """Yield samples down one branch of a proof, by the prover's cheap moves and the defender's costly ones."""
        position = self.opening(size)
        prover = position.to_move
        if prover is None:
            return
        lines = sign_of(prover) * position.lead
        if self.probe(position, prover, lines)[0]:
            while self.probe(position, prover, lines + 1)[0]:
                lines += 1
        else:
            lines -= 1
            while not self.probe(position, prover, lines)[0]:
                lines -= 1
        if self.rng.random() < 0.3:  # In most of a proof the prover has something to spare.
            lines -= 1
        while size_of(position) >= least:
            is_winning = position.to_move == prover
            sample = self.measure(position, lines if is_winning else 1 - lines, is_winning)
            shares = (sample.outcomes == SUCCEEDS) / (sample.nodes + 1) ** 2 if is_winning else sample.nodes
            if not shares.any():
                return
            yield sample
            position = self.child(position, self.rng.choices(range(MOVES), shares)[0])


def collect(nodes, sizes, seed):
    """Return the samples from searching so many nodes, shared evenly among the sizes of search."""
    rng = random.Random(seed)
    samples = []
    spent = dict.fromkeys(sizes, 0)
    while sum(spent.values()) < nodes:
        sampler = Sampler(random_rules(rng), rng)
        fitting = [size for size in spent if size <= size_of(sampler.rules.start())]
        for _ in range(100 * bool(fitting)):
            size = min(fitting, key=spent.get)
            before = sampler.nodes
            if spent[size] > min(spent.values()) + nodes / 300:  # Only larger games can even the shares up.
                break
            samples += sampler.descent(size, min(sizes))
            spent[size] += sampler.nodes - before
    return samples
