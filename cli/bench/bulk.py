"""Times `label` beside `analyse -`, and `match`, as whole commands."""

from collections.abc import Callable
from pathlib import Path

from mijnlieff.analysis.sampling import random_positions
from mijnlieff.games import make_game

from .commands import OURS, run_timed

POSITIONS, PLIES = 100_000, (6, 12)
ANALYSED_SHARE = 1 / 25  # of them, as all would take `analyse` many minutes
GAMES, OPENINGS = 1000, 156


def time_bulk(scratch: Path, say: Callable[[str], None]) -> dict[str, dict[str, float]]:
    say("the drawing of positions")
    positions = list(random_positions(make_game(), POSITIONS, PLIES, seed=0))
    few = positions[: int(POSITIONS * ANALYSED_SHARE)]
    for name, lines in (("all", positions), ("few", few), ("one", few[:1])):
        (scratch / name).write_text("\n".join(lines))
    one_core, on_ray = ["--executor", "threads", "--workers", "1"], ["--address", "local"]
    run_timed([*OURS, "label", "one", *one_core], cwd=scratch)  # which compiles
    commands = {
        "analyse_lines": (["analyse", "-"], len(few)),
        "label_one_core": (["label", "all", *one_core], POSITIONS),
        "label": (["label", "all", *on_ray], POSITIONS),
        "match": (["match", "--games", str(GAMES), *on_ray], GAMES * OPENINGS),
    }
    timed = {}
    for name, (args, rows) in commands.items():
        say(name)
        with (scratch / "few").open() as source:
            figures = run_timed([*OURS, *args, "--json"], stdin=source, cwd=scratch)[1]
        timed[name] = {**figures, "rows": rows, "rows_per_second": rows / figures["seconds"]}
    return timed
