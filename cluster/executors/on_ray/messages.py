"""What the executor and the farm say to each other. The farm also sends a `MijnlieffError` if it breaks down."""

from typing import NamedTuple

from mijnlieff.cluster.tasks import Done, Task
from mijnlieff.core.errors import MijnlieffError


class Order(NamedTuple):
    ticket: int
    task: Task | None  # None to stop it


class Answer(NamedTuple):
    ticket: int
    outcome: Done | MijnlieffError


class Nodes(NamedTuple):
    """Sent once Ray is ready, and then each second. Only nodes with a core count."""

    cores: int
    most_mb: float | None
    has_free_core: bool
    sent: float  # by the clock


class Searched(NamedTuple):
    """Sent each second while long tasks run."""

    nodes: dict[int, int]  # by ticket


Event = Answer | Searched | Nodes | MijnlieffError
