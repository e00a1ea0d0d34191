"""What a run says about each opening: its value, its replies and the work below it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import Winner, sign_of, winner_of
from mijnlieff.core.state import State
from mijnlieff.games import GAME_SETTINGS
from mijnlieff.jobs.rows import Subtree
from mijnlieff.jobs.tree import replay

from ..store.run import Run
from .verdicts import value_in_words


class Work(NamedTuple):
    """The totals of some rows of a run."""

    subtrees: int
    nodes: int
    games: int
    seconds: float

    @classmethod
    def of(cls, rows: list[Subtree]) -> Work:
        seconds = round(sum(row.seconds for row in rows), 6)
        return cls(len(rows), sum(row.nodes for row in rows), sum(row.games for row in rows), seconds)


class Replies(NamedTuple):
    """How many legal moves win, draw and lose for the player who makes them. Symmetric moves each count."""

    total: int
    win: int
    draw: int
    lose: int

    @property
    def unknown(self) -> int:
        return self.total - self.win - self.draw - self.lose


class Value(NamedTuple):
    """What a run proves about a position. What it doesn't prove is None."""

    margin: int | None
    winner: Winner | None
    bounds: Bounds | None = None  # A count has none, because it finds only the winner.

    @property
    def proved(self) -> Bounds:
        """The bounds on the margin. If none are stored, they are derived from the margin or the winner."""
        return self.bounds or Bounds.of_value(self.margin, self.winner)


@dataclass(frozen=True)
class Opening:
    """A position that a run covers."""

    position: State
    value: Value
    replies: Replies | None  # This is None if the run knows the result of no reply.
    copies: int  # This many move sequences from the run's start reach it, or a symmetric form of it.
    work: Work  # This totals the rows whose moves lead through it, so that no row counts twice.

    @property
    def moves(self) -> str:
        return self.position.text

    def in_words(self) -> str:
        return value_in_words(self.position.rules, *self.value)


class Survey:
    """The openings of one game of a run, from its starting position down to its subtrees."""

    def __init__(self, run: Run, game: Game) -> None:
        self.run = run
        self.game = game
        self.number = run.job.boards.index(game) + 1
        self.rows = run.rows[game]
        self.tree = run.tree(game)
        self.root = self.tree.root
        self.has_probes = "outcome" in run.job.columns
        self._levels = [{self.root.key: (self.root, 1)}]
        self._groups: dict[int, dict[Hashable, tuple[State, list[Subtree]]]] = {}

    @cached_property
    def depth(self) -> int:
        """How many moves past the start the deepest subtrees lie."""
        return min(self.tree.depth, len(self.game.board))

    @cached_property
    def whole(self) -> Opening:
        """The starting position, with all the work on this game."""
        return self._opening(self.root, 1)

    def board_columns(self) -> dict[str, Any]:
        """Return the cells that name an atlas's board in JSON and CSV. Other runs have none."""
        if not self.run.job.has_many_boards:
            return {}
        settings = self.game.settings()
        return {"board": self.number, **{name: settings.get(name) for name in GAME_SETTINGS}}

    def value(self, position: State) -> Value:
        winner = self.tree.winner(position)
        if not self.tree.has_margins:
            return Value(None, winner)
        return Value(self.tree.margin(position), winner, self.tree.bounds(position))

    def openings(self, depth: int) -> list[Opening]:
        """Return the positions `depth` moves past the start, up to symmetry, and the games that end sooner."""
        ended = [each for ply in range(depth) for each in self._level(ply).values() if each[0].is_over]
        return [self._opening(*each) for each in [*ended, *self._level(depth).values()]]

    def find(self, position: State) -> Opening | None:
        """Return the opening that is this position in some symmetric form, if the run covers it."""
        depth = position.ply - self.root.ply
        found = self._level(depth).get(position.key) if 0 <= depth <= self.depth else None
        return self._opening(*found) if found else None

    def openings_after(self, position: State, depth: int) -> list[Opening]:
        """Return the openings, `depth` moves past the run's start, that can follow the position."""
        if position.ply == self.root.ply:
            return self.openings(depth)
        stored = self.find(position)  # The stored form gives every symmetric form the same order.
        reached = {position.key: stored.position} if stored else {}
        for _ in range(self.root.ply + depth - position.ply):
            later = ([*map(each.play, each.legal_moves())] or [each] for each in reached.values())
            reached = {child.key: child for children in later for child in children}
        return [opening for opening in map(self.find, reached.values()) if opening]

    def rows_after(self, position: State) -> list[Subtree]:
        """Return the run's rows whose move sequences pass through this position or a symmetric form of it."""
        return self._group(position.ply).get(position.key, (None, []))[1]

    def best_reply(self, position: State) -> str | None:
        """Return a move that achieves the margin that the player to move is proved to get, or None if none is known."""
        side = int(position.to_move == "second")
        certain = self.tree.bounds(position)[side]
        moves = position.legal_moves() if certain is not None else ()
        return next((move for move in moves if self.tree.bounds(position.play(move))[side] == certain), None)

    def positions(self, last_ply: int) -> dict[Hashable, State]:
        """Return, by key, every position that the run covers up to that ply."""
        depths = range(min(self.depth, last_ply - self.root.ply) + 1)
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
        """Map the key of each position `depth` moves past the start to the position and how many sequences reach it."""
        while len(self._levels) <= depth:
            stored = self._group(self.root.ply + len(self._levels))
            level: dict[Hashable, tuple[State, int]] = {}
            for position, copies in self._levels[-1].values():
                for child in map(position.play, position.legal_moves()):
                    key = child.key
                    if key in stored or self.tree.has_every_move(position):
                        form, so_far = level.get(key) or (stored[key][0] if key in stored else child, 0)
                        level[key] = form, so_far + copies
            self._levels.append(level)
        return self._levels[depth]

    def _words(self, ply: int) -> int:
        """Return the number of words in the text of a position at that ply, including any starting board diagram."""
        return len(self.root.text.split()) + ply - self.root.ply

    def _group(self, ply: int) -> dict[Hashable, tuple[State, list[Subtree]]]:
        """Group the rows by the position that their moves reach at that ply. Symmetric positions share a group."""
        if ply not in self._groups:
            length = self._words(ply)
            by_line: dict[str, list[Subtree]] = {}
            for row in self.rows:
                if len(words := row.moves.split()) >= length:
                    by_line.setdefault(" ".join(words[:length]), []).append(row)
            groups = self._groups[ply] = {}
            for position, rows in zip(replay(self.root, by_line), by_line.values(), strict=True):
                groups.setdefault(position.key, (position, []))[1].extend(rows)
        return self._groups[ply]


def surveys_of(run: Run) -> list[Survey]:
    return [Survey(run, game) for game in run.job.boards]


def hosts_of(rows: Iterable[Subtree]) -> dict[str, float]:
    """Return each host's share of the nodes that these rows searched, the largest first."""
    nodes = Counter[str]()
    for row in rows:
        if row.is_search:
            nodes[row.host] += row.nodes
    total = nodes.total() or 1
    return {host: nodes[host] / total for host in sorted(nodes, key=lambda host: (-nodes[host], host))}
