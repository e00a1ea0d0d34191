"""`mijnlieff label`: exact values for a list of positions."""

import argparse
import re

from mijnlieff.base.errors import InputError
from mijnlieff.cluster.jobs import label_job

from .config import add_run_arguments, read_config
from .launch import launch
from .options import add_book_arguments, advise, book_settings
from .reading import standard_input


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = "text, CSV or JSON Lines, perhaps gzipped; a Parquet file or folder; a run; or - for standard input"
    parser.add_argument("positions", nargs="?", metavar="POSITIONS", help=source)
    parser.add_argument("--column", metavar="NAME", help="a table's column of positions (default: moves or diagram)")
    parser.add_argument("--brief", action="store_true", help="find only each position's margin, not those of its moves")
    parser.add_argument("--random", type=int, metavar="N", help="label N distinct positions reached by random play")
    plies = "how many tiles a random position has (default: 6-12 on 16 squares)"
    parser.add_argument("--plies", metavar="A-B", help=plies)
    parser.add_argument("--seed", type=int, metavar="S", help="random seed for --random (default: 0)")
    add_book_arguments(parser)
    add_run_arguments(parser)


def run(args: argparse.Namespace) -> int:
    config = read_config(args)
    rules = config.game() if config.rules else None  # Without any, a run that is labelled gives its own.
    advise([rules] if rules else [], config.rules)
    positions = standard_input() if args.positions == "-" else args.positions
    plies = args.plies and _range(args.plies)
    drawing = {"random": args.random, "plies": plies, "seed": args.seed, "is_dry_run": args.dry_run}
    job = label_job(positions, rules, column=args.column, brief=args.brief, **drawing, **book_settings(args))
    return launch(job, config.settings, args)


def _range(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*([0-9]{1,4})(?:\s*(?:[-–:,]|\.\.)\s*([0-9]{1,4}))?\s*", text)):
        raise InputError(f"plies: {text[:40]!r} should be a number of tiles, or a range such as 6-12")
    return int(found[1]), int(found[2] or found[1])
