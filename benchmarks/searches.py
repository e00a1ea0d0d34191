"""Time searches in this process, on one core, with compiled code and an empty table for each position.

`--baseline` runs this module under another version of the package, so it uses only names that 0.1.0 has too.
"""

import json
import random
import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

from mijnlieff import MnkPosition, MnkRules, Position, Rules

from . import Section

REPEATS = 5
TEN_TILES = "pusher=3,straight=2,diagonal=2,puller=3"
TWELVE_TILES = "pusher=3,straight=3,diagonal=3,puller=3"
WIDE_BOARDS = {
    "6x3": {"layout": "6x3", "hand": "pusher=3,straight=2,diagonal=2,puller=2"},
    "5x4_eight_tiles": {"layout": "5x4"},
    "5x4_ten_tiles": {"layout": "5x4", "hand": TEN_TILES},
    "5x5_eight_tiles": {"layout": "5x5"},
}
VARIANTS = {"standard": "", "knight": "diagonal=knight", "lopsided": "pusher=not:xx/ox,straight=x.x/.o./xx."}
# These positions and targets were drawn at random from the smaller probes of the proof of 5×5 with twelve tiles.
_PROOF_PROBES = (
    ("diagonal@c1 puller@b2 diagonal@c3 puller@b4", -1),
    ("diagonal@c1 puller@a3 pusher@b4 pusher@b2", -1),
    ("straight@b1 puller@e1 pusher@d2 puller@d4", 0),
    ("straight@b1 puller@a1 pusher@b2 straight@e1", 0),
    ("diagonal@c1 puller@b2 diagonal@c3 diagonal@d4", -1),
    ("diagonal@c1 puller@a3 pusher@b4 diagonal@b2", -1),
    ("diagonal@c1 puller@a3 pusher@b4 pusher@b1", -1),
    ("diagonal@b1 pusher@c2 diagonal@e1", 0),
    ("diagonal@c1 puller@a3 pusher@b4 diagonal@c2", -1),
    ("diagonal@c1 puller@a3 pusher@b4 pusher@a2", -1),
    ("diagonal@c1 pusher@a3 straight@c3 straight@c5", -1),
    ("straight@b1 puller@a1 pusher@b2 straight@b4", 0),
)


class Search(NamedTuple):
    run: Callable[[], int]  # It returns the number of nodes searched.
    positions: int


def random_positions(rules: Rules, tiles: int, count: int) -> list[Position]:
    """Return unfinished positions with this many tiles on the board, from seeded random play."""
    rng = random.Random(tiles)
    positions: list[Position] = []
    while len(positions) < count:
        position = rules.start()
        while len(position.moves) < tiles and not position.is_over:
            moves = position.legal_moves()
            # Only random() gives the same numbers in every Python.
            position = position.play(moves[int(rng.random() * len(moves))])
        if not position.is_over:
            positions.append(position)
    return positions


def time_searches() -> Section:
    rules = Rules()
    searcher = rules.searcher()

    def who_wins() -> int:
        searcher.clear_table()
        searcher.winner(rules.start())
        return searcher.nodes

    searches = {
        "who_wins": Search(who_wins, positions=1),
        "margin": _margin_search(rules.start()),
        "opening": _margin_search(*random_positions(rules, tiles=3, count=40)),
        "middle": _margin_search(*random_positions(rules, tiles=6, count=400)),
        "end": _margin_search(*random_positions(rules, tiles=10, count=2000)),
        "middle_5x5": _margin_search(*random_positions(Rules("5x5", TWELVE_TILES), tiles=10, count=12)),
        "mnk_4_4_4": _margin_search(MnkRules(4, 4, 4).start()),
    }
    return _time_in_turn(searches, REPEATS)


def time_wide_boards() -> Section:
    searches = {name: _margin_search(Rules(**settings).start()) for name, settings in WIDE_BOARDS.items()}
    return _time_in_turn(searches, repeats=1)


def time_variants() -> Section:
    """Time openings with changed tiles by turns with the standard ones, to compare their nodes a second."""
    searches = {
        f"{name}_{layout}": _margin_search(*random_positions(Rules(layout, hand, reach=reach), tiles, count))
        for layout, hand, tiles, count in [("4x4", Rules.hand, 3, 40), ("5x5", TWELVE_TILES, 10, 12)]
        for name, reach in VARIANTS.items()
    }
    return _time_in_turn(searches, REPEATS)


def time_wide_openings() -> Section:
    """Time probes of the 5×5 proof, which have 3 to 5 tiles down."""
    rules = Rules("5x5", TWELVE_TILES)
    searcher = rules.searcher()

    def nodes_of(moves: str, target: int) -> int:
        searcher.clear_table()
        searcher.probe(rules.parse(moves), target)
        return searcher.nodes

    search = Search(lambda: sum(nodes_of(*probe) for probe in _PROOF_PROBES), len(_PROOF_PROBES))
    return _time_in_turn({"opening_5x5": search}, repeats=1)


def _margin_search(*positions: Position | MnkPosition) -> Search:
    searcher = positions[0].rules.searcher()
    return Search(lambda: sum(searcher.solve(position).nodes for position in positions), len(positions))


def _time_in_turn(searches: dict[str, Search], repeats: int) -> Section:
    """Return each search's median time. The searches take turns, because a machine's speed drifts."""
    nodes = {}
    times: dict[str, list[float]] = {name: [] for name in searches}
    for _ in range(repeats):
        for name, search in searches.items():
            began = time.perf_counter()
            nodes[name] = search.run()
            times[name].append(time.perf_counter() - began)
    return {
        name: {
            "positions": search.positions,
            "nodes": nodes[name],
            "seconds": median(times[name]),
            "nodes_per_second": nodes[name] / median(times[name]),
        }
        for name, search in searches.items()
    }


if __name__ == "__main__":
    print(json.dumps(time_searches() | time_wide_openings()))
