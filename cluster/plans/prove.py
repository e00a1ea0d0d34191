"""The plan of a proof: one position's margin, from the probes that the agenda finds likeliest to be needed."""

import socket
import time
from collections import deque
from collections.abc import Callable

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.base.wording import counted
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.state import State
from mijnlieff.proof.agenda import Agenda, Batch, Goal
from mijnlieff.proof.probe import Probed, Question
from mijnlieff.proof.tree import BoundsTree, Node
from mijnlieff.results.store.kinds import PROVE
from mijnlieff.results.store.proof import ProofTree
from mijnlieff.results.store.schema import Job, Rows, Subtree, probe_row

from ..engines import PROBING, estimator_of
from ..tasks import Done, Task
from .interface import Plan, Status
from .sizing import Sizing
from .split import refuse_too_deep

_SURE = 0.9  # a task waits in reserve only if it is this likely to be needed
_WORTHWHILE = 0.02  # and it gets even an idle core only if it is this likely, or the driver would do little else
_LONG_SECONDS = 3


class ProvePlan(Plan):
    time_left = "{} left if the likeliest moves work"

    def __init__(
        self, root: State, depth: int = 1, table_mb: float | None = None, sizing: Sizing | None = None
    ) -> None:
        """The first `depth` moves are split whatever their size. One is the least, so that a best move is known."""
        refuse_too_deep([root], depth)
        super().__init__(Job(PROVE, (root.rules,), root.text, None, table_mb), PROBING)
        self._root, self._depth, self._sizing = root, max(1, depth), sizing or Sizing(root.rules.node_rate)
        self._running: dict[Task, Batch] = {}
        self._task_of: dict[Goal, Task] = {}
        self._stopping: set[Task] = set()
        self._again: deque[Batch] = deque()

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        self._rows = list(stored.get(self._root.rules, ()))
        self._stored_nodes = sum(row.nodes for row in self._rows)
        self._tree = self._fold()
        if not self.is_done:
            warm_up()
            nodes = self._root.effort() * self._sizing.rate
            estimates = estimator_of(self._root.rules).estimates
            self._agenda = Agenda(self._tree, estimates, self._note_split, nodes, self._depth)

    def preview(self, stored: Rows) -> Status:
        rows = stored.get(self._root.rules, [])
        effort = self._root.effort() if ProofTree(self._root, rows).margin(self._root) is None else 0
        return Status(len(rows), 0, 0, effort, 0, sum(row.nodes for row in rows))

    @property
    def status(self) -> Status:
        sizing, nodes = self._sizing, self._stored_nodes + int(self._sizing.nodes)
        left = 0 if self.is_done else self._agenda.nodes_left / sizing.rate
        return Status(len(self._rows), 0, sizing.seconds, sizing.seconds + left, 0, nodes)

    @property
    def is_done(self) -> bool:
        return self.bounds().margin is not None

    def tally(self) -> str:
        settled, moves = self._tree.moves_settled
        return f"{settled} of {counted(moves, 'first move')} settled"

    def bounds(self) -> Bounds:
        return self._tree.root.bounds

    def next_task(self, cores: int) -> Task | None:
        spare = len(self._running) - len(self._stopping) - cores
        if spare > cores // 8:
            return None
        size = self._sizing.size(self._agenda.nodes_left, cores)
        batch = self._again.popleft() if self._again else self._agenda.take(size, _SURE if spare >= 0 else _WORTHWHILE)
        if batch is None:
            return None
        question = Question(batch.goals[0].target, self._sizing.budget(size), batch.enough)
        lines, is_long = [goal.node.position.text for goal in batch.goals], size > _LONG_SECONDS * self._sizing.rate
        task = Task(self.engine, self._root.rules, self.job.table_mb, lines, is_long, question)
        self._running[task] = batch
        self._task_of.update(dict.fromkeys(batch.goals, task))
        return task

    def record(self, task: Task, done: Done) -> None:
        goals = self._end(task).goals
        self._agenda.release(goals)
        probed: Probed
        for goal, (probed, started, seconds) in zip(goals, done.subtrees, strict=False):
            self._sizing.note(probed.nodes, seconds)
            cost = {"nodes": probed.nodes, "games": probed.games, "seconds": seconds}
            row = probe_row(
                goal.node.position.text, probed.outcome, started, done.host, goal.target, probed.answer
            )._replace(**cost)
            self._learn(goal.node, row)
            if probed.outcome == "outgrown":
                self._agenda.split(goal.node)
            for moves, answer in probed.saved:
                node = self._below(goal.node, moves)
                if node.answer(goal.target) != answer:
                    self._learn(
                        node, probe_row(node.position.text, "saved", started + seconds, done.host, goal.target, answer)
                    )

    def needless(self) -> list[Task]:
        touched = dict.fromkeys(filter(None, map(self._task_of.get, self._agenda.take_dropped())))
        tasks = [task for task in touched if not any(map(self._agenda.is_open, self._running[task].goals))]
        self._stopping.update(tasks)
        return tasks

    def retry(self, task: Task, error: MijnlieffError) -> None:
        batch = self._end(task)
        goals = [goal for goal in batch.goals if self._agenda.is_open(goal)]
        if goals and len(batch.goals) == 1:
            raise MijnlieffError(f"subtree {task.lines[0]!r} keeps failing: {error}")
        self._again.extend(batch._replace(goals=[goal]) for goal in goals)  # one by one, to find which ends its worker

    def rows(self) -> Rows:
        in_order = sorted(self._rows, key=lambda row: row.started)
        return {self._root.rules: ProofTree(self._root, in_order, self._tree).with_needed()}

    def _fold(self) -> BoundsTree:
        return ProofTree(self._root, self._rows).folded

    def _end(self, task: Task) -> Batch:
        self._stopping.discard(task)
        for goal in self._running[task].goals:
            del self._task_of[goal]
        return self._running.pop(task)

    def _below(self, node: Node, moves: tuple[str, ...]) -> Node:
        """Splits the nodes on the way. Theirs may be mirror images of the positions that these moves pass through."""
        position = node.position
        for move in moves:
            self._agenda.split(node)
            position = position.play(move)
            node = self._tree.node(position)
        return node

    def _learn(self, node: Node, row: Subtree) -> None:
        self._add(row)  # first, so that a contradiction is stored for someone to look into
        self._agenda.learn(node, row.bounds)

    def _note_split(self, node: Node) -> None:
        self._add(probe_row(node.position.text, "split", time.time(), socket.gethostname()))

    def _add(self, row: Subtree) -> None:
        self._rows.append(row)
        self._keep(self._root.rules, [row])
