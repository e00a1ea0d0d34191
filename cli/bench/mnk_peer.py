"""Times OpenSpiel's alpha-beta on an m,n,k game, for `bench`.

OpenSpiel is the peer because it brings both the search and the game. With easyAI, the game would be our own code.
"""

import json
import subprocess
import sys
from importlib import metadata
from typing import NamedTuple

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.games import make_game

_START_SECONDS = 60  # allowed on top of the limit, for the peer's imports

# The clock starts after the imports. The peer ends itself at the limit, so it can't outlive us for long.
_PROGRAM = """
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


class PeerTime(NamedTuple):
    name: str
    seconds: float  # of search alone; a lower bound unless it finished
    finished: bool


def time_mnk_peer(limit: float = 120.0, sizes: tuple[int, int, int] = (4, 4, 4)) -> PeerTime | None:
    """Runs the peer for at most `limit` seconds, on a game of these M, N and K. None if it isn't installed."""
    rules = make_game("mnk:{},{},{}".format(*sizes))
    try:
        name = f"OpenSpiel {metadata.version('open-spiel')} alpha-beta"
    except metadata.PackageNotFoundError:
        return None
    command = [sys.executable, "-P", "-c", _PROGRAM, json.dumps([*sizes, limit])]
    try:
        peer = subprocess.run(command, capture_output=True, text=True, timeout=limit + _START_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise MijnlieffError(f"{name} hung, and was ended") from None
    if peer.returncode:
        reason = peer.stderr.strip().rpartition("\n")[2] or f"exit status {peer.returncode}"
        raise MijnlieffError(f"{name} failed: {reason}")
    seconds, margin = json.loads(peer.stdout.splitlines()[-1])
    if margin is not None and margin != (ours := rules.start().margin()):
        raise MijnlieffError(f"{name} finds the margin {margin:g}, but we find {ours}")
    return PeerTime(name, seconds, margin is not None)
