"""A run of solved openings as a page: the answer, the boards and the work."""

import json
import re

from mijnlieff.base.wording import counted, sentence
from mijnlieff.core.bounds import Bounds
from mijnlieff.display.markup import Html, joined, tag
from mijnlieff.games import title_of
from mijnlieff.jobs.atlas import tally_in_words

from ..compare.choice import Choice
from ..compare.survey import Survey, surveys_of
from ..store.run import Run
from .document import document, shared_file, table
from .maps import first_moves, map_data
from .work import work_section

_SHIPPED = "This is a copy of a run that ships with mijnlieff. The work below was done when that was made, not here."


def page(run: Run, choice: Choice | None = None) -> str:
    """Return the page. It opens on the chosen board and first move, unless its address names others."""
    surveys = surveys_of(run)
    data = {**map_data(surveys), "opensOn": _address(surveys, choice or Choice())}
    # With no "<" in it, the data can't end its own element.
    data_text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    script = shared_file("board.js") + shared_file("report.js")
    script = re.sub("(?m)^import .*", "", script)  # The two files are one module here.
    shipped = tag("p", _SHIPPED, id="shipped") if run.is_shipped else ""
    fairness = data["boards"][0]["fairness"] if len(surveys) == 1 else ""
    summary = joined(
        tag("p", _gloss(run, surveys[0]), class_="gloss"), fairness and tag("p", fairness, id="fairness"), shipped
    )
    content = joined(
        tag("p", id="bad-address", class_="notice", role="alert", hidden=""),
        _without_script(surveys),
        tag("div", id="gallery"),
        tag("div", id="board"),
        work_section(run, surveys),
        tag("script", Html(data_text), id="data", type="application/json"),
    )
    return document(run, _subject(surveys), _answer(surveys), summary, content, script)


def _address(surveys: list[Survey], choice: Choice) -> str:
    """Return the choice as it would end the page's address: `BOARD`, `BOARD/MOVE` or nothing."""
    if choice.first_move is None:
        return str(choice.board or "")
    survey = surveys[(choice.board or 1) - 1]
    choice.checked_depth(1, survey.depth)
    [position] = choice.starts([survey.root])
    assert position
    return f"{survey.number}/{position.moves[-1]}"


def _without_script(surveys: list[Survey]) -> Html:
    """Return the results as a table, for a reader without JavaScript."""
    if len(surveys) > 1:
        rows = [(f"{each.number}: {title_of(each.game)}", each.whole.in_words()) for each in surveys]
    else:
        rows = [(each.position.moves[-1], each.in_words()) for each in first_moves(surveys[0])]
    columns = {"board" if len(surveys) > 1 else "move": "", "result": ""}
    return tag("noscript", tag("p", "The pictures need JavaScript."), table(columns, rows) if rows else "")


def _subject(surveys: list[Survey]) -> str:
    survey = surveys[0]
    subject = "The atlas" if len(surveys) > 1 else title_of(survey.game)
    return sentence(subject) + (f", after {survey.root.text}" if survey.root.text else "")


def _answer(surveys: list[Survey]) -> str:
    if len(surveys) > 1:
        return sentence(tally_in_words(each.whole.value.winner for each in surveys))
    whole = surveys[0].whole
    return "The result is not known yet" if whole.value.proved == Bounds() else sentence(whole.in_words())


def _gloss(run: Run, survey: Survey) -> str:
    """Return the sentences under the heading, which say what the page's results mean."""
    lines = ["Every result assumes perfect play on both sides."]
    if not survey.tree.has_margins:
        games = counted(run.games, "finished game") + ("" if run.is_finished else " so far")
        lines.append(f"The count walked {games}; it finds who wins, and only for the moves that it tries.")
    else:
        lines += [] if survey.game.tiles else survey.game.start().notes()
        lines.append("Each is proved by exact search.")
    if survey.has_probes:
        lines += ["A proof finds only the bounds that it needs.", *run.job.remarks(run)]
    if not run.is_finished:
        lines.append("A question mark stands for what the run has not proved yet.")
    return " ".join(lines)
