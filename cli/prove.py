"""`mijnlieff prove`: one position's exact margin, from many cores."""

import argparse

from mijnlieff.cluster.jobs import prove_job
from mijnlieff.display.status import warn

from .config import add_run_arguments, read_config
from .launch import launch
from .options import add_position_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    parser.add_argument("--shipped", action="store_true", help="begin with the rows of this board's shipped proof")
    add_run_arguments(parser, "the fewest moves to split by (default: 1)")


def run(args: argparse.Namespace) -> int:
    config = read_config(args)
    job = prove_job(config.position(args.moves), **config.own, shipped=args.shipped)
    if args.shipped:
        warn("a new run begins with the shipped proof's rows, so those results are not searched again")
    return launch(job, config.settings, args)
