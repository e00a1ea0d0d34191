"""Where a report goes, and what it opens on."""

import os
from pathlib import Path

from mijnlieff.base.errors import IllegalMove, InputError, MijnlieffError
from mijnlieff.display.status import warn
from mijnlieff.notation.positions import one_move

from ..compare.comparison import refuse_labels
from ..store.files import write_atomically
from ..store.kinds import MATCH
from ..store.locations import Location, Url, Where, locate
from ..store.reader import as_run
from ..store.run import Run
from .match_page import match_page
from .page import page


def write_report(
    run: Run | Where, out: Where | None = None, *, first_move: str | None = None, board: int | None = None
) -> Location:
    """Returns where the page went."""
    file = locate(out) if out else None
    if file and not file.name.lower().endswith((".html", ".htm")):  # so that a slip can't overwrite a result
        raise InputError(f"--out: name a file that ends in .html, such as {file / 'report.html'}")
    refuse_labels(run := as_run(run))
    move = first_move and one_move(first_move)
    text = match_page(run, board, move) if run.job.kind == MATCH else page(run, _opening_address(run, board, move))
    file = file or _beside(run.path)
    try:
        write_atomically(file, text.encode())
    except MijnlieffError as error:
        raise MijnlieffError(f"{error}; choose another file with --out") from None
    return file


def _beside(run: Location) -> Path:
    """Inside its folder, a page would stop pandas from reading that. For a run at a URL it is in the current folder."""
    path = run if isinstance(run, Url) else Path(os.path.abspath(run))
    if (path / "report.html").exists():
        warn(f"{path / 'report.html'} is not brought up to date, and stops pandas from reading that folder; remove it")
    name = f"{path.name if path.is_dir() else path.stem}-report.html"
    return Path(name) if isinstance(path, Url) else path.with_name(name)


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
