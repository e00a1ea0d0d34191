"""The page's questions that take a search. Each checks its request at once, and returns the work that answers it."""

from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache, partial
from typing import Any

from mijnlieff.analysis.judge import Judge
from mijnlieff.analysis.opponent import opponent_for
from mijnlieff.analysis.oracle import Proved
from mijnlieff.analysis.position import analyse_in_stages
from mijnlieff.analysis.review import judge_backwards
from mijnlieff.analysis.values import MoveValues
from mijnlieff.base.errors import InputError, expect
from mijnlieff.cluster.best_move import prove_a_best_move
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.drawing import line_of_play, moves_in_words
from mijnlieff.core.game import Game
from mijnlieff.core.searcher import Searchers
from mijnlieff.core.state import State
from mijnlieff.games import GAME_SETTINGS, make_game
from mijnlieff.results import opening_book
from mijnlieff.results.compare.survey import Value
from mijnlieff.results.report.outcomes import outcome_of

from ..review import cost_in_words, missed_win_in_words
from .searches import Tell, Work

_LONG_SECONDS = 0.3  # by `State.effort`: beyond it, one best move is proved on all cores before the others

Fields = dict[str, Any]


def position_in(fields: Fields) -> State:
    """A layout here is a drawing or a name, and never a file."""
    given = {name: fields[name] for name in (*GAME_SETTINGS, "moves") if name in fields}
    for name, value in given.items():
        expect(name, value, str, "text")
    moves = given.pop("moves", "")
    return make_game(**given).parse(moves)


def _values(position: State, judge: Judge, _: Fields) -> Work:
    if position.is_over:
        raise InputError("that game is over")
    return partial(_tell_values, position, judge)


def _tell_values(position: State, judge: Judge, tell: Tell) -> None:
    rules, book = position.rules, judge.book

    def source() -> str | None:
        return book.name if book and judge.used_book else None

    def on_news(moves: list[str]) -> None:
        outcomes = {move: _outcome(rules, values.of_moves[move]) for move in moves}
        stars = {"strongest": values.best, "leading": values.leading}
        tell({"outcomes": outcomes, "outcome": _outcome(rules, values.of_position), **stars, "source": source()})

    values = MoveValues(position, judge, on_news)
    values.update()
    if not values.best and position.effort() > _LONG_SECONDS:
        prove_a_best_move(position, judge, values.update)
    values.complete()
    analysis = analyse_in_stages(position, judge, brief=False)
    outcomes = {each.move: _outcome(rules, Bounds(*[each.margin] * 2), each.moves_to_end) for each in analysis.options}
    outcome = _outcome(rules, values.of_position, analysis.moves_to_end)
    line = {"line": analysis.line, "steps": line_of_play(position, analysis.line)}
    tell({"outcomes": outcomes, "outcome": outcome, "strongest": analysis.strongest, **line, "source": source()})


def _review(position: State, judge: Judge, fields: Fields) -> Work:
    """Of the moves from the index `since`."""
    expect("since", since := fields.get("since", 0), int, "a whole number")
    return partial(_tell_review, position, judge, since)


def _tell_review(position: State, judge: Judge, since: int, tell: Tell) -> None:
    history, rules = position.history(), position.rules
    for index, move in judge_backwards(position, judge, since):
        assert move.before is not None and move.after is not None
        finding = {
            "index": index,
            "path": position.moves[: index + 1],
            "changesResult": move.changes_result,
            "cost": cost_in_words(move),
            "missed": missed_win_in_words(rules, move),
            "words": [rules.in_words(move.before), rules.in_words(move.after)],
            "better": moves_in_words(rules, move.strongest),
            "steps": line_of_play(history[index], [move.move, *move.refutation])[1:],
        }
        tell(asdict(move) | finding)


def _reply(position: State, judge: Judge, fields: Fields) -> Work:
    opponent = opponent_for(position, str(fields.get("level")), None, None, judge)
    return lambda tell: tell(dict(zip(("move", "isGuess"), opponent.choose(position), strict=True)))


def _confirm(position: State, judge: Judge, _: Fields) -> Work:
    """Whether the last move, which the solver had to guess, is a best one after all."""
    if not position.moves:
        raise InputError("there is no move to confirm")
    before = position.history()[-2]

    def work(tell: Tell) -> None:
        prove_a_best_move(before, judge)
        tell({"isBest": judge.is_best(before, judge.margin(before), position)})

    return work


def _outcome(rules: Game, bounds: Bounds, moves_to_end: int | None = None) -> dict[str, Any]:
    return outcome_of(rules, Value(bounds.margin, bounds.winner, bounds), moves_to_end)


@lru_cache(maxsize=8)
def _proved(_: Game) -> Proved:
    """Kept between requests, so that a step away and back loses nothing."""
    return {}


SEARCHES: dict[str, Callable[[State, Judge, Fields], Work]] = {
    "values": _values,
    "review": _review,
    "reply": _reply,
    "confirm": _confirm,
}


def work_for(name: str, fields: Fields, searchers: Searchers) -> Work:
    position = position_in(fields)
    return SEARCHES[name](position, Judge(opening_book(position.rules), searchers, _proved(position.rules)), fields)
