"""What every report has round its content: one file, which loads nothing and runs no script but its own."""

import base64
import hashlib
from importlib.resources import files

from mijnlieff.display.markup import Html, tag

from ..store.run import Run


def document(run: Run, title: str, content: Html, script: str = "", data: Html | None = None) -> str:
    style = shared_file("board.css") + shared_file("report.css")
    policy = f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}"
    head = tag(
        "head",
        Html(f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{policy}">'),
        Html('<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'),
        tag("title", title),
        tag("style", Html(style)),
    )
    code = tag("script", Html(script), type="module") if script else ""
    body = tag("body", tag("main", content, _footer(run)), data or "", code)
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def shared_file(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _footer(run: Run) -> Html:
    first, *others = (game.settings() for game in run.job.games)
    shared = [f"{name} {value}" for name, value in first.items() if all(each.get(name) == value for each in others)]
    flags = {"depth": run.job.depth, **run.job.terms} if run.job.kind.is_exhaustive else {}
    command = " ".join([run.job.kind.name, *(f"--{name} {value}" for name, value in flags.items())])
    made = f"From mijnlieff {command}, version {run.version}."
    return tag("footer", f"{made} Rules: {'; '.join(shared)}." if shared else made)


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
