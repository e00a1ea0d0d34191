"""`mijnlieff report`: a run as one HTML page."""

import argparse
import json
import os
from pathlib import Path

from mijnlieff.core.errors import IllegalMove, InputError, MijnlieffError
from mijnlieff.core.notation import one_move
from mijnlieff.core.wording import printable
from mijnlieff.results.compare.verdicts import progress_in_words
from mijnlieff.results.report.page import page
from mijnlieff.results.store.files import write_atomically
from mijnlieff.results.store.reader import read_run
from mijnlieff.results.store.run import Run

from .options import add_json_argument, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", type=Path, help="a run's folder, or its Parquet file")
    parser.add_argument("--out", metavar="FILE", type=Path, help="the page to write (default: RUN-report.html)")
    parser.add_argument("--first-move", type=one_move, metavar="MOVE", help="the move whose replies the page opens on")
    parser.add_argument("--board", type=int, metavar="N", help="the board of an atlas that the page opens on")
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.out and args.out.suffix.lower() not in (".html", ".htm"):  # so that a slip can't overwrite a result
        raise InputError(f"--out: name a file that ends in .html, such as {args.out / 'report.html'}")
    stored = read_run(args.run)
    # Beside the run, since a page inside its folder would stop pandas from reading that.
    path = Path(os.path.abspath(stored.path))
    out = args.out or path.with_name(f"{path.name if path.is_dir() else path.stem}-report.html")
    if not args.out and (path / "report.html").exists():
        warn(f"{path / 'report.html'} is not brought up to date, and stops pandas from reading that folder; remove it")
    text = page(stored, _opening_address(stored, args.board, args.first_move))
    try:
        write_atomically(out, text.encode())
    except MijnlieffError as error:
        raise MijnlieffError(f"{error}; choose another file with --out") from None
    if args.json:
        print(json.dumps({"out": str(out), "finished": stored.is_finished}))
    else:
        print(
            printable(
                f"Wrote {out.absolute()}" + ("" if stored.is_finished else f". The run is {progress_in_words(stored)}.")
            )
        )
    return 0


def _opening_address(stored: Run, board: int | None, move: str | None) -> str:
    games, number = stored.job.games, 1 if board is None else board
    if not 1 <= number <= len(games):
        raise InputError(f"--board: the boards are numbered from 1 to {len(games)}")
    if move is None:
        return "" if board is None else str(board)
    tree = stored.tree(games[number - 1])
    if not tree.depth:
        raise InputError("--first-move: the run has the value of its starting position only, not of any move")
    try:
        return f"{number}/{tree.root.play(move).moves[-1]}"
    except IllegalMove as error:
        raise InputError(f"--first-move: {error}") from None
