"""`mijnlieff label`: exact values for a list of positions."""

import argparse
import json
import re
from functools import partial
from typing import Any

from mijnlieff.analysis.phrases import moves_in_words
from mijnlieff.base.errors import InputError
from mijnlieff.base.wording import counted, printable, shortened, signed
from mijnlieff.cluster.jobs import label
from mijnlieff.display.status import warn
from mijnlieff.display.terminal import table
from mijnlieff.results.store.numbered import NumberedRun, label_tally

from .config import add_run_arguments, settings_from
from .launch import footer, job_facts, launch, show_forecast
from .options import advise
from .reading import standard_input

_ROWS_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = "text with a position on each line, CSV, Parquet or a run; - for standard input"
    parser.add_argument("positions", nargs="?", metavar="POSITIONS", help=source)
    parser.add_argument("--column", metavar="NAME", help="a table's column of positions (default: moves or diagram)")
    parser.add_argument("--brief", action="store_true", help="find each position's margin only, and not its moves'")
    parser.add_argument("--random", type=int, metavar="N", help="draw so many distinct positions by random play")
    parser.add_argument("--plies", metavar="A-B", help="the tiles down in those (default: 6-12 on 16 squares)")
    parser.add_argument("--seed", type=int, metavar="S", help="for that draw (default: 0)")
    add_run_arguments(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args)
    rules = settings.game() if settings.rules else None  # else a run's own, or the standard ones
    advise([rules] if rules else [], settings.rules)
    positions = standard_input() if args.positions == "-" else args.positions
    drawing = {"random": args.random, "plies": args.plies and _range(args.plies), "seed": args.seed}
    job = partial(label, positions, rules, column=args.column, brief=args.brief, **drawing)
    if args.dry_run:
        return show_forecast(job, settings, args)
    finished = launch(job, settings, args)
    assert isinstance(finished, NumberedRun)
    searched, errors, first_errors = label_tally(finished, _ROWS_SHOWN)
    for error in first_errors:
        warn(printable(error))
    if errors > len(first_errors):
        warn(f"and {errors - len(first_errors):,} more, which are in the column `error`")
    if args.json:
        print(json.dumps({"errors": errors, "searched": searched, **job_facts(finished)}))
    else:
        print(_headline(finished.size, searched, errors), _first_rows(finished), footer(finished), sep="\n\n")
    return 2 if errors else 0


def _range(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*([0-9]{1,4})(?:\s*(?:[-–:,]|\.\.)\s*([0-9]{1,4}))?\s*", text)):
        raise InputError(f"plies: {text[:40]!r} should be a number of tiles, or a range such as 6-12")
    return int(found[1]), int(found[2] or found[1])


def _headline(rows: int, searched: int, errors: int) -> str:
    words = [f"Labelled {counted(rows - errors, 'position')}."]
    if repeats := rows - errors - searched:
        words.append(f"The search was spared {counted(repeats, 'repeat')}, counting mirror images.")
    if errors:
        words.append(f"{counted(errors, 'row')} could not be read.")
    return " ".join(words)


def _first_rows(run: NumberedRun) -> str:
    def cells(row: dict[str, Any]) -> list[object]:
        if row["error"]:
            return [row["index"], printable(shortened(row["input"], 40)), "", "error", ""]
        best = shortened(moves_in_words(run.job.games[0], row["best"] or ()), 48)
        return [row["index"], row["diagram"], row["to_move"] or "nobody", signed(row["margin"]), best]

    header = ["index", "diagram", "to move", "margin", "" if run.job.terms["brief"] else "best"]
    more = f", and these are the first {_ROWS_SHOWN} rows" if run.size > _ROWS_SHOWN else ""
    return f"{table(header, map(cells, run.head(_ROWS_SHOWN)), '><<><')}\nThe margins are the first player's{more}."
