"""Two jobs that want the same folder."""

import threading
from concurrent.futures import ThreadPoolExecutor

from games import SMALL
from pyarrow.fs import LocalFileSystem, SubTreeFileSystem

from mijnlieff import InputError
from mijnlieff.cluster.places import open_folder
from mijnlieff.jobs import Solve
from mijnlieff.results.store.locations import Url
from mijnlieff.results.store.reader import read_run

JOB = Solve((SMALL,), "", 2)
OTHER_JOB = Solve((SMALL,), "", 1)


def url_of(path):
    """Return a URL for a path on this machine, which goes through Arrow as a store's does."""
    return Url(f"sub://{path.name}", system=SubTreeFileSystem(str(path.parent), LocalFileSystem()), key=path.name)


def assert_one_of_two_wins(place):
    """Begin two jobs at the same moment, when both have found the folder empty."""
    together = threading.Barrier(2, timeout=60)

    def begin(job):
        with open_folder(place, "solve") as folder:
            together.wait()
            folder.begin(job, 1)
        return job

    with ThreadPoolExecutor(2) as threads:
        winner, loser = sorted(
            (threads.submit(begin, job) for job in (JOB, OTHER_JOB)), key=lambda each: bool(each.exception())
        )
    assert isinstance(loser.exception(), InputError)
    assert read_run(place).job == winner.result()
    assert not list(place.glob(".claim*"))
