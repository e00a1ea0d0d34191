"""`mijnlieff prove`: one position's exact margin, from many cores."""

import argparse

from mijnlieff.base.wording import counted
from mijnlieff.cluster.jobs import prove_job
from mijnlieff.core.verdicts import verdict_so_far
from mijnlieff.display.status import warn
from mijnlieff.jobs import Prove
from mijnlieff.jobs.tree import Tree

from .config import add_run_arguments, read_config
from .launch import launch
from .options import add_book_argument, add_position_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    parser.add_argument(
        "--shipped", action="store_true", help="begin with what this game's shipped proof or book knows"
    )
    add_book_argument(parser)
    parser.add_argument(
        "--every-move", action="store_true", help="find each first move's exact margin, not just a bound"
    )
    add_run_arguments(parser, "the fewest moves to split by (default: 1)")


def run(args: argparse.Namespace) -> int:
    config = read_config(args)
    position = config.position(args.moves)
    job = prove_job(position, **config.own, every_move=args.every_move, shipped=args.shipped, book=args.book)
    if args.shipped or args.book:
        warn(_what_is_inherited(job))
    return launch(job, config.settings, args)


def _what_is_inherited(job: Prove) -> str:
    if not job.inherited:
        return "nothing is stored about this position or its moves, so it is searched for in full"
    (root,) = job.roots
    known = verdict_so_far(root.rules, Tree(root, job.inherited).bounds(root))
    return f"a new run begins with {counted(len(job.inherited), 'stored row')}, which it doesn't search again: {known}"
