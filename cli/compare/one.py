"""`compare RUN`: the openings in order."""

from mijnlieff.base.wording import counted, printable, seconds_in_words
from mijnlieff.display.terminal import after, table
from mijnlieff.games import rules_in_words
from mijnlieff.jobs.atlas import settings_to_show, tally_in_words, varying_settings
from mijnlieff.results.compare.choice import FAIRNESS_ORDERS, order_in_words
from mijnlieff.results.compare.fairness import fairness_cells, fairness_in_words
from mijnlieff.results.compare.ranking import Ranking
from mijnlieff.results.compare.survey import Opening, Survey, Work
from mijnlieff.results.compare.verdicts import unfinished_in_words

_NUMBER_COLUMNS = (
    "board",
    "komi",
    "best",
    "replies",
    "win",
    "draw",
    "lose",
    "unknown",
    "nodes",
    "games",
    "time",
    "B/A",
)


def ranking_in_words(found: Ranking, first_move: str | None) -> str:
    lines = _headline(found)
    if len(found.surveys) == 1 and first_move is None:
        [(survey, fairness)] = found.fairness.items()
        lines += ["", *sentences] if (sentences := fairness_in_words(fairness, survey.game)) else []
    if first_move is not None and len(found.surveys) == 1:
        lines += ["", _first_move(found.surveys[0], first_move)]
    if found.rows:
        lines += ["", _caption(found), _table(found)]
    return "\n".join(lines)


def table_of_cells(rows: list[dict[str, object]]) -> str:
    """Lay out rows that map headings to cells. A column with no text in it is left out."""
    names = [name for name in rows[0] if any(row[name] != "" for row in rows)]
    sides = "".join(">" if name.split()[0] in _NUMBER_COLUMNS else "<" for name in names)
    return table(names, ([row[name] for name in names] for row in rows), sides)


def board_cells(survey: Survey, rules: list[str]) -> dict[str, object]:
    """Return the table cells that identify an atlas's board: its number and the settings named in `rules`, if any."""
    settings = settings_to_show(survey.game)
    # The heading "opening" is taken by the moves.
    cells = {"opening rule" if name == "opening" else name: settings.get(name, "") for name in rules}
    return {"board": survey.number, **cells} if rules else {}


def mirror_in_words(named: str, stored: str) -> str:
    return f"{named} is {stored}, turned or mirrored."


def _headline(found: Ranking) -> list[str]:
    run = found.run
    survey = found.surveys[0]
    subject = f"The {run.job.name} run"
    if len(found.surveys) > 1:
        answer = f"With perfect play, {tally_in_words(each.whole.value.winner for each in found.surveys)}."
    else:
        answer = f"With perfect play{after(survey.root.text)}: {survey.whole.in_words()}."
        subject += f" of {rules_in_words(survey.game)}"
    work = Work.of([row for each in found.surveys for row in each.rows])
    sizes = [counted(work.subtrees, run.job.row_name), counted(work.nodes, "node")]
    if not survey.tree.has_margins:
        sizes.append(counted(work.games, "game"))
    cost = f"{subject}: {', '.join(sizes)}, {seconds_in_words(work.seconds)} of the workers' time."
    shipped = ["It is a copy of a run that ships with mijnlieff."] if run.is_shipped else []
    return [*unfinished_in_words(run), answer, *run.job.remarks(run), cost, *shipped]


def _first_move(survey: Survey, move: str) -> str:
    position = survey.root.play(move)
    named = position.moves[-1]
    if not (opening := survey.find(position)):
        return f"The run has no subtree after {named}."
    stored = opening.position.moves[-1]
    words = f"After {stored}: {opening.in_words()}."
    if stored != named:
        words = f"{mirror_in_words(named, stored)} {words}"
    if replies := opening.replies:
        unknown = f", {replies.unknown} not known" if replies.unknown else ""
        words += (
            f"\nThe {opening.position.to_move} player has {counted(replies.total, 'move')}: {replies.win} winning, "
            f"{replies.draw} drawing, {replies.lose} losing{unknown}."
        )
    return words


def _caption(found: Ranking) -> str:
    caption = order_in_words(found.order, found.player)
    if found.order == "margin" and any(opening.value.margin is None for _, opening in found.rows):
        caption += " A result that is not exact ranks by what may still be possible, after proved wins and draws."
    if found.order in FAIRNESS_ORDERS:
        return f"{caption} Komi is added to the second player's score."
    if any(opening.replies for _, opening in found.rows):
        caption += " A reply wins, draws or loses for the player who makes it."
    if len(found.surveys) > 1 and any(each.has("komi") for each in found.fairness.values()):
        caption += "\nTo see each board's komi, pie rule and best first moves, sort by komi, pie or best."
    return caption


def _table(found: Ranking) -> str:
    rules = varying_settings(each.game for each in found.surveys)
    has_fairness = found.order in FAIRNESS_ORDERS
    rows = [
        {
            **board_cells(survey, rules),
            "opening": _moves(opening) if found.depth or not rules else "",
            "result": opening.in_words(),
            **(fairness_cells(found.fairness[survey], survey.game) if has_fairness else _reply_cells(opening)),
            "nodes": opening.work.nodes,
            "games": opening.work.games if not survey.tree.has_margins else "",
            "time": seconds_in_words(opening.work.seconds),
        }
        for survey, opening in found.rows
    ]
    return table_of_cells(rows)


def _moves(opening: Opening) -> str:
    moves = printable(opening.moves or "the start")
    return f"{moves} pass" if opening.position.passed and opening.position.to_move else moves


def _reply_cells(opening: Opening) -> dict[str, object]:
    cells: dict[str, object] = dict.fromkeys(("replies", "win", "draw", "lose", "unknown"), "")
    if replies := opening.replies:
        cells["replies"] = replies.total
        for name in ("win", "draw", "lose", "unknown") if replies.unknown else ("win", "draw", "lose"):
            count = getattr(replies, name)
            share = f"({count / replies.total:.0%})"
            cells[name] = f"{count} {share:>6}"
    return cells
