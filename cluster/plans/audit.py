"""The plan of an audit: each claim is proved again by the referee, a large one by way of its moves.

The plan only chooses the work. What counts is that in the end its rows cover every claim.
"""

from __future__ import annotations

import socket
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.base.wording import counted
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.verdicts import verdict
from mijnlieff.proof.audit import AuditFailed, Claim, Coverage, probes_of, where
from mijnlieff.proof.guesses import guesses_after
from mijnlieff.proof.referee import Position
from mijnlieff.results.store.audit import Subject, referee_of
from mijnlieff.results.store.kinds import AUDIT
from mijnlieff.results.store.schema import Job, Rows, Subtree, probe_row

from ..engines import AUDITING, Checks, estimator_of
from ..tasks import Done, Task
from .interface import Plan, Status

_TASKS_A_CORE, _MOST_IN_A_TASK = 16, 1000
_BATCH_SECONDS = 2


@dataclass(eq=False)
class _Goal:
    """To show that whether the margin is at least `target` has the `expected` answer."""

    game: Game
    position: Position
    target: int
    expected: bool
    seconds: float  # guessed
    effort: (
        float  # its share of its claim's guess, which rests on a measured time and so is the better gauge of progress
    )
    parent: _Goal | None = None
    answer: bool | None = None
    options: int = 0  # once it is split: its moves that have no answer yet
    untried: deque[_Goal] = field(default_factory=deque)  # those of them that wait for an earlier one to fail

    @property
    def key(self) -> Hashable:
        return self.game, self.position.key, self.target

    @property
    def is_open(self) -> bool:
        return self.answer is None and (self.parent is None or self.parent.is_open)


class AuditPlan(Plan):
    size: float = 20  # seconds: a goal that is guessed to be larger is split
    patience: float = 60  # and so is one that takes this long

    def __init__(self, subject: Subject, claims: list[Claim], table_mb: float | None = None) -> None:
        super().__init__(Job(AUDIT, tuple(subject.inner), subject.moves, None, table_mb, subject.sha256), AUDITING)
        self._inner, self._claims = subject.inner, claims
        self._estimator = lru_cache(maxsize=1)(estimator_of)
        self._waiting: deque[_Goal] = deque()
        self._running: dict[Task, list[_Goal]] = {}
        self._alone: set[_Goal] = set()
        self.searches = 0  # made by this call, and not found stored

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        self._rows: Rows = {game: list(stored.get(game, ())) for game in self.job.games}
        self._answers: dict[Hashable, bool | None] = {}  # None for a goal that is to be split
        for game, rows in self._rows.items():
            for row in rows:
                key = game, referee_of(game).parse(row.moves).key, row.asked
                if row.asked is not None and self._answers.get(key) is None:
                    self._answers[key] = row.bounds.answer(row.asked)
            listed = {row.moves for row in rows if row.outcome == "split"}
            for moves in (each for each in self._inner[game] if each not in listed):  # so that it is a whole proof
                self._add(game, probe_row(moves, "split", time.time(), socket.gethostname()))
        goals = [goal for claim in self._claims for goal in _goals_of(claim)]
        order = {game: number for number, game in enumerate(self.job.games)}
        self._goals = self._left = len(goals)
        self._effort_done = self._effort_left = 0.0  # the latter is of the goals that wait or run
        for goal in sorted(goals, key=lambda goal: (-order[goal.game], goal.seconds)):  # the last goes first
            self._open(goal)
        self._count, self._nodes = (
            sum(map(len, stored.values())),
            sum(row.nodes for rows in stored.values() for row in rows),
        )

    def preview(self, stored: Rows) -> Status:
        return super().preview(stored)._replace(nodes=0)  # its effort is of what is left already

    @property
    def status(self) -> Status:
        return Status(self._count, 0, self._effort_done, self._effort_done + self._effort_left, 0, self._nodes)

    @property
    def is_done(self) -> bool:
        return not self._left

    @property
    def bounds_proved(self) -> tuple[int, int]:
        """And of how many. A margin is two."""
        return self._goals - self._left, self._goals

    def tally(self) -> str:
        return f"{self.bounds_proved[0]:,} of {counted(self._goals, 'bound')} proved again"

    def next_task(self, cores: int) -> Task | None:
        share = self.status.effort / (_TASKS_A_CORE * cores)
        size = min(self.size, max(_BATCH_SECONDS, share))
        batch: list[_Goal] = []
        room = min(size, share, _BATCH_SECONDS)
        while self._waiting and len(batch) < _MOST_IN_A_TASK:
            goal = self._waiting[0]
            if batch and (goal.seconds > room or goal.game != batch[0].game or self._alone & {goal, batch[0]}):
                break
            self._waiting.popleft()
            if not goal.is_open:
                self._effort_left -= goal.effort
            elif goal.seconds > size:
                self._note(goal, probe_row(goal.position.text, "split", time.time(), socket.gethostname(), goal.target))
            else:
                batch.append(goal)
                room -= goal.seconds
        if not batch:
            return None
        checks = Checks([(goal.position.text, goal.target) for goal in batch], self.patience)
        lines, is_long = [moves for moves, _ in checks.probes], batch[0].seconds > _BATCH_SECONDS
        task = Task(self.engine, batch[0].game, self.job.table_mb, lines, is_long, checks)
        self._running[task] = batch
        return task

    def record(self, task: Task, done: Done) -> None:
        batch = self._running.pop(task)
        self.searches += len(done.subtrees)
        self._waiting.extendleft(batch[len(done.subtrees) :])  # someone else stopped it
        for goal, (probed, started, seconds) in zip(batch, done.subtrees, strict=False):
            moves = goal.position.text
            row = probe_row(moves, probed.outcome, started, done.host, goal.target, probed.answer)
            if probed.answer is None:
                self._add(goal.game, probe_row(moves, "split", started + seconds, done.host, goal.target))
            self._note(goal, row._replace(nodes=probed.nodes, seconds=seconds))

    def retry(self, task: Task, error: MijnlieffError) -> None:
        batch = self._running.pop(task)
        if len(batch) == 1:
            raise MijnlieffError(f"subtree {task.lines[0]!r} keeps failing: {error}")
        self._alone.update(batch)  # one by one, to find which ends its worker
        self._waiting.extendleft(batch)

    def rows(self) -> Rows:
        self.require_cover(self._rows)
        return self._rows

    def require_cover(self, found: Rows) -> None:
        covers = {}
        for game, rows in found.items():
            answers = [Claim(game, row.moves, row.bounds) for row in rows if row.outcome == "answered"]
            covers[game] = Coverage(referee_of(game), answers, (row.moves for row in rows if row.outcome == "split"))
        for claim in self._claims:
            covers[claim.game].require(claim)

    def _add(self, game: Game, row: Subtree) -> None:
        self._rows[game].append(row)
        self._keep(game, [row])

    def _note(self, goal: _Goal, row: Subtree) -> None:
        self._add(goal.game, row)  # first, so that a disagreement is stored for someone to look into
        self._count, self._nodes = self._count + 1, self._nodes + row.nodes
        self._effort_left -= goal.effort
        if row.outcome == "answered":
            self._effort_done += goal.effort
        else:  # its moves take it over
            goal.effort = max(goal.effort, row.seconds)
        self._answers[goal.key] = row.bounds.answer(goal.target)
        if goal.is_open:
            self._open(goal)

    def _open(self, goal: _Goal) -> None:
        key, given = goal.key, referee_of(goal.game).given(goal.position).answer(goal.target)
        if (answer := self._answers.get(key) if given is None else given) is not None:
            self._settle(goal, answer)
        elif key in self._answers:
            self._split(goal)
        else:
            self._waiting.appendleft(goal)
            self._effort_left += goal.effort

    def _split(self, goal: _Goal) -> None:
        """The player who is expected to succeed tries a move at a time. The other's are all needed."""
        game, position, target = goal.game, goal.position, goal.target
        twins = {child.key: (move, child) for move in position.legal_moves()[::-1] for child in [position.play(move)]}
        children, fast = dict(twins.values()), game.parse(position.text)
        after, estimates = {move: fast.play(move) for move in children}, self._estimator(game).estimates
        rate = game.node_rate / game.audit_slowdown  # at which the first engine's nodes are checked
        guesses = list(guesses_after(fast, after, target, estimates, 0.5, goal.seconds * rate))
        needs_one, total = goal.expected == (position.to_move == "first"), sum(guess.nodes for guess in guesses)
        for move, _, nodes in guesses:
            effort = goal.effort * (1 if needs_one else nodes / total)
            goal.untried.append(_Goal(game, children[move], target, goal.expected, nodes / rate, effort, goal))
        goal.options = len(goal.untried)
        if needs_one:
            self._open(goal.untried.popleft())
        else:
            options, goal.untried = goal.untried, deque()
            for option in reversed(options):
                self._open(option)

    def _settle(self, goal: _Goal, answer: bool) -> None:
        goal.answer, parent = answer, goal.parent
        if parent is None:
            if answer != goal.expected:
                raise AuditFailed(_disagreement(goal))
            self._left -= 1
        elif parent.answer is None:
            parent.options -= 1
            if answer == (parent.position.to_move == "first") or not parent.options:
                self._settle(parent, answer)
            elif parent.untried:
                self._open(parent.untried.popleft())


def _goals_of(claim: Claim) -> list[_Goal]:
    """A stored time is only a guess, and may be forged: it must not cause splitting without end."""
    position, probes = referee_of(claim.game).parse(claim.moves), probes_of(claim.bounds)
    seconds, slowdown = claim.seconds / len(probes), claim.game.audit_slowdown
    if not 0 < seconds < _BATCH_SECONDS / slowdown:
        effort = claim.game.parse(claim.moves).effort()
        seconds = min(seconds, effort * claim.game.effort_error) or min(effort / len(probes), _BATCH_SECONDS)
    seconds *= slowdown
    return [_Goal(claim.game, position, target, answer, seconds, seconds) for target, answer in probes]


def _disagreement(goal: _Goal) -> str:
    said, found = (
        verdict(goal.game, Bounds.of_answer(goal.target, each)) for each in (goal.expected, not goal.expected)
    )
    engine = "the second engine" if goal.game.is_certifiable else "a new search"
    rules = " ".join(goal.game.settings().values())
    return f"a row says that {where(goal.position.text)} {said}. That is FALSE: {engine} proves that {found} ({rules})"
