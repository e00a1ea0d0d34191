"""`mijnlieff compare`: one run's openings in order, or two runs side by side."""

import argparse

from mijnlieff.base.errors import InputError, MijnlieffError
from mijnlieff.base.wording import counted, printable
from mijnlieff.display.status import warn
from mijnlieff.notation.positions import one_move
from mijnlieff.results.compare.choice import ORDERS, Choice
from mijnlieff.results.compare.comparison import Comparison, comparison
from mijnlieff.results.compare.difference import Difference
from mijnlieff.results.compare.matches import Standings
from mijnlieff.results.compare.ranking import Ranking
from mijnlieff.results.compare.verdicts import progress_in_words
from mijnlieff.results.store.reader import read_run

from ..options import add_json_argument
from .export import export
from .matches import match_difference_in_words, standings_in_words
from .one import ranking_in_words
from .two import difference_in_words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a run's folder, or its Parquet file")
    parser.add_argument("other", nargs="?", metavar="RUN2", help="a second run, to set beside the first")
    parser.add_argument(
        "--depth",
        type=int,
        metavar="N",
        help="moves in each opening (default: 1; 2 with --first-move; 0 for boards; all in a match)",
    )
    parser.add_argument(
        "--first-move", type=one_move, metavar="MOVE", help="only what follows this move, in any symmetric form"
    )
    parser.add_argument("--board", type=int, metavar="N", help="only this board of an atlas, by its number in RUN")
    parser.add_argument("--sort", choices=ORDERS, help="the order of the rows (default: margin; score in a match)")
    parser.add_argument("--csv", action="store_true", help="print the rows as CSV alone on standard output")
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.csv and args.json:
        raise InputError("choose one of --csv and --json")
    names = [args.run] if args.other is None else [args.run, args.other]
    runs, choice = list(map(read_run, names)), Choice(args.depth, args.first_move, args.board, args.sort)
    found = comparison(runs, choice)
    if args.json or args.csv:
        for name, each in zip(names, runs, strict=True):
            if not each.is_finished:  # CSV has no place to say so
                warn(printable(f"{name} is {progress_in_words(each)}"))
        export(found, as_json=args.json)
    else:
        print(_in_words(found, choice, names))
    if isinstance(found, Difference) and (odd := found.disagreements):
        first = odd[0].pair.moves or "the start"
        raise MijnlieffError(
            f"the runs have the same rules, yet disagree on {counted(len(odd), 'position')} (first: {first})"
        )
    return 0


def _in_words(found: Comparison, choice: Choice, names: list[str]) -> str:
    if isinstance(found, Ranking):
        return ranking_in_words(found, choice)
    if isinstance(found, Standings):
        return standings_in_words(found)
    return (
        difference_in_words(found, names) if isinstance(found, Difference) else match_difference_in_words(found, names)
    )
