"""The job `audit`: a checking engine (the referee) proves again each bound that a run or a book claims.

A check that is too large for one task is split into a check for each move. The plan only chooses the work: the audit
passes only if in the end its rows prove every claim.
"""

from __future__ import annotations

import socket
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, Self

from mijnlieff.base.wording import counted
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.searcher import Estimate
from mijnlieff.core.state import State
from mijnlieff.core.verdicts import verdict
from mijnlieff.proof.audit import AuditFailed, Claim, Coverage, position_after, probes_of, where
from mijnlieff.proof.guesses import guesses_after
from mijnlieff.proof.probe import Probed
from mijnlieff.proof.referee import Position, Referee

from .job import Results, Summary
from .plan import Plan
from .prove import ProbingJob, estimator_of
from .rows import Rows, Subtree, probe_row
from .task import Batch, Routine, Task, Timed

_SMALL_SECONDS = 2  # A check below this size is never split, and such checks share a task.
_MOST_IN_A_TASK = 1000

referee_of = cache(Referee)


@dataclass(frozen=True)
class Audit(ProbingJob):
    sha256: str = ""  # This is the digest of what is audited.
    hints: bool = True  # Without them, nothing runs the first engine's search or its move ordering.
    claims: Sequence[Claim] = field(default=(), compare=False, repr=False)
    # For each board, these are the moves to the positions whose bounds were derived from their children's.
    inner: Mapping[Game, list[str]] = field(default_factory=dict, compare=False, repr=False)

    name = "audit"
    has_many_boards = True

    @classmethod
    def from_settings(cls, boards: tuple[Game, ...], stored: dict[str, Any]) -> Self:
        return super().from_settings(boards, {"hints": True} | stored)  # An audit from 0.1.0 doesn't say.

    def plan(self) -> Plan:
        return AuditPlan(self)

    def is_finished(self, results: Results) -> bool:
        return results.is_stored_as_finished  # The rows alone don't say which claims had to be checked.

    def progress_in_words(self, results: Results) -> str:
        return f"the audit has {counted(results.size, 'row')} so far"

    def summary(self, results: Results) -> Summary:
        return Summary({"sha256": self.sha256}, f"The audit has {counted(results.size, 'row')}.")

    def require_cover(self, rows: Rows) -> None:
        """Raise `AuditFailed` unless these rows of the audit prove every claim."""
        covers = {}
        for game, of_game in rows.items():
            answers = [Claim(game, row.moves, row.bounds) for row in of_game if row.outcome == "answered"]
            splits = (row.moves for row in of_game if row.outcome == "split")
            covers[game] = Coverage(referee_of(game), answers, splits)
        for claim in self.claims:
            covers[claim.game].require(claim)


class Auditing(Routine):
    kernels = "auditing"
    hints = True

    def __init__(self, game: Game, table_mb: float | None) -> None:
        self._prober = Referee(game).prober(table_mb, hints=self.hints)

    def run(self, task: Task) -> Iterator[Probed]:
        """Run each check on the checking engine, which gets the moves as text and parses them by its own rules."""
        for moves, (target, seconds) in zip(task.lines, task.questions, strict=True):
            yield self._prober.within(moves, target, seconds)


class AuditingWithoutHints(Auditing):
    kernels = "auditing-without-hints"
    hints = False


@dataclass(eq=False)
class _Check:
    """The question whether a position's margin is at least `target`, with the answer that a claim expects."""

    game: Game
    position: Position
    target: int
    expected: bool
    seconds: float  # This is a guess at the search's length.
    effort: float  # This is its share of the claim's measured time, which gauges progress better than the guess.
    parent: _Check | None = None
    answer: bool | None = None
    open_moves: int = 0  # Once it is split, this many of its moves have no answer yet.
    untried: deque[_Check] = field(default_factory=deque)  # These moves wait for an earlier one to fail.

    @property
    def key(self) -> Hashable:
        return self.game, self.position.key, self.target

    @property
    def is_open(self) -> bool:
        return self.answer is None and (self.parent is None or self.parent.is_open)


class AuditPlan(Plan):
    """Schedules an audit's searches. Each work item is a `_Check` of one bound on one position."""

    longest_task = 20
    patience: float = 60  # A check that takes this many seconds is given up, and split.

    def __init__(self, job: Audit) -> None:
        super().__init__()
        self.job = job
        self.routine = Auditing if job.hints else AuditingWithoutHints
        self._estimator = lru_cache(maxsize=1)(estimator_of)
        self._waiting: deque[_Check] = deque()
        self._answers: dict[Hashable, bool | None] = {}  # None marks a check that is to be split.
        self._effort_left = 0.0

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        super().begin(stored, warm_up)
        for game, rows in stored.items():
            for row in rows:
                key = game, position_after(referee_of(game), row.moves).key, row.asked
                if row.asked is not None and self._answers.get(key) is None:
                    self._answers[key] = row.bounds.answer(row.asked)
            splits = {row.moves for row in rows if row.outcome == "split"}
            for moves in self.job.inner[game]:  # These make the audit's rows a whole proof by themselves.
                if moves not in splits:
                    self.add(game, _split_row(moves))
        checks = [check for claim in self.job.claims for check in _checks_of(claim)]
        self._bounds_in_all = self._bounds_left = len(checks)
        # The check that is opened last runs first, so this does a board at a time and its largest checks first.
        order = {game: number for number, game in enumerate(self.job.boards)}
        for check in sorted(checks, key=lambda check: (-order[check.game], check.seconds)):
            self._open(check)

    @property
    def effort_left(self) -> float:
        return max(0, self._effort_left)

    @property
    def is_done(self) -> bool:
        return not self._bounds_left

    def tally(self) -> str:
        """Say how many of the claimed bounds are proved again so far. An exact margin counts as two bounds."""
        return f"{self._bounds_in_all - self._bounds_left:,} of {counted(self._bounds_in_all, 'bound')} proved again"

    def next_batch(self, seconds: float, backlog: float) -> Batch | None:
        largest = min(max(seconds, _SMALL_SECONDS), self.longest_task)
        room = min(seconds, _SMALL_SECONDS)
        checks: list[_Check] = []
        while self._waiting and len(checks) < _MOST_IN_A_TASK:
            check = self._waiting[0]
            if checks and (check.seconds > room or check.game != checks[0].game):
                break
            self._waiting.popleft()
            if not check.is_open:
                self._effort_left -= check.effort
            elif check.seconds > largest:
                self._note(check, _split_row(check.position.text, check.target))
            else:
                checks.append(check)
                room -= check.seconds
        if not checks:
            return None
        lines = [check.position.text for check in checks]
        questions = [(check.target, self.patience) for check in checks]
        is_long = checks[0].seconds > _SMALL_SECONDS
        return Batch(Task(self.routine, checks[0].game, self.job.table_mb, lines, questions, is_long), checks)

    def learn(self, check: _Check, result: Timed) -> None:
        probed: Probed = result.value
        moves = check.position.text
        if probed.answer is None:
            self.add(check.game, probe_row(moves, "split", result.started + result.seconds, result.host, check.target))
        row = probe_row(moves, probed.outcome, result.started, result.host, check.target, probed.answer)
        self._note(check, row._replace(nodes=probed.nodes, seconds=result.seconds))

    def finish(self, rows: Rows) -> Rows:
        self.job.require_cover(rows)
        return rows

    def _note(self, check: _Check, row: Subtree) -> None:
        self.add(check.game, row)  # This comes first, so that a disagreement is stored for someone to look into.
        self._effort_left -= check.effort
        if row.outcome == "answered":
            self.effort_done += check.effort
        else:  # The checks of its moves will inherit this effort.
            check.effort = max(check.effort, row.seconds)
        self._answers[check.key] = row.bounds.answer(check.target)
        if check.is_open:
            self._open(check)

    def _open(self, check: _Check) -> None:
        """Start a check: settle it if its answer is known, split it if it was found too large, or else queue it."""
        answer = referee_of(check.game).given(check.position).answer(check.target)
        if answer is None:
            answer = self._answers.get(check.key)
        if answer is not None:
            self._settle(check, answer)
        elif check.key in self._answers:
            self._split(check)
        else:
            self._waiting.appendleft(check)
            self._effort_left += check.effort

    def _split(self, check: _Check) -> None:
        """Replace a check with a check of the position after each distinct move.

        If the expected answer favours the player to move, one move is enough, so only the first check starts now.
        """
        game = check.game
        distinct: dict[Hashable, tuple[str, Position]] = {}
        for move in check.position.legal_moves():
            child = check.position.play(move)
            distinct.setdefault(child.key, (move, child))
        children = dict(distinct.values())

        # The main engine guesses the moves' order and sizes, which can't change an answer.
        position = game.parse(check.position.text)
        after = {move: position.play(move) for move in children}
        rate = game.node_rate / game.audit_slowdown
        estimates = self._estimator(game).estimates if self.job.hints else _no_estimates
        guesses = list(guesses_after(position, after, check.target, estimates, 0.5, check.seconds * rate))

        needs_one = check.expected == (position.to_move == "first")
        all_nodes = sum(guess.nodes for guess in guesses)
        for move, _, nodes in guesses:
            effort = check.effort * (1 if needs_one else nodes / all_nodes)
            check.untried.append(
                _Check(game, children[move], check.target, check.expected, nodes / rate, effort, check)
            )
        check.open_moves = len(check.untried)
        opened = [check.untried.popleft() for _ in range(1 if needs_one else check.open_moves)]
        for option in reversed(opened):
            self._open(option)

    def _settle(self, check: _Check, answer: bool) -> None:
        check.answer = answer
        parent = check.parent
        if parent is None:
            if answer != check.expected:
                raise AuditFailed(_disagreement(check))
            self._bounds_left -= 1
        elif parent.answer is None:
            parent.open_moves -= 1
            if answer == (parent.position.to_move == "first") or not parent.open_moves:
                self._settle(parent, answer)
            elif parent.untried:
                self._open(parent.untried.popleft())


def _no_estimates(position: State, target: int) -> dict[str, Estimate]:
    return dict.fromkeys(position.legal_moves(), Estimate())


def _split_row(moves: str, target: int | None = None) -> Subtree:
    return probe_row(moves, "split", time.time(), socket.gethostname(), target)


def _checks_of(claim: Claim) -> list[_Check]:
    """Return a check for each of the claim's bounds."""
    game = claim.game
    probes = probes_of(claim.bounds)
    seconds = claim.seconds / len(probes)
    if not 0 < seconds < _SMALL_SECONDS / game.audit_slowdown:  # A forged time must not cause splitting without end.
        effort = game.parse(claim.moves).effort()
        seconds = min(seconds, effort * game.effort_error) or min(effort / len(probes), _SMALL_SECONDS)
    seconds *= game.audit_slowdown
    position = referee_of(game).parse(claim.moves)
    return [_Check(game, position, target, answer, seconds, seconds) for target, answer in probes]


def _disagreement(check: _Check) -> str:
    said = verdict(check.game, Bounds.of_answer(check.target, check.expected))
    found = verdict(check.game, Bounds.of_answer(check.target, not check.expected))
    engine = "the second engine" if check.game.is_certifiable else "a new search"
    rules = " ".join(check.game.settings().values())
    return f"a row says that {where(check.position.text)} {said}. That is FALSE: {engine} proves that {found} ({rules})"
