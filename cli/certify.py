"""`mijnlieff certify`: writes a proof of one position's margin to a file."""

import argparse
import json
import shlex
from pathlib import Path

from mijnlieff.base.wording import counted
from mijnlieff.display.terminal import after
from mijnlieff.results import write_certificate

from .options import add_game_arguments, add_json_argument, add_position_argument, game_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="the file to write, such as proof.xz")
    add_json_argument(parser)
    add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    position = game_from(args).parse(" ".join(args.moves))
    out = args.out.expanduser()
    margin, positions, data = write_certificate(position, out)
    if args.json:
        print(json.dumps({"margin": margin, "out": str(out), "positions": positions, "bytes": len(data)}))
    else:
        print(f"With perfect play{after(position.text)}: {position.rules.in_words(margin)}.")
        print(f"Wrote {out.absolute()}: {counted(positions, 'position')} in {counted(len(data), 'byte')}.")
        print(f"To check it: {shlex.join(['mijnlieff', 'verify', str(out)])}")
    return 0
