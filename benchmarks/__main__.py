"""Measure the solver's speed, and compare it with other solvers in the same run."""

import argparse
import json
import os
import platform
import shutil
import sys
from pathlib import Path

from mijnlieff import MijnlieffError, __version__

from . import Section, commands, peers, proofs, searches
from .summary import as_text, ratios


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--peer", type=program, metavar="PATH", help="Kate Morley's solver, built in release mode")
    parser.add_argument("--mnk-peer", action="store_true", help="time OpenSpiel on 4×4 too (needs the `bench` extra)")
    parser.add_argument("--baseline", type=program, metavar="PYTHON", help="the Python of another version's install")
    parser.add_argument("--quick", action="store_true", help="time only the short searches, and what other flags add")
    parser.add_argument("--prove", action="store_true", help="time `prove` too, on real and on simulated cores")
    parser.add_argument("--bulk", action="store_true", help="time `label` and `match`, even with --quick")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    return parser.parse_args(argv)


def program(path: str) -> str:
    if not (found := shutil.which(Path(path).absolute())):
        raise argparse.ArgumentTypeError(f"{path} is not an executable file")
    return str(found)


def measure(args: argparse.Namespace) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    if args.prove:  # This goes first, since memory freed by other work would hide what the driver needs.
        sections |= proofs.time_proofs()
    if args.mnk_peer:
        sections["mnk_peer"] = {"open_spiel": peers.time_open_spiel()}
    if args.peer:
        sections["peer"] = {"morley": peers.time_morley(args.peer)}
    if args.bulk or not args.quick:
        sections["bulk"] = commands.time_bulk()
    commands.announce("the searches")
    sections["searches"] = searches.time_searches()
    if args.baseline:
        sections["baseline"] = commands.time_baseline(args.baseline)
    if not args.quick:
        commands.announce("the wide boards")
        sections["wide_boards"] = searches.time_wide_boards()
        sections["variants"] = searches.time_variants()
        sections["commands"] = commands.time_commands()
    return sections


def describe_machine() -> str:
    cpu_info = Path("/proc/cpuinfo")
    lines = cpu_info.read_text().splitlines() if cpu_info.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{models[0] if models else platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"


def main(argv: list[str] | None = None) -> None:
    args = parse_arguments(argv)
    try:
        sections = measure(args)
    except MijnlieffError as error:
        sys.exit(f"benchmarks: {error}")
    signature = sum(figures["nodes"] for figures in sections["searches"].values())
    machine = describe_machine()
    if args.json:
        facts = {"signature": signature, "version": __version__, "machine": machine}
        print(json.dumps({**sections, "ratios": ratios(sections), **facts}))
    else:
        print(f"{as_text(sections)}\n\nNode signature: {signature}\nmijnlieff {__version__} on {machine}")


if __name__ == "__main__":
    main()
