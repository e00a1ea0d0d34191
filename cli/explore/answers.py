"""The page's questions that take a search. Each checks its request at once, and searches only when it is iterated."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from mijnlieff.analysis.judge import Judge
from mijnlieff.analysis.opponent import opponent_for
from mijnlieff.analysis.position import analyse_in_stages
from mijnlieff.analysis.review import judge_backwards
from mijnlieff.analysis.values import move_values
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.drawing import line_of_play, moves_in_words
from mijnlieff.core.errors import expect
from mijnlieff.core.game import Game
from mijnlieff.core.searcher import Searchers
from mijnlieff.core.state import State
from mijnlieff.games import GAME_SETTINGS, make_game
from mijnlieff.results import opening_book
from mijnlieff.results.compare.survey import Value
from mijnlieff.results.report.outcomes import outcome_of

from ..review import cost_in_words, missed_win_in_words
from .searches import Finding


def position_in(fields: dict[str, Any]) -> State:
    """A layout here is a drawing or a name, and never a file."""
    given = {name: fields[name] for name in (*GAME_SETTINGS, "moves") if name in fields}
    for name, value in given.items():
        expect(name, value, str, "text")
    moves = given.pop("moves", "")
    return make_game(**given).parse(moves)


def _values(position: State, oracle: Judge, _: dict[str, Any]) -> Iterator[Finding]:
    rules, book = position.rules, oracle.book

    def source() -> str | None:
        return book.name if book and oracle.used_book else None

    for moves, after_them, bounds in move_values(position, oracle):
        outcomes = dict.fromkeys(moves, _outcome(rules, after_them))
        yield {"outcomes": outcomes, "outcome": _outcome(rules, bounds), "source": source()}
    analysis = analyse_in_stages(position, oracle, brief=False)
    options = analysis.options
    yield {
        "outcomes": {each.move: _outcome(rules, Bounds(*[each.margin] * 2), each.moves_to_end) for each in options},
        "outcome": _outcome(rules, Bounds(*[analysis.margin] * 2), analysis.moves_to_end),
        "strongest": analysis.strongest,
        "line": analysis.line,
        "steps": line_of_play(position, analysis.line),
        "source": source(),
    }


def _review(position: State, judge: Judge, _: dict[str, Any]) -> Iterator[Finding]:
    history, words = position.history(), position.rules.in_words
    for index, move in judge_backwards(position, judge):
        assert move.before is not None and move.after is not None
        yield {
            **asdict(move),
            "index": index,
            "changesResult": move.changes_result,
            "cost": cost_in_words(move),
            "missed": missed_win_in_words(position.rules, move),
            "words": [words(move.before), words(move.after)],
            "better": moves_in_words(position.rules, move.strongest),
            "steps": line_of_play(history[index], [move.move, *move.refutation])[1:],
        }


def _reply(position: State, judge: Judge, fields: dict[str, Any]) -> Iterator[Finding]:
    opponent = opponent_for(position, str(fields.get("level")), None, None, judge)
    return ({"move": move, "isGuess": is_guess} for move, is_guess in map(opponent.choose, [position]))


def _outcome(rules: Game, bounds: Bounds, moves_to_end: int | None = None) -> dict[str, Any]:
    return outcome_of(rules, Value(bounds.margin, bounds.winner, bounds), moves_to_end)


SEARCHES = {"values": _values, "review": _review, "reply": _reply}


def findings_of(name: str, fields: dict[str, Any], searchers: Searchers) -> Iterator[Finding]:
    position = position_in(fields)
    return SEARCHES[name](position, Judge(opening_book(position.rules), searchers), fields)
