"""Times searches in this process: one core, compiled code, and an empty table for each position."""

import random
import time
from collections.abc import Callable
from statistics import median

from mijnlieff.core.interface import State
from mijnlieff.games import make_game

REPEATS = 5
GRADES = {"opening": (3, 40), "middle": (6, 400), "end": (10, 2000)}  # tiles on the board, and positions


def graded_positions(grade: str) -> list[State]:
    """Seeded random play in the standard game."""
    tiles, count = GRADES[grade]
    rng = random.Random(tiles)
    positions: list[State] = []
    while len(positions) < count:
        position: State = make_game().start()
        while len(position.moves) < tiles and not position.is_over:
            moves = position.legal_moves()
            position = position.play(moves[int(rng.random() * len(moves))])  # only random() is stable across Pythons
        positions += [position] * (not position.is_over)
    return positions


def _timed(search: Callable[[], int], positions: int = 1) -> dict[str, float]:
    """`search` returns its nodes."""
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        nodes = search()
        times.append(time.perf_counter() - began)
    return {"positions": positions, "nodes": nodes, "seconds": median(times), "nodes_per_second": nodes / median(times)}


def time_searches() -> dict[str, dict[str, float]]:
    rules = make_game()
    searcher = rules.searcher()

    def who_wins() -> int:
        searcher.forget()
        searcher.winner(rules.start())
        return searcher.nodes

    def solving(positions: list[State]) -> dict[str, float]:
        solver = positions[0].rules.searcher()
        return _timed(lambda: sum(solver.solve(position).nodes for position in positions), len(positions))

    return {
        "who_wins": _timed(who_wins),
        "margin": solving([rules.start()]),
        **{grade: solving(graded_positions(grade)) for grade in GRADES},
        "mnk_4_4_4": solving([make_game("mnk:4,4,4").start()]),
    }
