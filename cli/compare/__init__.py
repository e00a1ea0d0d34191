"""`mijnlieff compare`: one run's openings in order, or two runs side by side."""

import argparse

from mijnlieff.core.errors import InputError
from mijnlieff.core.notation import one_move
from mijnlieff.results.compare.ranking import ORDERS
from mijnlieff.results.store.reader import read_run

from ..options import add_json_argument
from .one import show_ranking
from .two import show_difference


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a run's folder, or its Parquet file")
    parser.add_argument("other", nargs="?", metavar="RUN2", help="a second run, to set beside the first")
    parser.add_argument(
        "--depth", type=int, metavar="N", help="moves in each opening (default: 1; 2 with --first-move; 0 for boards)"
    )
    parser.add_argument(
        "--first-move", type=one_move, metavar="MOVE", help="only what follows this move, in any symmetric form"
    )
    parser.add_argument("--board", type=int, metavar="N", help="only this board of an atlas, by its number in RUN")
    parser.add_argument("--sort", choices=ORDERS, default="margin", help="the order of the rows (default: margin)")
    parser.add_argument("--csv", action="store_true", help="print the rows as CSV alone on standard output")
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.csv and args.json:
        raise InputError("choose one of --csv and --json")
    first = read_run(args.run)
    if args.board is not None and not 1 <= args.board <= len(first.job.games):
        raise InputError(f"--board: the boards of {args.run} are numbered from 1 to {len(first.job.games)}")
    if args.other is None:
        show_ranking(first, args)
    else:
        show_difference(first, read_run(args.other), args)
    return 0
