"""Puts the page together: the answer, the boards, the work."""

import json
import re

from mijnlieff.base.wording import counted, sentence
from mijnlieff.core.bounds import Bounds
from mijnlieff.display.markup import Html, joined, tag
from mijnlieff.games import rules_in_words, unusual_settings

from ..compare.survey import Survey, Work, surveys_of
from ..compare.verdicts import progress_in_words, proof_in_words, tally_in_words, value_in_words
from ..store.run import Run
from .document import document, shared_file
from .maps import first_moves, map_data
from .work import work_section

_SHIPPED = "This is a copy of a run that ships with mijnlieff. The work below was done when that was made, not here."


def page(run: Run, opens_on: str = "") -> str:
    """`opens_on` is what to show if the address doesn't say: `BOARD` or `BOARD/MOVE`."""
    surveys = surveys_of(run)
    script = shared_file("board.js") + shared_file("report.js")
    script = re.sub("(?m)^import .*", "", script)  # they are one module here
    # With no "<" in it, the data can't end its own element.
    data = json.dumps({**map_data(surveys), "opensOn": opens_on}, separators=(",", ":")).replace("<", "\\u003c")
    subject, answer = _subject(surveys), _answer(surveys)
    progress = f"This run is {progress_in_words(run)}. A question mark stands for what it has not proved yet."
    header = tag(
        "header",
        tag("p", subject, class_="subject"),
        tag("h1", answer),
        tag("p", _gloss(run, surveys[0]), class_="gloss"),
        "" if run.is_finished else tag("p", progress, id="unfinished", class_="notice"),
        tag("p", _SHIPPED, id="shipped") if run.is_shipped else "",
    )
    boards = joined(
        tag("p", id="astray", class_="notice", role="alert", hidden=""),
        _plain_results(surveys),
        tag("div", id="gallery"),
        tag("div", id="board"),
    )
    content = joined(header, boards, work_section(run, surveys))
    stored = tag("script", Html(data), id="data", type="application/json")
    return document(run, f"{answer} · {subject}", content, script, stored)


def _plain_results(surveys: list[Survey]) -> Html:
    """For a reader without JavaScript."""
    first, *others = surveys
    if others:
        names = (f"{number}: {_name(each)}" for number, each in enumerate(surveys, 1))
        rows = [(name, each.game, each.value(each.root)) for name, each in zip(names, surveys, strict=True)]
    else:
        rows = [(each.position.moves[-1], first.game, each.value) for each in first_moves(first)]
    head = tag("tr", tag("th", "board" if others else "move"), tag("th", "result"))
    body = (tag("tr", tag("td", name), tag("td", value_in_words(game, *value))) for name, game, value in rows)
    return tag("noscript", tag("p", "The pictures need JavaScript."), tag("table", head, *body) if rows else "")


def _name(survey: Survey) -> str:
    game = survey.game
    words = rules_in_words(game)
    if not game.tiles:
        return f"{game.board_name or words}, on a {game.board.width}×{game.board.height} board"
    return f"{words} ({game.board_name})" if game.board_name and "layout" in unusual_settings(game) else words


def _subject(surveys: list[Survey]) -> str:
    survey = surveys[0]
    subject = "The atlas" if len(surveys) > 1 else _name(survey)
    return sentence(subject) + (f", after {survey.root.text}" if survey.root.text else "")


def _answer(surveys: list[Survey]) -> str:
    if len(surveys) > 1:
        return sentence(tally_in_words(each.value(each.root)[1] for each in surveys))
    value = surveys[0].value(surveys[0].root)
    return (
        "The result is not known yet" if value.span == Bounds() else sentence(value_in_words(surveys[0].game, *value))
    )


def _gloss(run: Run, survey: Survey) -> str:
    if run.job.kind.counts_games:
        games = counted(Work.of(survey.rows).games, "finished game")
        walked = f"The count walked {games}{'' if run.is_finished else ' so far'}"
        return f"With perfect play on both sides. {walked}; it finds who wins, and only for the moves that it tries."
    rules = "" if survey.game.tiles else "".join(f"{note} " for note in survey.game.start().notes())
    proof = ["A proof finds only the bounds that it needs.", *proof_in_words(run)] if run.job.kind.has_probes else []
    return " ".join([f"With perfect play on both sides. {rules}Every result here is proved by exact search.", *proof])
