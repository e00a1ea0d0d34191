"""The parts that every report has. A report is one file, which loads nothing and runs no script but its own."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from importlib.resources import files

from mijnlieff.display.markup import Html, tag
from mijnlieff.jobs.atlas import varying_settings

from ..compare.verdicts import unfinished_in_words
from ..store.files import read_start
from ..store.locations import Location
from ..store.run import Run

# A file is known to be a report by these two pieces of text, so stored reports depend on them.
_START = (
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; img-src data:; '
)
_FOOTER = "From mijnlieff "


def document(run: Run, subject: str, answer: str, summary: Html, content: Html, script: str = "") -> str:
    """Return a whole HTML page. `subject` names the game, and `answer`, its result, is the main heading."""
    style = shared_file("board.css") + shared_file("report.css")
    head = (
        f'{_START}style-src {_digest(style)}; script-src {_digest(script)}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"{tag('title', f'{answer} · {subject}')}<style>{style}</style></head>"
    )
    notices = (tag("p", line, id="unfinished", class_="notice") for line in unfinished_in_words(run))
    header = tag("header", tag("p", subject, class_="subject"), tag("h1", answer), summary, *notices)
    code = tag("script", Html(script), type="module") if script else ""
    return f"{head}{tag('body', tag('main', header, content, _footer(run)), code)}</html>\n"


def is_report(file: Location) -> bool:
    start = _START.encode()
    if not file.is_file() or read_start(file, len(start)) != start:
        return False
    return f"<footer>{_FOOTER}".encode() in file.read_bytes()


def shared_file(name: str) -> str:
    """Return the text of one of this package's scripts or style sheets."""
    return files(__package__).joinpath(name).read_text("utf-8")


def note(words: str) -> Html:
    return tag("p", words, class_="note")


def table(columns: dict[str, str], rows: Iterable[Sequence[str]], **attributes: str) -> Html:
    """Return a table. `columns` maps each heading to the CSS class of its cells.

    On a narrow page the headings are hidden, and each cell after the first shows its own from `data-name`.
    """

    def row(first: str, *others: str) -> Html:
        named = zip(list(columns.items())[1:], others, strict=True)
        cells = (
            tag("td", cell, class_=style, **({"data_name": name} if name else {})) for (name, style), cell in named
        )
        return tag("tr", tag("td", first), *cells)

    head = tag("tr", *(tag("th", name, class_=style) for name, style in columns.items()))
    body = tag("tbody", *(row(*cells) for cells in rows))
    return tag("div", tag("table", tag("thead", head), body, **attributes), class_="frame")


def _footer(run: Run) -> Html:
    job = run.job
    varying = varying_settings(job.boards)
    settings = job.game.settings() | job.settings()
    shared = [f"{name} {value}" for name, value in settings.items() if value not in (None, "") and name not in varying]
    made = f"{_FOOTER}{job.name}, version {run.version}."
    return tag("footer", f"{made} Settings: {'; '.join(shared)}." if shared else made)


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
