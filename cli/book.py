"""`mijnlieff book`: turns a deep solve into an opening book."""

import argparse
from pathlib import Path

from mijnlieff.results.store.book import write_book

from .options import add_own_game_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the folder of a finished solve")
    parser.add_argument("file", type=Path, metavar="FILE", help="the Parquet file to write, for analyse --book")
    add_own_game_argument(parser)


def run(args: argparse.Namespace) -> int:
    file = args.file.expanduser()
    rows = write_book(args.run, file)
    print(f"Wrote {file.absolute()}: {rows:,} positions in {file.stat().st_size / 1000:,.0f} kB.")
    return 0
