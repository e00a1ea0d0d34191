"""Writes a certificate to a file."""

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
    """Prove the position's margin, and write the proof. An existing file is replaced only if it is a certificate."""
    position = as_position("position", position)
    out = local_path("file", file)
    if out.is_dir():
        raise InputError(f"can't write {out}: it is a folder")
    if not out.parent.is_dir():
        raise InputError(f"can't write {out}: there is no folder {out.parent}")
    if out.exists() and not is_certificate(out):
        raise InputError(f"{out} exists and is not a certificate, so it won't be replaced")
    certificate = certify(position)
    write_atomically(out, certificate.data)
    return certificate
