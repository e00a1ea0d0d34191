"""The page's questions that take a search. Each checks its request at once, and searches only when it is iterated."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from random import Random
from typing import Any

from mijnlieff.analysis.judge import Judge
from mijnlieff.analysis.opponent import LEVELS, Level, Opponent
from mijnlieff.analysis.oracle import Oracle
from mijnlieff.analysis.position import analyse_in_stages
from mijnlieff.analysis.review import judge_backwards
from mijnlieff.analysis.values import move_values
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.drawing import line_of_play, moves_in_words
from mijnlieff.core.errors import InputError, expect, suggest
from mijnlieff.core.interface import Game, State
from mijnlieff.games import GAME_SETTINGS, make_game
from mijnlieff.results.compare.survey import Value
from mijnlieff.results.report.outcomes import outcome_of

from ..books import shipped_book
from ..review import cost_in_words, missed_win_in_words
from .searches import Finding

Search = Callable[[dict[str, Any]], Iterator[Finding]]


def position_in(fields: dict[str, Any]) -> State:
    """A layout here is a drawing or a name, and never a file."""
    given = {name: fields[name] for name in (*GAME_SETTINGS, "moves") if name in fields}
    for name, value in given.items():
        expect(name, value, str, "text")
    moves = given.pop("moves", "")
    return make_game(**given).parse(moves)


def _values(position: State) -> Iterator[Finding]:
    rules, book = position.rules, shipped_book(position.rules)
    oracle = Oracle(book)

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


def _review(position: State) -> Iterator[Finding]:
    history, words = position.history(), position.rules.in_words
    for index, move in judge_backwards(position, Judge(shipped_book(position.rules))):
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


def _reply(position: State, level: Level) -> Iterator[Finding]:
    move, is_guess = Opponent(level, Judge(shipped_book(position.rules)), "fast", Random()).choose(position)
    yield {"move": move, "isGuess": is_guess}


def _ask_for_reply(fields: dict[str, Any]) -> Iterator[Finding]:
    position, level = position_in(fields), str(fields.get("level"))[:40]
    if level not in LEVELS:
        raise InputError(f"level: {level!r} is unknown; {suggest(level, LEVELS)}")
    if position.is_over:
        raise InputError("the game is over")
    return _reply(position, LEVELS[level])


def _outcome(rules: Game, bounds: Bounds, moves_to_end: int | None = None) -> dict[str, Any]:
    return outcome_of(rules, Value(bounds.margin, bounds.winner, bounds), moves_to_end)


SEARCHES: dict[str, Search] = {
    "values": lambda fields: _values(position_in(fields)),
    "review": lambda fields: _review(position_in(fields)),
    "reply": _ask_for_reply,
}
