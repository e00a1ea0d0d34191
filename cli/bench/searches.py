"""Times searches in this process: one core, compiled code, and an empty table for each position."""

import random
import time
from collections.abc import Callable
from itertools import product
from statistics import median

from mijnlieff.base.stopping import StopToken
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.games import make_game

REPEATS = 5
FULL_HAND, TEN_TILES = "pusher=3,straight=3,diagonal=3,puller=3", "pusher=3,straight=2,diagonal=2,puller=3"
GRADES = {"opening": (3, 40), "middle": (6, 400), "end": (10, 2000)}  # tiles on the board, and positions
WIDE_BOARDS = {
    "6x3": {"layout": "6x3", "hand": "pusher=3,straight=2,diagonal=2,puller=2"},
    "5x4_eight_tiles": {"layout": "5x4"},
    "5x4_ten_tiles": {"layout": "5x4", "hand": TEN_TILES},
    "5x5_eight_tiles": {"layout": "5x5"},
}

Figures = dict[str, float]
Search = Callable[[], int]  # returns its nodes


def random_positions(rules: Game, tiles: int, count: int) -> list[State]:
    """Seeded random play."""
    rng = random.Random(tiles)
    positions: list[State] = []
    while len(positions) < count:
        position = rules.start()
        while len(position.moves) < tiles and not position.is_over:
            moves = position.legal_moves()
            position = position.play(moves[int(rng.random() * len(moves))])  # only random() is stable across Pythons
        if not position.is_over:
            positions.append(position)
    return positions


def _solving(positions: list[State]) -> tuple[Search, int]:
    searcher = positions[0].rules.searcher()
    return lambda: sum(searcher.solve(position).nodes for position in positions), len(positions)


def _timed(searches: dict[str, tuple[Search, int]], repeats: int) -> dict[str, Figures]:
    """They take turns, as a machine's speed drifts."""
    nodes: dict[str, int] = {}
    times: dict[str, list[float]] = {name: [] for name in searches}
    for _, (name, (search, _)) in product(range(repeats), searches.items()):
        began = time.perf_counter()
        nodes[name] = StopToken().run(search)
        times[name].append(time.perf_counter() - began)
    return {
        name: {
            "positions": positions,
            "nodes": nodes[name],
            "seconds": median(times[name]),
            "nodes_per_second": nodes[name] / median(times[name]),
        }
        for name, (_, positions) in searches.items()
    }


def time_searches() -> dict[str, Figures]:
    rules = make_game()
    searcher = rules.searcher()

    def who_wins() -> int:
        searcher.clear_table()
        searcher.winner(rules.start())
        return searcher.nodes

    searches = {
        "who_wins": (who_wins, 1),
        "margin": _solving([rules.start()]),
        **{grade: _solving(random_positions(rules, *sizes)) for grade, sizes in GRADES.items()},
        "middle_5x5": _solving(random_positions(make_game(layout="5x5", hand=FULL_HAND), 10, 12)),
        "mnk_4_4_4": _solving([make_game("mnk:4,4,4").start()]),
    }
    return _timed(searches, REPEATS)


def time_wide_boards() -> dict[str, Figures]:
    return _timed({name: _solving([make_game(**rules).start()]) for name, rules in WIDE_BOARDS.items()}, 1)
