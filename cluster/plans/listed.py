"""What the plans share that can list all their subtrees at the start."""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime

from mijnlieff.core.errors import MijnlieffError
from mijnlieff.core.stopping import interruptibly
from mijnlieff.results.store.schema import Rows, Subtree, named

from ..tasks import Done, Finding, Task
from .batches import Batch, make_batches
from .interface import Plan, Standing
from .split import Piece

_LONG_SECONDS = 0.5  # by the guess, which can be several times too low


class ListedPlan(Plan):
    @abstractmethod
    def pieces(self) -> list[Piece]:
        """Every subtree of the finished run, with each game's together."""

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        self._pieces = interruptibly(self.pieces)
        self._found = {game: {row.moves: row for row in stored.get(game, ())} for game in self.job.games}
        self._missing = [piece for piece in self._pieces if piece.moves not in self._found[piece.game]]
        self._waiting: deque[Batch] | None = None  # dealt once the cores are known
        self._running: dict[Task, Batch] = {}
        efforts, rows = [piece.effort for piece in self._missing], len(self._pieces) - len(self._missing)
        nodes = sum(row.nodes for found in self._found.values() for row in found.values())
        self._standing = Standing(rows, len(self._pieces), 0, sum(efforts), max(efforts, default=0), nodes)

    @property
    def standing(self) -> Standing:
        return self._standing

    @property
    def is_done(self) -> bool:
        return self._standing.rows == self._standing.expected

    def next_task(self, cores: int) -> Task | None:
        if self._waiting is None:
            self._waiting = deque(make_batches(self._missing, cores))
        if not self._waiting:
            return None
        batch = self._waiting.popleft()
        lines, is_long = [piece.moves for piece in batch], batch[0].effort > _LONG_SECONDS
        task = Task(self.work, batch[0].game, self.job.table_mb, lines, is_long)
        self._running[task] = batch
        return task

    def record(self, task: Task, done: Done) -> None:
        batch = self._running.pop(task)
        rows = [_row(piece, *result, done.host) for piece, result in zip(batch, done.subtrees, strict=True)]
        self._found[task.game].update((row.moves, row) for row in rows)
        so_far, effort = self._standing, sum(piece.effort for piece in batch)
        self._standing = so_far._replace(
            rows=so_far.rows + len(rows),
            effort_done=so_far.effort_done + effort,
            nodes=so_far.nodes + sum(row.nodes for row in rows),
        )
        self._keep(task.game, rows)

    def retry(self, task: Task, error: MijnlieffError) -> None:
        batch = self._running.pop(task)
        if len(batch) == 1:
            raise MijnlieffError(f"subtree {batch[0].moves!r} keeps failing: {error}")
        assert self._waiting is not None
        self._waiting.extendleft([piece] for piece in batch)  # one by one, to find which ends its worker

    def rows(self) -> Rows:
        in_order: Rows = {game: [] for game in self.job.games}
        for piece in self._pieces:
            in_order[piece.game].append(self._found[piece.game][piece.moves])
        return in_order


def _row(piece: Piece, finding: Finding, started: float, seconds: float, host: str) -> Subtree:
    margin, winner, nodes, games = finding
    if piece.winner not in (None, winner):
        verdicts = f"the walk ({winner}) and the solver ({piece.winner})"
        raise MijnlieffError(f"{verdicts} DISAGREE on who wins after {piece.moves!r}: this is a bug")
    when = datetime.fromtimestamp(started, UTC)
    return Subtree(*named(piece.moves), margin, winner, piece.copies, nodes, games, when, seconds, host)
