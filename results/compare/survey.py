"""What a run says about each opening: its value, its replies and the work below it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import Winner, sign_of, winner_of
from mijnlieff.core.state import State

from ..store.run import Run
from ..store.schema import Subtree
from ..store.tree import Tree, replay


class Work(NamedTuple):
    subtrees: int = 0
    nodes: int = 0
    games: int = 0
    seconds: float = 0.0

    @classmethod
    def of(cls, rows: list[Subtree]) -> Work:
        nodes, games = sum(row.nodes for row in rows), sum(row.games for row in rows)
        return cls(len(rows), nodes, games, round(sum(row.seconds for row in rows), 6))


class Replies(NamedTuple):
    """How the legal moves turn out for the player who makes them. Symmetric twins count apart."""

    total: int
    win: int
    draw: int
    lose: int

    @property
    def unknown(self) -> int:
        return self.total - self.win - self.draw - self.lose


class Value(NamedTuple):
    margin: int | None
    winner: Winner | None
    bounds: Bounds | None = None  # in a proof

    @property
    def span(self) -> Bounds:
        return self.bounds or Bounds.of_value(self.margin, self.winner)


@dataclass(frozen=True)
class Opening:
    """A position that a run covers. What the run doesn't prove is None."""

    position: State
    value: Value
    replies: Replies | None
    copies: int  # the move sequences from the run's start that reach it, or a symmetric twin
    work: Work  # of the rows whose moves lead through it, so that no row counts twice

    @property
    def moves(self) -> str:
        return self.position.text

    @property
    def margin(self) -> int | None:
        return self.value.margin

    @property
    def winner(self) -> Winner | None:
        return self.value.winner


class Survey:
    """One game of a run, from its starting moves down to its subtrees."""

    def __init__(self, run: Run, game: Game) -> None:
        self.run, self.game, self.rows = run, game, run.rows[game]
        self.root = game.parse(run.job.moves)
        self._extra_words = len(self.root.text.split()) - self.root.ply
        self._levels = [{self.root.key: (self.root, 1)}]
        self._groups: dict[int, dict[Hashable, tuple[State, list[Subtree]]]] = {}

    @cached_property
    def tree(self) -> Tree:
        return self.run.tree(self.game)

    @cached_property
    def depth(self) -> int:
        """How many moves past the start the deepest subtrees lie."""
        return min(self.tree.depth, len(self.game.board))

    def value(self, position: State) -> Value:
        kind, tree = self.run.job.kind, self.tree
        margin = None if kind.counts_games else tree.margin(position)
        return Value(margin, tree.winner(position), tree.bounds(position) if kind.has_probes else None)

    def claims(self, position: State) -> set[Value]:
        """The value, and that of every row that reaches this position in any order: the same, unless one is wrong."""
        own = (row for row in self.rows_after(position) if len(row.moves.split()) == self._words(position.ply))
        return {self.value(position), *(Value(row.margin, row.winner) for row in own if not row.outcome)}

    def whole(self) -> Opening:
        return self._opening(self.root, 1)

    def openings(self, depth: int) -> list[Opening]:
        """One for each position so many moves past the start, up to symmetry, and each game that ends sooner."""
        ended = [each for ply in range(depth) for each in self._level(ply).values() if each[0].is_over]
        return [self._opening(*each) for each in [*ended, *self._level(depth).values()]]

    def find(self, position: State) -> Opening | None:
        """The opening that is this position in some symmetric form, if the run covers it."""
        depth = position.ply - self.root.ply
        found = self._level(depth).get(position.key) if 0 <= depth <= self.depth else None
        return self._opening(*found) if found else None

    def openings_after(self, position: State, depth: int) -> list[Opening]:
        """The openings at this depth that can follow a position."""
        stored = self.find(position)  # so that every symmetric form gives the same order
        reached = {position.key: stored.position} if stored else {}
        for _ in range(self.root.ply + depth - position.ply):
            later = ([*map(each.play, each.legal_moves())] or [each] for each in reached.values())
            reached = {child.key: child for children in later for child in children}
        return [opening for opening in map(self.find, reached.values()) if opening]

    def rows_after(self, position: State) -> list[Subtree]:
        """Those whose moves lead through it."""
        return self._group(position.ply).get(position.key, (None, []))[1]

    def best_reply(self, position: State) -> str | None:
        """A move from here that is proved to give its player all that the run proves for them."""
        side = int(position.to_move == "second")
        sure = self.tree.bounds(position)[side]
        moves = position.legal_moves() if sure is not None else ()
        return next((move for move in moves if self.tree.bounds(position.play(move))[side] == sure), None)

    def positions(self, most_tiles: int) -> dict[Hashable, State]:
        """Every position of up to so many tiles that the run covers."""
        depths = range(min(self.depth, most_tiles - self.root.ply) + 1)
        return {key: each[0] for depth in depths for key, each in self._level(depth).items()}

    def _opening(self, position: State, copies: int) -> Opening:
        work = Work.of(self.rows_after(position))
        return Opening(position, self.value(position), self._replies(position), copies, work)

    def _replies(self, position: State) -> Replies | None:
        if position.is_over or position.ply >= self.root.ply + self.depth:
            return None
        winners = Counter(self.tree.winner(position.play(move)) for move in position.legal_moves())
        opponent = winner_of(-sign_of(position.to_move))
        replies = Replies(winners.total(), winners[position.to_move], winners["draw"], winners[opponent])
        return replies if replies.unknown < replies.total else None

    def _level(self, depth: int) -> dict[Hashable, tuple[State, int]]:
        while len(self._levels) <= depth:
            stored = self._group(self.root.ply + len(self._levels))
            level: dict[Hashable, tuple[State, int]] = {}
            for position, copies in self._levels[-1].values():
                for child in map(position.play, position.legal_moves()):
                    key = child.key
                    if key in stored or self.tree.has_every_move(position):
                        spelt, so_far = level.get(key) or (stored[key][0] if key in stored else child, 0)
                        level[key] = spelt, so_far + copies
            self._levels.append(level)
        return self._levels[depth]

    def _words(self, ply: int) -> int:
        """How many a row has at that ply: a diagram is one or two, whatever it holds."""
        return ply + self._extra_words

    def _group(self, ply: int) -> dict[Hashable, tuple[State, list[Subtree]]]:
        """The rows by the position at that ply, with that position as the rows spell it."""
        if ply not in self._groups:
            _ = self.tree  # which refuses illegal moves
            by_line: dict[str, list[Subtree]] = {}
            for row in self.rows:
                if len(words := row.moves.split()) >= self._words(ply):
                    by_line.setdefault(" ".join(words[: self._words(ply)]), []).append(row)
            groups = self._groups[ply] = {}
            for position, rows in zip(replay(self.root, by_line), by_line.values(), strict=True):
                groups.setdefault(position.key, (position, []))[1].extend(rows)
        return self._groups[ply]


def surveys_of(run: Run) -> list[Survey]:
    return [Survey(run, game) for game in run.job.games]


def hosts_of(rows: Iterable[Subtree]) -> list[str]:
    return sorted({row.host for row in rows if row.is_search})
