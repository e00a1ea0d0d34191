"""`mijnlieff bench`: our speed, and its ratio to the peers' in the same run."""

import argparse
import json
import os
import platform
import sys
import tempfile
from pathlib import Path
from typing import Any

from mijnlieff.base.errors import InputError
from mijnlieff.version import __version__

from ..options import add_json_argument
from .bulk import time_bulk
from .commands import time_baseline, time_commands, time_peer
from .mnk_peer import time_mnk_peer
from .proofs import time_proofs
from .searches import time_searches, time_wide_boards
from .summary import as_text, ratios


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--peer", type=Path, metavar="PATH", help="Kate Morley's solver, built in release mode")
    parser.add_argument("--mnk-peer", action="store_true", help="time OpenSpiel on 4×4 too (needs the `bench` extra)")
    parser.add_argument("--baseline", type=Path, metavar="PATH", help="the mijnlieff command of another version")
    parser.add_argument("--quick", action="store_true", help="time the short searches only: no whole commands or Ray")
    parser.add_argument("--prove", action="store_true", help="time `prove` too, on real and on simulated cores")
    parser.add_argument("--bulk", action="store_true", help="time `label` and `match` too, even with --quick")
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.peer and not (args.peer.is_file() and os.access(args.peer, os.X_OK)):
        raise InputError(f"peer: {args.peer} is not a program; give the built binary, target/release/mijnlieff-solver")
    if args.baseline and not (args.baseline.is_file() and os.access(args.baseline, os.X_OK)):
        raise InputError(f"baseline: {args.baseline} is not a program; give another install's bin/mijnlieff")
    figures: dict[str, Any] = {"version": __version__, "machine": _machine()}
    if args.prove:  # first, while this process's memory can still tell what the driver takes
        with tempfile.TemporaryDirectory() as scratch:
            figures["proofs"] = time_proofs(Path(scratch), _say)
    if args.mnk_peer:
        _say("OpenSpiel, for up to two minutes")
        if (mnk_peer := time_mnk_peer()) is None:
            raise InputError("--mnk-peer needs OpenSpiel: install this project with its `bench` extra")
        figures["mnk_peer"] = mnk_peer._asdict()
    if args.peer:
        _say("the peer")
        figures["peer"] = time_peer(args.peer.resolve())
    if args.bulk or not args.quick:
        with tempfile.TemporaryDirectory() as scratch:
            figures["bulk"] = time_bulk(Path(scratch), _say)
    _say("the searches")
    figures["searches"] = time_searches()
    figures["signature"] = sum(each["nodes"] for each in figures["searches"].values())
    if args.baseline:
        _say("the standard game beside the baseline")
        figures["baseline"] = time_baseline(args.baseline.absolute())
    if not args.quick:
        _say("the wide boards")
        figures["wide_boards"] = time_wide_boards()
        with tempfile.TemporaryDirectory() as scratch:
            figures["commands"] = time_commands(Path(scratch), _say)
    figures["ratios"] = ratios(figures)
    print(json.dumps(figures) if args.json else as_text(figures))
    return 0


def _say(what: str) -> None:
    print(f"Timing {what} ...", file=sys.stderr, flush=True)


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    model = next(
        (line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine()
    )
    return f"{model}, {os.cpu_count()} cores, Python {platform.python_version()}"
