"""What the executor and the submitter say to each other. A `MijnlieffError` means that Ray has broken down."""

from typing import NamedTuple

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.jobs.task import Done, Task


class Request(NamedTuple):
    task_id: int
    task: Task | None  # None to stop it


class Demand(NamedTuple):
    cores: int  # that the job could use


class Reply(NamedTuple):
    task_id: int
    outcome: Done | MijnlieffError


class Nodes(NamedTuple):
    """Sent once Ray is ready, and then each second. Only nodes that answer and have a core count."""

    cores: int
    most_mb: float | None
    has_free_core: bool
    sent: float  # by the clock


class Searched(NamedTuple):
    """Sent each second, of the long tasks."""

    nodes: dict[int, int]  # by task_id


Event = Reply | Searched | Nodes | MijnlieffError
