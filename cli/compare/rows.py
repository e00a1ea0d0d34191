"""What both forms of `compare` share: choosing the openings, and printing rows for other programs."""

import argparse
import csv
import json
import sys
from collections.abc import Sequence
from typing import Any

from mijnlieff.core.errors import IllegalMove, InputError
from mijnlieff.core.wording import counted, printable
from mijnlieff.games import GAME_SETTINGS
from mijnlieff.results.compare.survey import Opening, Survey, Work
from mijnlieff.results.compare.verdicts import progress_in_words
from mijnlieff.results.store.run import Run


def chosen_depth(surveys: Sequence[Survey], args: argparse.Namespace, *, many_boards: bool) -> int:
    deepest = max((survey.depth for survey in surveys), default=0)
    is_filtered = args.first_move is not None
    if is_filtered and not deepest:
        raise InputError("--first-move: the run has the value of its starting position only, not of any move")
    if args.depth is None:
        usual = min(each.depth for each in surveys) if surveys else 0
        return max(int(is_filtered), min(usual, is_filtered + (not many_boards)))
    if not is_filtered <= args.depth <= deepest:
        reach = f"the run goes {counted(deepest, 'move')} deep"
        raise InputError(f"--depth: {reach}, so choose from {int(is_filtered)} to {deepest}")
    return int(args.depth)


def chosen_openings(surveys: Sequence[Survey], depth: int, first_move: str | None) -> dict[Survey, list[Opening]]:
    """A first move must be legal in one of the games at least."""
    if first_move is None:
        return {survey: survey.openings(min(depth, survey.depth)) for survey in surveys}
    found, refusals = {}, []
    for survey in surveys:
        try:
            found[survey] = survey.openings_after(survey.root.play(first_move), min(depth, survey.depth))
        except IllegalMove as error:
            found[survey] = []
            refusals.append(error)
    if refusals and len(refusals) == len(surveys):
        raise InputError(f"--first-move: {refusals[0]}")
    return found


def board_number(survey: Survey) -> int:
    return survey.run.job.games.index(survey.game) + 1


def board_columns(survey: Survey) -> dict[str, Any]:
    settings = survey.game.settings()
    return {"board": board_number(survey), **{name: settings.get(name) for name in GAME_SETTINGS}}


def run_summary(run: Run, whole: Opening | None) -> dict[str, Any]:
    """For JSON. The value is that of the one game that is shown, if there is only one."""
    return {
        "kind": run.job.kind.name,
        "finished": run.is_finished,
        "margin": whole and whole.margin,
        "winner": whole and whole.winner,
        **(whole.value.bounds._asdict() if whole and whole.value.bounds else {}),
        **Work.of(run.subtrees)._asdict(),
    }


def export(args: argparse.Namespace, summary: dict[str, Any], columns: list[str], rows: list[dict[str, Any]]) -> None:
    if args.json:
        print(json.dumps({**summary, "openings": rows}))
        return
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([csv_cell(row[name]) for name in columns] for row in rows)


def warn_if_unfinished(run: Run, name: str) -> None:
    """CSV has no place to say so."""
    if not run.is_finished:
        print(printable(f"mijnlieff: {name} is {progress_in_words(run)}"), file=sys.stderr)


def csv_cell(value: object) -> object:
    """Text that a spreadsheet would take for a formula gets the apostrophe that keeps it text. Numbers stay numbers."""
    if isinstance(value, bool):
        return json.dumps(value)
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
