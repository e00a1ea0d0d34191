"""A job over a list of positions, each searched by the same engine."""

from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.base.stopping import StopToken
from mijnlieff.results.store.schema import Job, Rows, Subtree, named

from ..engines import Engine, Result
from ..tasks import Done, Task
from .batches import Batch, make_batches
from .interface import Plan, Status
from .split import Leaf

_LONG_SECONDS = 0.5  # by the guess, which can be several times too low


class ListedPlan(Plan):
    def __init__(self, job: Job, engine: Engine, list_leaves: Callable[[], list[Leaf]]) -> None:
        """`list_leaves` gives every position of the finished run, with each game's together."""
        super().__init__(job, engine)
        self.list_leaves = list_leaves

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        self._leaves = StopToken().run(self.list_leaves)
        by_moves = {game: {row.moves: row for row in stored.get(game, ())} for game in self.job.games}
        self._found = {leaf: row for leaf in self._leaves if (row := by_moves[leaf.game].get(leaf.moves))}
        self._missing = [leaf for leaf in self._leaves if leaf not in self._found]
        self._waiting: deque[Batch] = deque()
        self._running: dict[Task, Batch] = {}
        efforts, nodes = [leaf.effort for leaf in self._missing], sum(row.nodes for row in self._found.values())
        self._status = Status(len(self._found), len(self._leaves), 0, sum(efforts), max(efforts, default=0), nodes)

    @property
    def status(self) -> Status:
        return self._status

    @property
    def is_done(self) -> bool:
        return self._status.rows == self._status.expected

    def next_task(self, cores: int) -> Task | None:
        if self._missing:  # dealt only now that the cores are known
            self._waiting, self._missing = deque(make_batches(self._missing, cores)), []
        if not self._waiting:
            return None
        batch = self._waiting.popleft()
        lines = [leaf.moves for leaf in batch]
        task = Task(self.engine, batch[0].game, self.job.table_mb, lines, batch[0].effort > _LONG_SECONDS)
        self._running[task] = batch
        return task

    def record(self, task: Task, done: Done) -> None:
        batch, count = self._running.pop(task), len(done.subtrees)
        if batch[count:]:  # someone else stopped it
            self._waiting.appendleft(batch[count:])
            batch = batch[:count]
        rows = [self.row_of(leaf, *result, done.host) for leaf, result in zip(batch, done.subtrees, strict=True)]
        self._found.update(zip(batch, rows, strict=True))
        so_far, effort = self._status, sum(leaf.effort for leaf in batch)
        self._status = so_far._replace(
            rows=so_far.rows + len(rows),
            effort_done=so_far.effort_done + effort,
            nodes=so_far.nodes + sum(row.nodes for row in rows),
        )
        self._keep(task.game, rows)

    def retry(self, task: Task, error: MijnlieffError) -> None:
        batch = self._running.pop(task)
        if len(batch) == 1:
            raise MijnlieffError(f"subtree {batch[0].moves!r} keeps failing: {error}")
        self._waiting.extendleft([leaf] for leaf in batch)  # one by one, to find which ends its worker

    def rows(self) -> Rows:
        in_order: Rows = {game: [] for game in self.job.games}
        for leaf in self._leaves:
            in_order[leaf.game].append(self._found[leaf])
        return in_order

    def row_of(self, leaf: Leaf, result: Result, started: float, seconds: float, host: str) -> Subtree:
        bounds, nodes, games = result
        margin, when = None if self.job.kind.counts_games else bounds.margin, datetime.fromtimestamp(started, UTC)
        return Subtree(*named(leaf.moves), margin, bounds.winner, leaf.copies, nodes, games, when, seconds, host)
