"""`compare RUN RUN2`: what differs in value, nodes and time."""

import argparse
from typing import Any, NamedTuple

from mijnlieff.core.errors import MijnlieffError
from mijnlieff.core.wording import counted, printable, seconds_in_words
from mijnlieff.results.compare.difference import Pair, cross_check, match_boards, pair_up, setting_differences
from mijnlieff.results.compare.ranking import chooser, sort_key
from mijnlieff.results.compare.survey import Opening, Survey, Work
from mijnlieff.results.compare.verdicts import progress_in_words, value_in_words, varying_settings
from mijnlieff.results.store.run import Run

from ..text import table
from .rows import board_columns, board_number, chosen_depth, chosen_openings, export, run_summary, warn_if_unfinished

_MOST_DISAGREEMENTS_SHOWN = 10


class _Row(NamedTuple):
    a: Survey
    b: Survey
    pair: Pair


def show_difference(a: Run, b: Run, args: argparse.Namespace) -> None:
    """Fails, after printing, if the runs disagree under the same rules: in any position, shown or not."""
    boards = match_boards(a, b)
    checks = [(each, cross_check(*each)) for each in boards]
    shared = sum(known for _, (known, _) in checks)
    disagreements = [_Row(*each, pair) for each, (_, pairs) in checks for pair in pairs]
    shown = [each for each in boards if args.board in (None, board_number(each[0]))]
    rows = _rows(shown, args)
    if args.json or args.csv:
        warn_if_unfinished(a, args.run)
        warn_if_unfinished(b, args.other)
        wholes = [each.whole() for each in shown[0]] if len(shown) == 1 else [None, None]
        summary = {
            "a": run_summary(a, wholes[0]),
            "b": run_summary(b, wholes[1]),
            "settings": setting_differences(a, b),
            "checked": shared,
            "disagreements": [_record(row) for row in disagreements],
        }
        blank = Survey(a, a.job.games[0])
        export(args, summary, list(_record(_Row(blank, blank, Pair("", None, None)))), list(map(_record, rows)))
    else:
        parts = [_headline(a, b, boards, rows, shared, disagreements), _totals(a, b, shown, args)]
        if disagreements:
            parts.append("Disagreements:\n" + _table(disagreements[:_MOST_DISAGREEMENTS_SHOWN]))
        print("\n\n".join([*parts, _table(rows)] if rows else parts))
    if disagreements:
        first = disagreements[0].pair.moves or "the start"
        raise MijnlieffError(
            f"the runs have the same rules, yet disagree on {counted(len(disagreements), 'position')} (first: {first})"
        )


def _rows(boards: list[tuple[Survey, Survey]], args: argparse.Namespace) -> list[_Row]:
    """Those whose values differ come first."""
    if not boards:
        return []
    surveys = [survey for each in boards for survey in each]
    depth = chosen_depth(surveys, args, many_boards=len(boards) > 1)
    found = chosen_openings(surveys, depth, args.first_move)
    rows = [_Row(a, b, pair) for a, b in boards for pair in pair_up(a, b, found[a] + found[b])]
    key = sort_key(args.sort, chooser(depth, surveys[0].root.to_move))

    def place(row: _Row) -> tuple[object, ...]:
        opening = row.pair.a or row.pair.b
        assert opening is not None
        return args.sort == "margin" and not row.pair.differs, row.pair.a is None, *key(opening)

    return sorted(rows, key=place)


def _record(row: _Row) -> dict[str, Any]:
    record = board_columns(row.a) if row.a.run.job.kind.has_many_games else {}
    record |= {"moves": row.pair.moves, "differs": row.pair.differs}
    for side, each in (("a", row.pair.a), ("b", row.pair.b)):
        record |= {f"{name}_{side}": each and getattr(each, name) for name in ("margin", "winner")}
        record |= {f"{name}_{side}": each and getattr(each.work, name) for name in ("nodes", "games", "seconds")}
    return record


def _headline(
    a: Run, b: Run, boards: list[tuple[Survey, Survey]], rows: list[_Row], shared: int, disagreements: list[_Row]
) -> str:
    lines = []
    if disagreements:
        lines.append(f"The runs DISAGREE on {len(disagreements):,} of the {shared:,} positions that both know.")
    elif shared:
        lines.append(f"The runs agree on every position that both know: {shared:,} in all.")
    elif any(here.game == there.game for here, there in boards):
        lines.append("The rules are the same, but there is no position that both runs know.")
    if any(here.game != there.game for here, there in boards):
        others = [row.pair for row in rows if row.a.game != row.b.game]
        known = [pair for pair in others if pair.a and pair.b and pair.a.winner and pair.b.winner]
        differing = sum(pair.differs for pair in known)
        outcome = f"the result differs in {differing:,} of the {counted(len(known), 'row')} that both know"
        lines.append(f"Under the different rules, {outcome if known else 'no row is known to both runs'}.")
    for name, run in (("A", a), ("B", b)):
        if alone := len(run.job.games) - len(boards):
            lines.append(f"{name} has {counted(alone, 'board')} with no counterpart.")
        if not run.is_finished:
            lines.append(f"{name} is {progress_in_words(run)}.")
    return "\n".join(lines)


def _totals(a: Run, b: Run, boards: list[tuple[Survey, Survey]], args: argparse.Namespace) -> str:
    def shown(name: str, value: object) -> str:
        absent = "the default" if name == "table_mb" else "none"
        text = printable(absent if value in (None, "") else str(value))
        return text if len(text) <= 60 else text[:57] + "..."

    rows: list[list[object]] = [["run", printable(args.run), printable(args.other), ""]]
    if len(boards) == 1:
        rows.append(["result", *(value_in_words(each.game, *each.value(each.root)) for each in boards[0]), ""])
    rows += [[name, *(shown(name, each) for each in values), ""] for name, values in setting_differences(a, b).items()]
    here, there = Work.of(a.subtrees), Work.of(b.subtrees)
    for name in ("subtrees", "nodes", "games"):
        counts = getattr(here, name), getattr(there, name)
        rows.append([name, *counts, _ratio(*counts)])
    rows.append(["time", *map(seconds_in_words, (here.seconds, there.seconds)), _ratio(here.seconds, there.seconds)])
    return table(["", "A", "B", "B/A"], rows, "<<<>")


def _table(rows: list[_Row]) -> str:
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
    header = ["board", *rules] * many + ["opening", "result in A", "result in B"]
    sides = (">" * many).ljust(len(header), "<") + ">" * 5
    return table([*header, "nodes A", "nodes B", "B/A", "time A", "time B"], cells, sides)


def _ratio(a: float, b: float) -> str:
    return f"{b / a:,.{2 if b >= a / 10 else 4}f}" if a else ""
