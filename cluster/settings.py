"""The settings that every job takes. One object carries them from the command line or the caller to the executor."""

import os
from dataclasses import KW_ONLY, dataclass, replace

from mijnlieff.base.errors import InputError, expect, whole_number
from mijnlieff.core.own import check_own
from mijnlieff.jobs.job import Job
from mijnlieff.results.store.locations import Location, Url, Where, locate

from .executors import EXECUTORS, make_executor
from .executors.interface import Executor


@dataclass(frozen=True)
class Settings:
    """Where and how a job runs. docs/commands.md describes each setting."""

    out: Where | None = None
    address: str | None = None
    workers: int | None = None
    executor: str = "ray"
    _: KW_ONLY
    table_mb: int | None = None
    progress: bool = True
    resume: bool = False

    def __post_init__(self) -> None:
        expect("out", self.out, str | os.PathLike | Url | None, "the path of a folder")
        if self.out == "":
            raise InputError("out: it is empty; name a folder, or leave it out for a new one")
        expect("address", self.address, str | None, "HOST:PORT as text")
        expect("executor", self.executor, str, " or ".join(map(repr, EXECUTORS)))
        expect("resume", self.resume, bool, "True or False")
        for name in ("workers", "table_mb"):
            if (number := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole_number(name, number, 1))  # This makes numpy's integers plain.

    def applied_to(self, job: Job) -> Job:
        """Return the job with those of these settings that bear on its rows. Refuse a game that can't be stored."""
        for game in job.boards:
            if game.is_own:
                check_own(game)
        return replace(job, table_mb=self.table_mb or job.table_mb, resume=self.resume)

    def location(self) -> Location | None:
        return None if self.out is None else locate(self.out)

    def make_executor(self) -> Executor:
        return make_executor(self.executor.strip().lower(), self.address and self.address.strip().lower(), self.workers)
