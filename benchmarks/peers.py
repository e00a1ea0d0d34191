"""Time two other solvers: Kate Morley's on Mijnlieff, and OpenSpiel's alpha-beta on an m,n,k game.

OpenSpiel was chosen because it supplies both the search and the game, so none of our code is timed.
"""

import json
import re
import sys
from importlib.util import find_spec

from mijnlieff import MijnlieffError, MnkRules

from . import Figures
from .commands import announce, run_timed

# The clock starts after the imports. At the time limit, the program reports no margin and exits.
_OPEN_SPIEL_PROGRAM = """
import json, os, sys, threading, time
import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

m, n, k, limit = json.loads(sys.argv[1])
game = pyspiel.load_game("mnk", {"m": m, "n": n, "k": k})
reporting = threading.Lock()

def report(margin):
    with reporting:
        print(json.dumps([time.perf_counter() - started, margin]), flush=True)
        os._exit(0)

started = time.perf_counter()
timer = threading.Timer(limit, report, [None])
timer.daemon = True
timer.start()
report(alpha_beta_search(game, maximum_depth=m * n)[0])
"""


def time_morley(program: str) -> Figures:
    announce("Morley's solver")
    output, figures = run_timed([program])
    if not (games := re.search(r"Analysed (\d+) games", output)):
        raise MijnlieffError(f"{program} didn't say how many games it analysed; is it Kate Morley's solver?")
    return {**figures, "games": int(games[1])}


def time_open_spiel(limit: float = 120, sizes: tuple[int, int, int] = (4, 4, 4)) -> Figures:
    """Let OpenSpiel search for up to `limit` seconds. Unless it has `finished`, its `seconds` are a lower bound."""
    if not find_spec("pyspiel"):
        raise MijnlieffError("OpenSpiel is missing: install this project with its `bench` extra")
    announce(f"OpenSpiel, for up to {limit} s")
    output, _ = run_timed([sys.executable, "-P", "-c", _OPEN_SPIEL_PROGRAM, json.dumps([*sizes, limit])])
    seconds, margin = json.loads(output.splitlines()[-1])
    our_margin = MnkRules(*sizes).start().margin()
    if margin not in (None, our_margin):
        raise MijnlieffError(f"OpenSpiel finds the margin {margin:g}, but we find {our_margin}")
    return {"seconds": seconds, "finished": margin is not None}
