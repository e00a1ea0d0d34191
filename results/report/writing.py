"""Where a report goes, and what it opens on."""

import os
from pathlib import Path

from mijnlieff.core.errors import IllegalMove, InputError, MijnlieffError
from mijnlieff.core.notation import one_move
from mijnlieff.core.status import warn

from ..store.files import write_atomically
from ..store.reader import as_run
from ..store.run import Run
from .page import page


def write_report(
    run: Run | Path | str, out: Path | str | None = None, *, first_move: str | None = None, board: int | None = None
) -> Path:
    """Returns the page's path. By default it is beside the run: inside, it would stop pandas reading the folder."""
    if out and Path(out).suffix.lower() not in (".html", ".htm"):  # so that a slip can't overwrite a result
        raise InputError(f"--out: name a file that ends in .html, such as {Path(out, 'report.html')}")
    run = as_run(run)
    text, path = (
        page(run, _opening_address(run, board, first_move and one_move(first_move))),
        Path(os.path.abspath(run.path)),
    )
    if not out and (path / "report.html").exists():
        warn(f"{path / 'report.html'} is not brought up to date, and stops pandas from reading that folder; remove it")
    file = Path(out or path.with_name(f"{path.name if path.is_dir() else path.stem}-report.html"))
    try:
        write_atomically(file, text.encode())
    except MijnlieffError as error:
        raise MijnlieffError(f"{error}; choose another file with --out") from None
    return file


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
