"""`compare RUN RUN2`: what differs in value, nodes and time."""

from collections import Counter

from mijnlieff.base.wording import counted, listed, printable, seconds_in_words
from mijnlieff.display.terminal import after, table
from mijnlieff.jobs.atlas import varying_settings
from mijnlieff.results.compare.difference import Difference, Row, setting_differences
from mijnlieff.results.compare.fairness import fairness_cells, fairness_of
from mijnlieff.results.compare.survey import Work
from mijnlieff.results.compare.verdicts import Change, unfinished_in_words

from .one import board_cells, table_of_cells

_MOST_DISAGREEMENTS_SHOWN = 10
_WIDEST_SETTING = 60


def difference_in_words(found: Difference, names: list[str]) -> str:
    parts = ["\n".join(_headline(found)), _totals(found, names)]
    if found.disagreements:
        parts.append("Disagreements:\n" + _table(found.disagreements[:_MOST_DISAGREEMENTS_SHOWN]))
    if found.rows:
        parts.append(_table(found.rows))
    return "\n\n".join(parts)


def change_in_words(change: Change | None) -> str:
    return {
        "winner": "The winner changes",
        "margin": "The margin changes",
        "none": "The result is the same",
        None: "The runs don't show whether the margin changes",
    }[change]


def only_in_words(counts: dict[str, int], noun: str) -> list[str]:
    """Return a line for each run that has rows or boards which the other lacks."""
    alone = {side.upper(): counted(count, noun) for side, count in counts.items() if count}
    return [f"{side} has {what} that the other run lacks." for side, what in alone.items()]


def setting_in_words(name: str, value: object) -> str:
    absent = "the default" if name in ("table_mb", "reach") else "none"
    text = printable(absent if value in (None, "") else str(value))
    return text if len(text) <= _WIDEST_SETTING else text[: _WIDEST_SETTING - 3] + "..."


def _headline(found: Difference) -> list[str]:
    lines = []
    if disagreements := len(found.disagreements):
        lines.append(f"The runs DISAGREE on {disagreements:,} of the {found.checked:,} positions that both know.")
    # Runs with the same rules and start can only agree or disagree. Others may rightly have different results.
    may_differ = any(a.root != b.root for a, b in found.chosen)
    if may_differ and len(found.chosen) == 1:
        a, b = (f"{after(each.root.text)}: {each.whole.in_words()}" for each in found.chosen[0])
        lines.append(f"{change_in_words(found.change)}. In A{a}. In B{b}.")
    elif may_differ:
        lines.append(_tally(found.starts, "board"))
    if may_differ and any(row.moves != row.board.root.text for row in found.rows):
        lines.append(_tally([row for row in found.rows if row.a and row.b], "opening"))
    if found.checked and not disagreements:
        subject = "The runs" if all(a.game == b.game for a, b in found.boards) else "Where the rules match, the runs"
        lines.append(f"{subject} agree on every position that both know: {found.checked:,} in all.")
    elif not found.checked and any(a.game == b.game for a, b in found.boards):
        lines.append("There is no position that both runs know under the same rules.")
    lines += only_in_words(found.only_in, "opening") + only_in_words(found.unpaired_boards, "board")
    return lines + unfinished_in_words(found.a, "A") + unfinished_in_words(found.b, "B")


def _tally(rows: list[Row], noun: str) -> str:
    if not rows:
        return f"No {noun} is in both runs."
    counts = Counter(row.change for row in rows)
    phrases: dict[Change | None, str] = {
        "winner": "the winner changes in {:,}",
        "margin": "the margin changes in {:,}",
        "none": "the result is the same in {:,}",
        None: "too little is proved to compare the margins in {:,}",
    }
    parts = [phrase.format(counts[change]) for change, phrase in phrases.items() if counts[change]]
    return f"Of the {counted(len(rows), noun)} in both runs, {listed(parts, ',')}."


def _totals(found: Difference, names: list[str]) -> str:
    rows: list[list[object]] = [["run", *map(printable, names), ""]]
    if len(found.chosen) == 1:
        rows.append(["result", *(each.whole.in_words() for each in found.chosen[0]), ""])
        in_a, in_b = (fairness_cells(fairness_of(each), each.game) for each in found.chosen[0])
        rows += [[name, in_a[name], in_b[name], ""] for name in in_a if in_a[name] or in_b[name]]
    for name, values in setting_differences(found.a, found.b).items():
        rows.append([name, *(setting_in_words(name, each) for each in values), ""])
    totals = zip(Work._fields, Work.of(found.a.subtrees), Work.of(found.b.subtrees), strict=True)
    for name, a, b in totals:
        cells = ["time", seconds_in_words(a), seconds_in_words(b)] if name == "seconds" else [name, a, b]
        rows.append([*cells, _ratio(a, b)])
    return table(["", "A", "B", "B/A"], rows, "<<<>")


def _table(rows: list[Row]) -> str:
    rules = varying_settings(rows[0].board.run.job.boards)

    def cells(row: Row) -> dict[str, object]:
        board, moves, a, b = row
        result_a, result_b = (each.in_words() if each else "not in the run" for each in (a, b))
        return {
            **board_cells(board, rules),
            "opening": moves or "the start",
            "result in A": result_a,
            "result in B": "the same" if row.change == "none" else result_b,
            "nodes A": a.work.nodes if a else "",
            "nodes B": b.work.nodes if b else "",
            "B/A": _ratio(a.work.nodes, b.work.nodes) if a and b else "",
            "time A": seconds_in_words(a.work.seconds) if a else "",
            "time B": seconds_in_words(b.work.seconds) if b else "",
        }

    return table_of_cells(list(map(cells, rows)))


def _ratio(a: float, b: float) -> str:
    decimals = 2 if b >= a / 10 else 4
    return f"{b / a:,.{decimals}f}" if a else ""
