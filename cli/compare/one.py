"""`compare RUN`: the openings in order."""

import argparse
from collections.abc import Callable
from typing import Any

from mijnlieff.core.players import Player
from mijnlieff.core.wording import counted, printable, seconds_in_words, sentence
from mijnlieff.games import rules_in_words
from mijnlieff.results.compare.ranking import chooser, sort_key
from mijnlieff.results.compare.survey import Opening, Replies, Survey, Work, surveys_of
from mijnlieff.results.compare.verdicts import (
    progress_in_words,
    proof_in_words,
    tally_in_words,
    value_in_words,
    varying_settings,
)
from mijnlieff.results.store.run import Run

from ..text import table
from .rows import board_columns, board_number, chosen_depth, chosen_openings, export, run_summary, warn_if_unfinished

_Row = tuple[Survey, Opening]
_REPLY_COLUMNS = ("replies", "replies_win", "replies_draw", "replies_lose")


def show_ranking(run: Run, args: argparse.Namespace) -> None:
    surveys = surveys_of(run)
    surveys = surveys if args.board is None else [surveys[args.board - 1]]
    depth = chosen_depth(surveys, args, many_boards=len(surveys) > 1)
    player = chooser(depth, surveys[0].root.to_move)
    key = sort_key(args.sort, player)
    found = chosen_openings(surveys, depth, args.first_move)
    rows = sorted(((survey, each) for survey in surveys for each in found[survey]), key=lambda row: key(row[1]))
    if args.json or args.csv:
        warn_if_unfinished(run, args.run)
        whole = surveys[0].whole()
        summary = run_summary(run, whole if len(surveys) == 1 else None)
        export(args, summary, list(_record(surveys[0], whole)), [_record(*row) for row in rows])
        return
    lines = _headline(run, surveys)
    if args.first_move is not None and len(surveys) == 1:
        lines += ["", _first_move(surveys[0], args.first_move)]
    if rows:
        lines += ["", _caption(args.sort, player, rows), _table(rows, surveys, depth)]
    print("\n".join(lines))


def _record(survey: Survey, opening: Opening) -> dict[str, Any]:
    return {
        **(board_columns(survey) if survey.run.job.kind.has_many_games else {}),
        "moves": opening.moves,
        "margin": opening.margin,
        "winner": opening.winner,
        **(opening.value.bounds._asdict() if opening.value.bounds else {}),
        "to_move": opening.position.to_move,
        "copies": opening.copies,
        **dict(zip(_REPLY_COLUMNS, opening.replies or [None] * 4, strict=True)),
        "nodes": opening.work.nodes,
        "games": opening.work.games,
        "seconds": opening.work.seconds,
    }


def _headline(run: Run, surveys: list[Survey]) -> list[str]:
    survey = surveys[0]
    work = Work.of([row for each in surveys for row in each.rows])
    if len(surveys) > 1:
        answer = f"With perfect play, {tally_in_words(each.value(each.root)[1] for each in surveys)}."
    else:
        after = f" after {survey.root.text}" if survey.root.text else ""
        answer = f"With perfect play{after}: {value_in_words(survey.game, *survey.value(survey.root))}."
    subject = sentence(run.job.kind.name) + (f" of {rules_in_words(survey.game)}" if len(surveys) == 1 else "")
    sizes = [counted(work.subtrees, run.job.kind.row_name), counted(work.nodes, "node")]
    sizes += [counted(work.games, "game")] * (run.job.kind.counts_games)
    lines = [
        answer,
        *proof_in_words(run),
        f"{subject}: {', '.join(sizes)}, {seconds_in_words(work.seconds)} of the workers' time.",
    ]
    lines += ["It is a copy of a run that ships with mijnlieff."] * run.is_shipped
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
        words += (
            f"\nThe {opening.position.to_move} player has {counted(replies.total, 'move')}: {replies.win} winning, "
            f"{replies.draw} drawing, {replies.lose} losing{f', {replies.unknown} not known' * bool(replies.unknown)}."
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
        fields = ["win", "draw", "lose", *["unknown"] * any(replies.unknown for replies in known)]
        columns += [(field, ">", share(field)) for field in fields]
    columns.append(("nodes", ">", lambda _, each: each.work.nodes))
    if surveys[0].run.job.kind.counts_games:
        columns.append(("games", ">", lambda _, each: each.work.games))
    columns.append(("time", ">", lambda _, each: seconds_in_words(each.work.seconds)))
    names, sides, cells = zip(*columns, strict=True)
    return table(names, ([cell(*row) for cell in cells] for row in rows), "".join(sides))


def _moves(opening: Opening) -> str:
    return printable(opening.moves or "the start") + " pass" * bool(
        opening.position.passed and opening.position.to_move
    )


def _share(replies: Replies | None, field: str) -> str:
    return f"{getattr(replies, field)} {f'({getattr(replies, field) / replies.total:.0%})':>6}" if replies else ""
