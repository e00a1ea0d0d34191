"""`mijnlieff compare`: one run's openings in order, or two runs side by side."""

import argparse
import csv
import json
import sys

from mijnlieff.base.errors import InputError, MijnlieffError
from mijnlieff.base.wording import counted, printable
from mijnlieff.display.status import warn
from mijnlieff.notation.positions import one_move
from mijnlieff.results.compare.choice import FAIRNESS_ORDERS, MATCH_ORDERS, OPENING_ORDERS, Choice
from mijnlieff.results.compare.comparison import Comparison, comparison
from mijnlieff.results.compare.difference import Difference
from mijnlieff.results.compare.matches import MatchDifference, Standings
from mijnlieff.results.compare.ranking import Ranking
from mijnlieff.results.compare.verdicts import unfinished_in_words
from mijnlieff.results.store.reader import read_run

from ..options import add_json_argument, add_own_game_argument
from .matches import match_difference_in_words, standings_in_words
from .one import ranking_in_words
from .two import change_in_words, difference_in_words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a run's folder, or its Parquet file")
    parser.add_argument("other", nargs="?", metavar="RUN2", help="a second run, to compare with the first")
    depths = "1; 0 for an atlas; one more with --first-move; for a match, its own depth"
    parser.add_argument("--depth", type=int, metavar="N", help=f"the moves in each opening (default: {depths})")
    parser.add_argument(
        "--first-move", type=one_move, metavar="MOVE", help="show only what follows this move, in any symmetric form"
    )
    parser.add_argument("--board", type=int, metavar="N", help="show only this board of an atlas, by its number in RUN")
    orders = list(dict.fromkeys(OPENING_ORDERS + FAIRNESS_ORDERS + MATCH_ORDERS))
    sorts = "the order of the rows (default: margin; for a match, score); komi, pie and best put fair boards first"
    parser.add_argument("--sort", choices=orders, help=sorts)
    parser.add_argument("--csv", action="store_true", help="print only the rows, as CSV")
    add_own_game_argument(parser)
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.csv and args.json:
        raise InputError("choose one of --csv and --json")
    names = [args.run] if args.other is None else [args.run, args.other]
    runs = list(map(read_run, names))
    found = comparison(runs, Choice(args.depth, args.first_move, args.board, args.sort))
    if args.json or args.csv:
        for name, each in zip(names, runs, strict=True):
            for line in unfinished_in_words(each, printable(name)):
                warn(line)
    if args.json:
        print(json.dumps(found.as_json()))
    elif args.csv:
        _print_csv(found)
    elif isinstance(found, Ranking):
        print(ranking_in_words(found, args.first_move))
    elif isinstance(found, Standings):
        print(standings_in_words(found, args.first_move))
    elif isinstance(found, Difference):
        print(difference_in_words(found, names))
    else:
        print(match_difference_in_words(found, names))
    if isinstance(found, Difference) and found.disagreements:
        positions = counted(len(found.disagreements), "position")
        first = found.disagreements[0].moves or "the start"
        raise MijnlieffError(f"the runs have the same rules, yet disagree on {positions} (first: {first})")
    return 0


def _print_csv(found: Comparison) -> None:
    if isinstance(found, Difference | MatchDifference) and found.change in ("winner", "margin"):
        # The starting position may not be among the rows, so a change there is reported separately.
        warn(f"{change_in_words(found.change)} at the starting position.")
    columns = found.columns()
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([csv_cell(row[name]) for name in columns] for row in found.as_json()["openings"])


def csv_cell(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would take for a formula. Numbers stay numbers."""
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list):
        value = " ".join(value)
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
