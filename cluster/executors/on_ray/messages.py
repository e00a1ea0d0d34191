"""The messages between the executor, which sends requests, and the submitter, which sends events.

Tasks and their results travel pickled. So the submitter spends no time on their contents, and never imports the solver.
"""

from typing import NamedTuple

from mijnlieff.base.errors import MijnlieffError


class Submit(NamedTuple):
    task_id: int
    task: bytes
    memory_mb: int
    is_long: bool


class Stop(NamedTuple):
    task_id: int


class Demand(NamedTuple):
    cores: int  # The job could use this many.


class Reply(NamedTuple):
    task_id: int
    outcome: bytes | MijnlieffError | None  # None means that the task was stopped, and has no result.


class Status(NamedTuple):
    """The state of the cluster, sent once Ray is ready and then each second. Only nodes that answer are counted."""

    cores: int
    most_mb: float | None  # This is the most memory that any node with a core offers.
    has_free_core: bool
    searched: dict[int, int]  # These are the search nodes that each long task has reported, by its id.
    sent: float  # This is a reading of `time.time`.


Request = Submit | Stop | Demand
Event = Reply | Status | MijnlieffError  # An error means that Ray has broken down.
