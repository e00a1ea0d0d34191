"""What the job loop asks of a plan. A plan knows nothing of where its tasks run, or of files."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from math import ceil
from typing import NamedTuple

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.base.wording import counted
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.results.store.folder import NewRows
from mijnlieff.results.store.pages import Pages
from mijnlieff.results.store.run import Run
from mijnlieff.results.store.schema import Job, Rows, Subtree

from ..engines import Engine
from ..tasks import Done, Task

_SECONDS_A_CORE, _MOST_CORES = 20, 1024


class Status(NamedTuple):
    """How far a plan has got. Effort is in guessed seconds, and leaves out the rows that were found stored."""

    rows: int
    expected: int  # 0 if it can't be known
    effort_done: float
    effort: float
    longest: float  # the effort of the largest single search
    nodes: int = 0  # of all its rows


class Plan(ABC):
    time_left = "about {} left"
    has_own_code = False  # whether it runs the caller's code, and so resumes only with `resume=True`
    searching_share = 1.0  # of its effort, which is what counts nodes

    def __init__(self, job: Job, engine: Engine) -> None:
        self.job, self.engine = job, engine
        self.inherited: Rows = {}  # from another run, for a new folder to begin with
        self._unstored: Rows = {}

    def settle(self, stored: Run | None, cores: Callable[[], int]) -> None:  # noqa: B027
        """Fills in what the job leaves open, from the run in its folder, or else to suit the cores."""

    @abstractmethod
    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        """Takes the rows that are known already. A plan that thinks for long calls `warm_up` first."""

    @property
    @abstractmethod
    def status(self) -> Status: ...

    def preview(self, stored: Rows) -> Status:
        """In place of `begin`, for a job that will not be run."""
        self.begin(stored, lambda: None)
        return self.status

    @property
    def useful_cores(self) -> int:
        """How many the work that is left could keep busy for long enough to be worth starting."""
        status = self.status
        cores = min(ceil((status.effort - status.effort_done) / _SECONDS_A_CORE), _MOST_CORES)
        return max(1, min(cores, status.expected - status.rows) if status.expected else cores)

    @property
    @abstractmethod
    def is_done(self) -> bool: ...

    def tally(self) -> str:
        """How far it has got, for people."""
        return f"{self.status.rows:,} of {counted(self.status.expected, self.job.kind.row_name)}"

    def bounds(self) -> Bounds | None:
        """What is proved of the job's margin so far, if it has one and that is cheap to say."""
        return None

    @abstractmethod
    def next_task(self, cores: int) -> Task | None:
        """None while there is nothing to do but wait for results."""

    @abstractmethod
    def record(self, task: Task, done: Done) -> None:
        """Takes a task's results."""

    def needless(self) -> list[Task]:
        """The tasks in flight that have ceased to matter since it was last asked."""
        return []

    def take_new_rows(self) -> NewRows:
        """Those that it has made since it was last asked."""
        rows, self._unstored = self._unstored, {}
        return rows

    def _keep(self, game: Game, rows: list[Subtree]) -> None:
        self._unstored.setdefault(game, []).extend(rows)

    @abstractmethod
    def retry(self, task: Task, error: MijnlieffError) -> None:
        """Takes back a task that keeps ending its worker, or raises."""

    @abstractmethod
    def rows(self) -> Rows | Pages:
        """The finished run's, in order."""
