"""The interface between a job and whatever runs its tasks."""

import time
from abc import ABC, abstractmethod
from typing import NamedTuple

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.jobs.task import Done, Task


class Capacity(NamedTuple):
    """What an executor can run at this moment. A cluster's nodes come and go."""

    cores: int  # This many tasks can run at once.
    window: int  # If this many tasks are kept submitted, no core waits for a round trip.
    most_mb: float | None = None  # This is the most memory that any node offers a task, if that is known.
    has_free_core: bool = True
    hoped_for: int = 0  # A cluster is expected to scale up to this many cores. It is 0 if none will.
    shared_mb: int | None = None  # All tasks share this memory, if the executor reserves none for each.

    @property
    def expected_cores(self) -> int:
        return self.hoped_for or self.cores


class Finished(NamedTuple):
    task: Task
    done: Done


class Failed(NamedTuple):
    """A task that failed, after any retries. Unless the error is `SubtreeFailed`, the task crashed its worker."""

    task: Task
    error: MijnlieffError


class Executor(ABC):
    """Runs tasks. Use it from one thread. Ctrl-C ends its waits, which raise `MijnlieffError` if it breaks down."""

    is_local = True  # Local workers share this machine's compiled code.
    start_seconds = 0.0  # This is how long it took to start or to join a cluster.

    def start(self) -> None:  # noqa: B027
        """Begin to start up, without waiting. A second call does nothing."""

    @abstractmethod
    def capacity(self) -> Capacity:
        """Start if necessary, wait until the executor is ready, and return its capacity."""

    def ask_for(self, cores: int) -> int:
        """Tell any autoscaler that the job could use `cores`, until the next call or `close`.

        Return how many cores the cluster is asked to grow to, or 0 if it isn't asked to grow.
        """
        return 0

    def clock(self) -> float:
        """Return the time in seconds, on the clock that the tasks run by. A simulation has its own."""
        return time.monotonic()

    @abstractmethod
    def submit(self, task: Task) -> None: ...

    @abstractmethod
    def stop(self, task: Task) -> None:
        """Stop a task that waits or runs. `next_result` still returns it, with whatever it had done."""

    @abstractmethod
    def next_result(self, timeout: float) -> Finished | Failed | None:
        """Return the next result of any task, or None if none arrives within `timeout` seconds."""

    @abstractmethod
    def nodes_in_flight(self) -> int:
        """Return how many search nodes the running long tasks have reported."""

    @abstractmethod
    def close(self) -> None:
        """Stop every task, and end every thread or process that the executor started."""
