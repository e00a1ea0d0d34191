"""`mijnlieff ablation`: what each search technique saves."""

import argparse
import json
import sys
import tempfile
from itertools import chain, groupby
from pathlib import Path

from mijnlieff.base.errors import InputError
from mijnlieff.cluster.places import run_folder
from mijnlieff.display.terminal import table
from mijnlieff.games import GAME_SETTINGS, make_game, rules_in_words
from mijnlieff.results.store.ablation import FILE_NAME, as_record, write_ablation
from mijnlieff.results.store.locations import local_path
from mijnlieff.studies.ablation.measure import BUDGET, Row, ablation

from .options import add_game_arguments, add_json_argument, game_from

# The small Mijnlieff board is here because the standard one is beyond the budget until the last technique.
_USUAL_GAMES = (make_game("tictactoe"), make_game("mnk:4,4,4"), make_game(layout="xxxx/xxxx/xxxx"), make_game())

_NOTES = {
    "counted": "counted: too large to run, so its nodes were computed exactly without visiting them.",
    "cut off": "cut off: stopped at the budget, which --budget raises.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no game given, it measures tic-tac-toe, mnk:4,4,4, and Mijnlieff on 4×3 and 4×4."
    budget_help = f"cut each search off after this many nodes (default: {BUDGET})"
    parser.add_argument("--budget", type=int, default=BUDGET, metavar="NODES", help=budget_help)
    parser.add_argument("--out", type=Path, metavar="DIR", help="folder to write in (default: a new one under runs/)")
    add_game_arguments(parser)
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    has_game = any(getattr(args, name) is not None for name in GAME_SETTINGS)
    games = (game_from(args, is_advised=False),) if has_game else _USUAL_GAMES
    studies = [ablation(rules, args.budget) for rules in games]
    args.out = args.out and local_path("out", args.out)
    _check_writable(args.out or Path("runs"), holds_the_file=args.out is not None)
    rows = []
    for row in chain(*studies):
        print(f"{rules_in_words(row.rules)}, {row.technique}: {row.nodes:,} nodes, {row.method}", file=sys.stderr)
        rows.append(row)
    folder = run_folder(args.out, "ablation")
    path = write_ablation(folder, rows, args.budget)
    if args.json:
        print(json.dumps({"rows": list(map(as_record, rows)), "budget": args.budget, "out": str(folder)}))
        return 0
    for _, group in groupby(rows, lambda row: row.rules):
        print(_describe(list(group)), end="\n\n")
    notes = [note for method, note in _NOTES.items() if any(row.method == method for row in rows)]
    print(*notes, f"Wrote {path.absolute()}.", sep="\n")
    return 0


def _check_writable(folder: Path, *, holds_the_file: bool) -> None:
    """Refuse an unusable folder before the measurements, rather than after them."""
    if holds_the_file and (folder / FILE_NAME).exists():
        raise InputError(f"out: {folder / FILE_NAME} exists already; choose another folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"out: can't write in {folder}: {error.strerror}") from None


def _describe(rows: list[Row]) -> str:
    rules = rows[-1].rules
    margin = rows[-1].margin
    assert margin is not None  # The solver's own search always runs to the end.
    cells = [
        (
            row.technique if row.technique in ("minimax", "solver") else f"+ {row.technique}",
            f"over {row.nodes:,}" if row.method == "cut off" else row.nodes,
            "" if row.stored is None else row.stored,
            "" if row.seconds is None else f"{row.seconds:.5f}",
            "" if row.margin is None else f"{row.margin:+}" if row.margin else "0",
            row.method + (f"; the table dropped {row.evicted:,}" if row.evicted else ""),
        )
        for row in rows
    ]
    header = ("search", "nodes", "stored", "seconds", "first player's margin", "how")
    return f"{rules_in_words(rules)}: {rules.in_words(margin)}.\n{table(header, cells, '<>>>>')}"
