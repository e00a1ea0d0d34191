"""`compare RUN RUN2`: what differs in value, nodes and time."""

from mijnlieff.base.wording import counted, printable, seconds_in_words
from mijnlieff.display.terminal import table
from mijnlieff.results.compare.choice import board_number
from mijnlieff.results.compare.difference import Difference, Row, setting_differences
from mijnlieff.results.compare.survey import Opening, Survey, Work
from mijnlieff.results.compare.verdicts import progress_in_words, value_in_words, varying_settings
from mijnlieff.results.store.run import Run

_MOST_DISAGREEMENTS_SHOWN = 10


def difference_in_words(found: Difference, names: list[str]) -> str:
    parts = [_headline(found), _totals(found.a, found.b, found.chosen, names)]
    if found.disagreements:
        parts.append("Disagreements:\n" + _table(found.disagreements[:_MOST_DISAGREEMENTS_SHOWN]))
    return "\n\n".join([*parts, _table(found.rows)] if found.rows else parts)


def _headline(found: Difference) -> str:
    boards, shared, disagreements, lines = found.boards, found.checked, found.disagreements, []
    if disagreements:
        lines.append(f"The runs DISAGREE on {len(disagreements):,} of the {shared:,} positions that both know.")
    elif shared:
        lines.append(f"The runs agree on every position that both know: {shared:,} in all.")
    elif any(here.game == there.game for here, there in boards):
        lines.append("The rules are the same, but there is no position that both runs know.")
    if any(here.game != there.game for here, there in boards):
        others = [row.pair for row in found.rows if row.a.game != row.b.game]
        known = [pair for pair in others if pair.a and pair.b and pair.a.winner and pair.b.winner]
        differing = sum(pair.differs for pair in known)
        outcome = f"the result differs in {differing:,} of the {counted(len(known), 'row')} that both know"
        lines.append(f"Under the different rules, {outcome if known else 'no row is known to both runs'}.")
    for name, run in (("A", found.a), ("B", found.b)):
        if alone := len(run.job.games) - len(boards):
            lines.append(f"{name} has {counted(alone, 'board')} with no counterpart.")
        if not run.is_finished:
            lines.append(f"{name} is {progress_in_words(run)}.")
    return "\n".join(lines)


def _totals(a: Run, b: Run, boards: list[tuple[Survey, Survey]], names: list[str]) -> str:
    def shown(name: str, value: object) -> str:
        absent = "the default" if name == "table_mb" else "none"
        text = printable(absent if value in (None, "") else str(value))
        return text if len(text) <= 60 else text[:57] + "..."

    rows: list[list[object]] = [["run", *map(printable, names), ""]]
    if len(boards) == 1:
        rows.append(["result", *(value_in_words(each.game, *each.value(each.root)) for each in boards[0]), ""])
    rows += [[name, *(shown(name, each) for each in values), ""] for name, values in setting_differences(a, b).items()]
    here, there = Work.of(a.subtrees), Work.of(b.subtrees)
    for name in ("subtrees", "nodes", "games"):
        counts = getattr(here, name), getattr(there, name)
        rows.append([name, *counts, _ratio(*counts)])
    rows.append(["time", *map(seconds_in_words, (here.seconds, there.seconds)), _ratio(here.seconds, there.seconds)])
    return table(["", "A", "B", "B/A"], rows, "<<<>")


def _table(rows: list[Row]) -> str:
    def result(survey: Survey, opening: Opening | None) -> str:
        return value_in_words(survey.game, *opening.value) if opening else "not in the run"

    many = len(rows[0].a.run.job.games) > 1
    rules = varying_settings(rows[0].a.run.job.games)
    cells = []
    for a, b, pair in rows:
        board = [board_number(a), *(a.game.settings().get(name, "") for name in rules)] if many else []
        results = result(a, pair.a), result(b, pair.b)
        line = [
            *board,
            pair.moves or "the start",
            results[0],
            "the same" if len(set(results)) == 1 and pair.a and pair.a.winner else results[1],
        ]
        line += [each.work.nodes if each else "" for each in (pair.a, pair.b)]
        line.append(_ratio(pair.a.work.nodes, pair.b.work.nodes) if pair.a and pair.b else "")
        cells.append(line + [seconds_in_words(each.work.seconds) if each else "" for each in (pair.a, pair.b)])
    header = [*(["board", *rules] if many else []), "opening", "result in A", "result in B"]
    sides = (">" if many else "").ljust(len(header), "<") + ">" * 5
    return table([*header, "nodes A", "nodes B", "B/A", "time A", "time B"], cells, sides)


def _ratio(a: float, b: float) -> str:
    return f"{b / a:,.{2 if b >= a / 10 else 4}f}" if a else ""
