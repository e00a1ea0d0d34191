"""Answers the page's requests that need a search."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from mijnlieff.analysis.book import Book
from mijnlieff.analysis.judge import Judge
from mijnlieff.analysis.opponent import level_named, opponent_for
from mijnlieff.analysis.oracle import Proved
from mijnlieff.analysis.phrases import line_of_play, moves_in_words
from mijnlieff.analysis.position import analyse_in_stages
from mijnlieff.analysis.review import judge_backwards
from mijnlieff.analysis.values import MoveValues
from mijnlieff.base.errors import InputError, expect
from mijnlieff.base.wording import listed
from mijnlieff.cluster.best_move import prove_a_best_move
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game, Searchers
from mijnlieff.core.state import State
from mijnlieff.games import GAME_SETTINGS, make_game
from mijnlieff.results.compare.survey import Value
from mijnlieff.results.report.outcomes import outcome_of

from .searches import Send, Work

BookFinder = Callable[[Game], Book | None]

_LONG_SECONDS = 0.3  # If a search should take longer than this, one best move is first proved on all cores.


def position_in(fields: dict[str, Any]) -> State:
    """Return the position that a request gives. Its layout is a drawing or a name, and is never read from a file."""
    given = {name: fields[name] for name in (*GAME_SETTINGS, "moves") if name in fields}
    for name, value in given.items():
        expect(name, value, str, "text")
    moves = given.pop("moves", "")
    return make_game(**given).parse(moves)


def work_for(name: str, fields: dict[str, Any], books: BookFinder) -> Work:
    """Check a request to one of the `SEARCHES`, and return the work that answers it."""
    position = position_in(fields)
    search = SEARCHES[name]
    if name in ("values", "reply") and position.is_over:
        raise InputError("that game is over")
    if name == "confirm" and not position.moves:
        raise InputError("there is no move to confirm")
    if name == "reply":
        search = partial(search, level=level_named("level", fields.get("level", "")).name)
    if name == "review":
        expect("since", since := fields.get("since", 0), int, "a whole number")
        search = partial(search, since=since)

    def work(searchers: Searchers, send: Send) -> None:
        search(position, Judge(books(position.rules), searchers, _proved(position.rules)), send)

    return work


@lru_cache(maxsize=8)
def _proved(_: Game) -> Proved:
    """Return the game's cache of proved bounds. All requests share it, so a cancelled search keeps what it proved."""
    return {}


def _values(position: State, judge: Judge, send: Send) -> None:
    """Send the bounds on each move as they improve, and at last the exact results and a best line."""

    def outcome(bounds: Bounds, moves_to_end: int | None = None) -> dict[str, Any]:
        return outcome_of(position.rules, Value(bounds.margin, bounds.winner, bounds), moves_to_end)

    def send_outcomes(lengths: dict[str, int | None], moves_to_end: int | None = None, **more: object) -> None:
        outcomes = {move: outcome(values.of_moves[move], length) for move, length in lengths.items()}
        source = listed(list(judge.sources))
        send({"outcomes": outcomes, "outcome": outcome(values.of_position, moves_to_end), "source": source, **more})

    def on_change(moves: list[str]) -> None:
        send_outcomes(dict.fromkeys(moves), strongest=values.best, leading=values.leading)

    values = MoveValues(position, judge, on_change)
    values.update()
    if not values.best and position.effort() > _LONG_SECONDS:
        prove_a_best_move(position, judge, values.update)
    values.complete()
    analysis = analyse_in_stages(position, judge, brief=False)
    lengths = {option.move: option.moves_to_end for option in analysis.options}
    steps = line_of_play(position, analysis.line)
    send_outcomes(lengths, analysis.moves_to_end, strongest=analysis.strongest, line=analysis.line, steps=steps)


def _review(position: State, judge: Judge, send: Send, since: int) -> None:
    """Send the page a verdict on each move played, from the last one back to the one at index `since`."""
    rules = position.rules
    history = position.history()
    for index, move in judge_backwards(position, judge, since):
        assert move.before is not None and move.after is not None
        finding = {
            "index": index,
            "path": position.moves[: index + 1],
            "isSlip": move.is_slip,
            "changesResult": move.changes_result,
            "mark": move.mark,
            "faults": ", and ".join(move.faults_in_words(rules)),
            "beforeInWords": rules.in_words(move.before),
            "afterInWords": rules.in_words(move.after),
            "better": moves_in_words(rules, move.strongest),
            "source": listed(list(judge.sources_of(history[index]))),
            "steps": move.punishing_line(history[index]),
        }
        send(vars(move) | finding)


def _reply(position: State, judge: Judge, send: Send, level: str) -> None:
    """Send the computer's move."""
    thought = opponent_for(position, level, None, None, judge).choose(position)
    send({"move": thought.move, "isGuess": thought.is_guess, "remark": thought.remark(position.rules)})


def _confirm(position: State, judge: Judge, send: Send) -> None:
    """Send whether the last move was a best move. The page asks this after the computer has played an unproved one."""
    before = position.history()[-2]
    prove_a_best_move(before, judge)
    send({"isBest": judge.is_best(before, judge.margin(before), position)})


SEARCHES: dict[str, Callable[..., None]] = {"values": _values, "review": _review, "reply": _reply, "confirm": _confirm}
