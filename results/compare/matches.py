"""Ranks a match's openings by how their games ended, and sets two matches side by side."""

from typing import Any, NamedTuple

from mijnlieff.base.errors import InputError
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.players import Player, sign_of
from mijnlieff.core.state import State

from ..store.run import Run
from .chances import RESULTS, Chances, chances_of
from .choice import MATCH_ORDERS, Choice, best_first, last_mover
from .intervals import Share
from .verdicts import Change, change_between


class Standings:
    """A match's openings in order. They are ranked by the score of `player`, who makes their last move."""

    def __init__(self, run: Run, choice: Choice) -> None:
        choice.check_board(run)
        self.run = run
        self.order = choice.order(MATCH_ORDERS)
        self.match_depth = run.job.depth or 0
        self.depth = choice.checked_depth(self.match_depth, self.match_depth)
        self.whole = chances_of(run)
        self.player = last_mover(self.whole.position, self.depth)
        self.rows = self.rows_after(*choice.starts([self.whole.position]))

    def rows_after(self, start: State | None) -> list[Chances]:
        """Return the ranked openings that begin with the moves of `start`."""
        if not (start and (top := self.whole.find(start))):
            return []
        return self.ranked(top, self.whole.position.ply + self.depth - start.ply, self.player)

    def ranked(self, top: Chances, depth: int, player: Player) -> list[Chances]:
        """Return, in order, the positions `depth` moves after `top`. The player's score breaks ties."""

        def key(each: Chances) -> tuple[object, ...]:
            chosen = {
                "margin": best_first(_bounds(each), player),
                "moves": each.position.text,
                "nodes": -each.nodes,
                "games": -each.games,
            }
            return chosen.get(self.order, 0), -each.score(player).value, -sign_of(player) * each.mean_margin

        return sorted(top.below(depth), key=key)

    def columns(self) -> list[str]:
        return list(self.record(None))

    def record(self, chances: Chances | None) -> dict[str, Any]:
        """Return a row of the JSON. For a position with no games, every value is None."""
        known = chances or self.whole
        record: dict[str, Any] = {
            "moves": known.position.text,
            "margin": known.margin,
            "winner": _bounds(known).winner,
            "to_move": known.position.to_move,
            "copies": known.copies,
            "games": known.games,
            **{str(result): known.counts[result] for result in RESULTS},
        }
        for result in RESULTS:
            record |= _cells(f"{result}_share", result, known.share(result))
        record |= _cells("score", "score", known.score(self.player))
        record |= {"mean_margin": round(known.mean_margin, 6), "guesses": known.guesses, "nodes": known.nodes}
        record["distinct_games"] = known.distinct_games
        return record if chances and chances.games else dict.fromkeys(record)

    def summary(self) -> dict[str, Any]:
        terms = self.run.job.settings()
        return {
            "kind": self.run.job.name,
            "finished": self.run.is_finished,
            "scored_for": self.player,
            "levels": [terms["first"], terms["second"]],
            "seed": terms["seed"],
            **self.record(self.whole),
        }

    def as_json(self) -> dict[str, Any]:
        return {**self.summary(), "openings": list(map(self.record, self.rows))}


class MatchRow(NamedTuple):
    """One opening's results in matches `a` and `b`. Either is None if that match has no games from it."""

    moves: str
    a: Chances | None
    b: Chances | None


class MatchDifference:
    """Two matches side by side, in the order of the first."""

    def __init__(self, a: Run, b: Run, choice: Choice) -> None:
        deepest = min(a.job.depth or 0, b.job.depth or 0)
        unfiltered = choice._replace(depth=choice.checked_depth(deepest, deepest), first_move=None)
        self.a = Standings(a, unfiltered)
        self.b = Standings(b, unfiltered)
        start_a, start_b = choice.starts([self.a.whole.position, self.b.whole.position])
        rows: dict[object, MatchRow] = {}
        for each in self.a.rows_after(start_a) + self.b.rows_after(start_b):
            moves = each.position.text
            row = MatchRow(moves, _find(self.a.whole, moves), _find(self.b.whole, moves))
            rows.setdefault((id(row.a), id(row.b)), row)
        self.rows = list(rows.values())

    @property
    def change(self) -> Change | None:
        """How the result of perfect play differs between the starting positions."""
        return change_between(_bounds(self.a.whole), _bounds(self.b.whole))

    @property
    def only_in(self) -> dict[str, int]:
        """The number of rows that each match has and the other lacks."""
        return {"a": sum(not row.b for row in self.rows), "b": sum(not row.a for row in self.rows)}

    @property
    def fairer(self) -> str | None:
        """`a` or `b`, if every score in that match's interval is nearer to 50% than every score in the other's."""
        nearest_a, farthest_a = _distance_from_even(self.a.whole)
        nearest_b, farthest_b = _distance_from_even(self.b.whole)
        return "a" if farthest_a < nearest_b else "b" if farthest_b < nearest_a else None

    def columns(self) -> list[str]:
        return list(self._record(MatchRow("", None, None)))

    def as_json(self) -> dict[str, Any]:
        return {
            "change": self.change,
            "only_in": self.only_in,
            "a": self.a.summary(),
            "b": self.b.summary(),
            "fairer": self.fairer,
            "openings": list(map(self._record, self.rows)),
        }

    def _record(self, row: MatchRow) -> dict[str, Any]:
        sides = {"a": self.a.record(row.a), "b": self.b.record(row.b)}
        cells = {f"{name}_{side}": own[name] for side, own in sides.items() for name in own if name != "moves"}
        return {"moves": row.moves, **cells}


def _bounds(chances: Chances) -> Bounds:
    return Bounds(chances.margin, chances.margin)


def _cells(name: str, stem: str, share: Share) -> dict[str, float]:
    return {name: round(share.value, 6), f"{stem}_low": round(share.low, 6), f"{stem}_high": round(share.high, 6)}


def _distance_from_even(chances: Chances) -> tuple[float, float]:
    """Return the least and the greatest distance from 50% of a score in the confidence interval."""
    _, low, high = chances.score("first")
    return max(0, low - 0.5, 0.5 - high), max(0.5 - low, high - 0.5)


def _find(whole: Chances, moves: str) -> Chances | None:
    try:
        return whole.find(whole.position.rules.parse(moves))
    except InputError:
        return None
