"""`mijnlieff certify`: a proof of one margin, as a file."""

import argparse
import json
import shlex
from pathlib import Path

from mijnlieff.core.errors import InputError
from mijnlieff.core.wording import counted
from mijnlieff.proof.certify import certify, is_certificate
from mijnlieff.results.store.files import write_atomically

from .options import add_game_arguments, add_json_argument, add_position_argument, game_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="the certificate, such as proof.xz")
    add_json_argument(parser)
    add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    position, out = game_from(args).parse(" ".join(args.moves)), args.out.expanduser()
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"--out: {out} is a folder" if out.is_dir() else f"--out: there is no folder {out.parent}")
    if out.exists() and not is_certificate(out):
        raise InputError(f"--out: {out} exists and is not a certificate, so it won't be replaced")
    margin, positions, data = certify(position)
    write_atomically(out, data)
    if args.json:
        print(json.dumps({"margin": margin, "out": str(out), "positions": positions, "bytes": len(data)}))
    else:
        print(f"With perfect play{f' after {position.text}' * bool(position.text)}: {position.rules.in_words(margin)}.")
        print(f"Wrote {out.absolute()}: {counted(positions, 'position')} in {counted(len(data), 'byte')}.")
        print(f"To check it: {shlex.join(['mijnlieff', 'verify', str(out)])}")
    return 0
