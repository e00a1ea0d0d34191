"""Ranks a match's openings by how they turn out in practice, and sets two matches side by side."""

from __future__ import annotations

from math import hypot
from typing import Any, NamedTuple

from mijnlieff.base.errors import IllegalMove, InputError
from mijnlieff.base.wording import counted
from mijnlieff.core.players import sign_of, winner_of
from mijnlieff.notation.positions import one_move

from ..store.kinds import MATCH
from ..store.numbered import NumberedRun
from ..store.run import Run
from .chances import RESULTS, Chances, Share, chances_of
from .choice import Choice
from .ranking import chooser

_ORDERS = ("score", "margin", "nodes", "games", "moves")


class Standings:
    """`player` is whose move ends an opening, and whose score ranks them."""

    def __init__(self, run: Run, choice: Choice) -> None:
        if not (isinstance(run, NumberedRun) and run.job.kind == MATCH):
            raise InputError(f"{run.path} is a run of {run.job.kind}, and a match can be compared only with a match")
        choice.check(run)
        self.run, self.whole, self.order = run, chances_of(run), choice.sort or "score"
        if self.order not in _ORDERS:
            raise InputError(f"sort: a match has no {self.order!r}; choose from {', '.join(_ORDERS)}")
        deepest, least = run.job.depth or 0, int(choice.first_move is not None)
        self.depth = deepest if choice.depth is None else choice.depth
        if not least <= self.depth <= deepest:
            raise InputError(f"{'--first-move' if least > deepest else '--depth'}: {self.reach}")
        self.player = chooser(self.depth, self.whole.position.to_move)
        top = self.whole if choice.first_move is None else self.after(choice.first_move)
        self.rows = self.ranked(top, self.depth - least) if top else []

    @property
    def reach(self) -> str:
        return f"the match's openings have {counted(self.run.job.depth or 0, 'move')}"

    @property
    def is_pooled(self) -> bool:
        return self.depth < (self.run.job.depth or 0)

    def after(self, move: str) -> Chances | None:
        try:
            return self.whole.find(self.whole.position.play(one_move(move)))
        except IllegalMove as error:
            raise InputError(f"--first-move: {error}") from None

    def ranked(self, top: Chances, depth: int) -> list[Chances]:
        def key(each: Chances) -> tuple[object, ...]:
            side = sign_of(self.player)
            first = {
                "margin": (each.margin is None, -side * (each.margin or 0)),
                "moves": (each.position.text,),
                "nodes": (-each.nodes,),
                "games": (-each.games,),
            }
            return *first.get(self.order, ()), -each.score(self.player).value, -side * each.mean_margin

        return sorted(top.below(depth), key=key)

    def columns(self) -> list[str]:
        return list(self.record(None))

    def record(self, chances: Chances | None) -> dict[str, Any]:
        """None for a position that has no games, which gives the same keys."""
        known = chances or Chances(self.whole.position, weight=1)
        record: dict[str, Any] = {
            "moves": known.position.text,
            "margin": known.margin,
            "winner": None if known.margin is None else winner_of(known.margin),
            "to_move": known.position.to_move,
            "copies": known.copies,
            "games": known.games,
            **{str(result): known.counts[result] for result in RESULTS},
        }
        for result in RESULTS:
            record |= _cells(f"{result}_share", result, known.share(result))
        record |= _cells("score", "score", known.score(self.player))
        record |= {"mean_margin": round(known.mean_margin, 6), "guesses": known.guesses, "nodes": known.nodes}
        return record if chances else dict.fromkeys(record)

    def summary(self) -> dict[str, Any]:
        terms, whole = self.run.job.terms, self.record(self.whole if self.whole.games else None)
        about = {"kind": MATCH.name, "finished": self.run.is_finished, "scored_for": self.player}
        return {**about, "levels": [terms["first"], terms["second"]], "seed": terms["seed"], **whole}

    def as_json(self) -> dict[str, Any]:
        return {**self.summary(), "openings": list(map(self.record, self.rows))}


def _cells(name: str, stem: str, share: Share) -> dict[str, float]:
    return dict(zip((name, f"{stem}_low", f"{stem}_high"), (round(each, 6) for each in share), strict=True))


class Rivals(NamedTuple):
    """The same moves in two matches. One that has no games from them has None."""

    moves: str
    a: Chances | None
    b: Chances | None


class MatchDifference:
    def __init__(self, a: Run, b: Run, choice: Choice) -> None:
        depth = min(a.job.depth or 0, b.job.depth or 0) if choice.depth is None else choice.depth
        self.a, self.b = (Standings(each, choice._replace(depth=depth, first_move=None)) for each in (a, b))
        rows: dict[object, Rivals] = {}
        for each in self._chosen(choice.first_move):
            here, there = (_find(side.whole, each.position.text) for side in (self.a, self.b))
            rows.setdefault((id(here), id(there)), Rivals(each.position.text, here, there))
        self.rows = list(rows.values())

    def _chosen(self, first_move: str | None) -> list[Chances]:
        """The move must be legal in one of the games at least."""
        if first_move is None:
            return self.a.rows + self.b.rows
        found, refusals = list[Chances](), []
        for side in (self.a, self.b):
            try:
                found += Standings(side.run, Choice(side.depth, first_move, sort=side.order)).rows
            except InputError as error:
                refusals.append(error)
        if len(refusals) == 2:
            raise refusals[0]
        return found

    @property
    def fairer(self) -> str | None:
        """`a` or `b`: the one whose scores are nearer to even, if chance can't explain the difference."""
        if not (self.a.whole.games and self.b.whole.games):
            return None
        here, there = (side.whole.score("first") for side in (self.a, self.b))
        gap = abs(here.value - 0.5) - abs(there.value - 0.5)
        doubt = hypot(*(max(each.high - each.value, each.value - each.low) for each in (here, there)))
        return None if abs(gap) <= doubt else "a" if gap < 0 else "b"

    def columns(self) -> list[str]:
        return list(self._record(Rivals("", None, None)))

    def _record(self, row: Rivals) -> dict[str, Any]:
        sides = (("a", self.a.record(row.a)), ("b", self.b.record(row.b)))
        cells = {f"{name}_{side}": cell for side, record in sides for name, cell in record.items() if name != "moves"}
        return {"moves": row.moves, **cells}

    def as_json(self) -> dict[str, Any]:
        sides = {"a": self.a.summary(), "b": self.b.summary(), "fairer": self.fairer}
        return {**sides, "openings": list(map(self._record, self.rows))}


def _find(whole: Chances, moves: str) -> Chances | None:
    try:
        return whole.find(whole.position.rules.parse(moves))
    except InputError:
        return None
