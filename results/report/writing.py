"""Writes a run's report to a file."""

import os
from pathlib import Path

from mijnlieff.base.errors import InputError, MijnlieffError
from mijnlieff.jobs import Match

from ..compare.choice import Choice
from ..store.files import write_atomically
from ..store.locations import Location, Url, Where, locate
from ..store.reader import as_run
from ..store.run import Run
from .document import is_report
from .match_page import match_page
from .page import page


def write_report(
    run: Run | Where, out: Where | None = None, *, first_move: str | None = None, board: int | None = None
) -> Location:
    """Write the run as one HTML page, and return where it went. Only an earlier report is ever replaced.

    The page opens on the replies to `first_move`, and for an atlas on the board numbered `board`.
    """
    run = as_run(run)
    file = locate(out) if out else _default_file(run.path)
    if not file.name.lower().endswith((".html", ".htm")):
        raise InputError(f"out: name a file that ends in .html, such as {file}.html")
    if file.exists() and not is_report(file):
        raise InputError(f"{file} exists and is not a mijnlieff report; remove it, or choose another file with `out`")
    choice = Choice(first_move=first_move, board=board)
    choice.check_board(run)
    text = match_page(run, choice) if isinstance(run.job, Match) else page(run, choice)
    try:
        # Resolving a symbolic link keeps the link, and replaces the report that it points to.
        write_atomically(file.resolve() if isinstance(file, Path) and file.is_symlink() else file, text.encode())
    except MijnlieffError as error:
        raise MijnlieffError(f"{error}; choose another file with `out`") from None
    return file


def _default_file(run: Location) -> Path:
    """Return a path beside the run, or in the current folder if the run is at a URL.

    A page inside the run's folder would stop pandas from reading that folder.
    """
    path = run if isinstance(run, Url) else Path(os.path.abspath(run))
    name = f"{path.name if path.is_dir() else path.stem}-report.html"
    return Path(name) if isinstance(path, Url) else path.with_name(name)
