"""`mijnlieff report`: a run as one HTML page."""

import argparse
import json

from mijnlieff.base.wording import printable
from mijnlieff.results.compare.verdicts import unfinished_in_words
from mijnlieff.results.report.writing import write_report
from mijnlieff.results.store.reader import read_run

from .options import add_json_argument, add_own_game_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a run's folder, or its Parquet file")
    parser.add_argument("--out", metavar="FILE", help="the .html file to write (default: RUN-report.html)")
    parser.add_argument("--first-move", metavar="MOVE", help="the move whose replies the page opens on")
    parser.add_argument("--board", type=int, metavar="N", help="the board of an atlas that the page opens on")
    add_own_game_argument(parser)
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    stored = read_run(args.run)
    out = write_report(stored, args.out, first_move=args.first_move, board=args.board)
    if args.json:
        print(json.dumps({"out": str(out), "finished": stored.is_finished}))
    else:
        print(printable(f"Wrote {out.absolute()}"), *unfinished_in_words(stored), sep="\n")
    return 0
