"""A certificate's file."""

from pathlib import Path

from mijnlieff.base.errors import InputError
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.games import as_position
from mijnlieff.notation.positions import Moves
from mijnlieff.proof.certify import Certificate, certify, is_certificate

from .files import write_atomically
from .locations import local_path


def write_certificate(position: State | Game | Moves, file: Path | str) -> Certificate:
    """Proves the position's margin. It replaces no file but a certificate."""
    position, out = as_position("position", position), local_path("--out", file)
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"--out: {out} is a folder" if out.is_dir() else f"--out: there is no folder {out.parent}")
    if out.exists() and not is_certificate(out):
        raise InputError(f"--out: {out} exists and is not a certificate, so it won't be replaced")
    certificate = certify(position)
    write_atomically(out, certificate.data)
    return certificate
