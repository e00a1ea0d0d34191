"""`compare RUN`: the openings in order."""

from collections.abc import Callable

from mijnlieff.base.wording import counted, printable, seconds_in_words, sentence
from mijnlieff.core.players import Player
from mijnlieff.display.terminal import after, table
from mijnlieff.games import rules_in_words
from mijnlieff.results.compare.choice import Choice, board_number
from mijnlieff.results.compare.ranking import Ranking
from mijnlieff.results.compare.survey import Opening, Replies, Survey, Work
from mijnlieff.results.compare.verdicts import (
    progress_in_words,
    proof_in_words,
    tally_in_words,
    value_in_words,
    varying_settings,
)
from mijnlieff.results.store.run import Run

_Row = tuple[Survey, Opening]


def ranking_in_words(found: Ranking, choice: Choice) -> str:
    lines = _headline(found.run, found.surveys)
    if choice.first_move is not None and len(found.surveys) == 1:
        lines += ["", _first_move(found.surveys[0], choice.first_move)]
    if found.rows:
        lines += ["", _caption(choice.order, found.player, found.rows), _table(found.rows, found.surveys, found.depth)]
    return "\n".join(lines)


def _headline(run: Run, surveys: list[Survey]) -> list[str]:
    survey = surveys[0]
    work = Work.of([row for each in surveys for row in each.rows])
    if len(surveys) > 1:
        answer = f"With perfect play, {tally_in_words(each.value(each.root)[1] for each in surveys)}."
    else:
        answer = (
            f"With perfect play{after(survey.root.text)}: {value_in_words(survey.game, *survey.value(survey.root))}."
        )
    subject = sentence(run.job.kind.name) + (f" of {rules_in_words(survey.game)}" if len(surveys) == 1 else "")
    sizes = [counted(work.subtrees, run.job.kind.row_name), counted(work.nodes, "node")]
    if run.job.kind.counts_games:
        sizes.append(counted(work.games, "game"))
    lines = [
        answer,
        *proof_in_words(run),
        f"{subject}: {', '.join(sizes)}, {seconds_in_words(work.seconds)} of the workers' time.",
    ]
    if run.is_shipped:
        lines.append("It is a copy of a run that ships with mijnlieff.")
    return lines if run.is_finished else [f"This run is {progress_in_words(run)}.", *lines]


def _first_move(survey: Survey, move: str) -> str:
    named = survey.root.play(move)
    opening = survey.find(named)
    if opening is None:
        return f"The run has no subtree after {named.moves[-1]}."
    stored = opening.position.moves[-1]
    twin = f"{named.moves[-1]} is {stored}, turned or mirrored. " if stored != named.moves[-1] else ""
    words = f"{twin}After {stored}: {value_in_words(survey.game, *opening.value)}."
    if replies := opening.replies:
        unknown = f", {replies.unknown} not known" if replies.unknown else ""
        words += (
            f"\nThe {opening.position.to_move} player has {counted(replies.total, 'move')}: {replies.win} winning, "
            f"{replies.draw} drawing, {replies.lose} losing{unknown}."
        )
    return words


def _caption(order: str, player: Player, rows: list[_Row]) -> str:
    caption = {
        "margin": f"The best for the {player} player come first.",
        "losing": "Those with the most losing replies come first.",
        "moves": "In alphabetical order.",
    }.get(order, f"Those with the most {order} come first.")
    if any(opening.replies for _, opening in rows):
        caption += " A reply wins, draws or loses for the player who makes it."
    return caption


def _table(rows: list[_Row], surveys: list[Survey], depth: int) -> str:
    def setting(name: str) -> Callable[[Survey, Opening], object]:
        return lambda survey, _: survey.game.settings().get(name, "")

    def share(field: str) -> Callable[[Survey, Opening], object]:
        return lambda _, each: _share(each.replies, field)

    columns: list[tuple[str, str, Callable[[Survey, Opening], object]]] = []
    if len(surveys) > 1:
        columns.append(("board", ">", lambda survey, _: board_number(survey)))
        columns += [(name, "<", setting(name)) for name in varying_settings(each.game for each in surveys)]
    if depth or len(surveys) == 1:
        columns.append(("opening", "<", lambda _, each: _moves(each)))
    columns.append(("result", "<", lambda survey, each: value_in_words(survey.game, *each.value)))
    if known := [opening.replies for _, opening in rows if opening.replies]:
        columns.append(("replies", ">", lambda _, each: each.replies.total if each.replies else ""))
        fields = ["win", "draw", "lose", *(["unknown"] if any(replies.unknown for replies in known) else [])]
        columns += [(field, ">", share(field)) for field in fields]
    columns.append(("nodes", ">", lambda _, each: each.work.nodes))
    if surveys[0].run.job.kind.counts_games:
        columns.append(("games", ">", lambda _, each: each.work.games))
    columns.append(("time", ">", lambda _, each: seconds_in_words(each.work.seconds)))
    names, sides, cells = zip(*columns, strict=True)
    return table(names, ([cell(*row) for cell in cells] for row in rows), "".join(sides))


def _moves(opening: Opening) -> str:
    moves = printable(opening.moves or "the start")
    return f"{moves} pass" if opening.position.passed and opening.position.to_move else moves


def _share(replies: Replies | None, field: str) -> str:
    return f"{getattr(replies, field)} {f'({getattr(replies, field) / replies.total:.0%})':>6}" if replies else ""
