"""`mijnlieff solve`. It also serves any kind of job that needs only a position and a depth."""

import argparse

from mijnlieff.jobs import JOBS

from .config import add_run_arguments, read_config
from .launch import launch
from .options import add_position_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    depth = JOBS[parser.get_default("command")].default_depth
    add_run_arguments(parser, f"how many moves to split by, or auto to suit the cores (default: {depth})")


def run(args: argparse.Namespace) -> int:
    kind = JOBS[args.command]
    config = read_config(args)
    job = kind.starting_at([config.position(args.moves)], config.own.get("depth", kind.default_depth))
    return launch(job, config.settings, args)
