"""What a job asks of whatever runs its tasks."""

import os
import time
from abc import ABC, abstractmethod
from typing import NamedTuple

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.jobs.task import Done, Task


class Capacity(NamedTuple):
    """As things stand: a cluster's nodes come and go."""

    cores: int  # the tasks that can run at once
    window: int  # the tasks to keep in flight, which hides the round trips
    most_mb: float | None = None  # that the roomiest node offers a task, if known
    has_free_core: bool = True
    hoped_for: int = 0  # cores, on a cluster that may scale up
    shared_mb: int | None = None  # that all the tasks share, where nothing holds one back until there is room

    @property
    def expected_cores(self) -> int:
        return self.hoped_for or self.cores


class Finished(NamedTuple):
    task: Task
    done: Done


class Failed(NamedTuple):
    """After any retries. Unless the error is `SubtreeFailed`, the task ended its worker."""

    task: Task
    error: MijnlieffError


class Executor(ABC):
    """Used from one thread. Its waits let Ctrl-C through, and raise `MijnlieffError` if it breaks down."""

    is_local = True  # whether its workers share this machine's compiled code
    start_seconds = 0.0

    def start(self) -> None:  # noqa: B027
        """Begins to get ready, without waiting. Calling it again does nothing."""

    @abstractmethod
    def capacity(self) -> Capacity:
        """Starts if need be, and waits until it is ready."""

    def ask_for(self, cores: int) -> None:  # noqa: B027
        """Says how many the job could use, in case there can be more. Closing withdraws that."""

    def clock(self) -> float:
        """In seconds, as time passes for its tasks."""
        return time.monotonic()

    @abstractmethod
    def submit(self, task: Task) -> None: ...

    @abstractmethod
    def stop(self, task: Task) -> None:
        """Ends a task, whether it waits or runs. Its result still follows, with whatever it had done."""

    @abstractmethod
    def next_result(self, timeout: float) -> Finished | Failed | None:
        """Of any task, in the order of arrival."""

    @abstractmethod
    def nodes_in_flight(self) -> int:
        """That the long tasks now running have searched, as last heard."""

    @abstractmethod
    def close(self) -> None:
        """Stops every task, and ends whatever it started."""


def usable_cores() -> int:
    """The cores that this process may use, minding its affinity."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
