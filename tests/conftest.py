import os
import signal
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest
from commands import answer
from runs import make_run, repeated_probes, without_timing

from mijnlieff import Rules
from mijnlieff.jit.cache import CACHE_VARIABLE, cache_folder
from mijnlieff.results.store.kinds import SOLVE
from mijnlieff.results.store.reader import read_run
from mijnlieff.results.store.schema import Job

signal.signal(signal.SIGINT, signal.default_int_handler)  # in a background job, children would inherit "ignore"
os.environ.pop("RAY_ADDRESS", None)  # the tests must never join a user's cluster
os.environ[CACHE_VARIABLE] = str(cache_folder().parent)  # nodes with a private home share our compiled code


@pytest.fixture(scope="session")
def standard_solve(tmp_path_factory):
    """The full solve, run once on Ray: its JSON and its run."""
    facts = answer("solve", "--out", tmp_path_factory.mktemp("solve"))
    return facts, read_run(facts["out"])


@pytest.fixture(scope="module")
def browser():
    from chromium import chromium

    with chromium() as browser:
        yield browser


class FaultJob(NamedTuple):
    """One that lasts just long enough to be disturbed."""

    args: list[str]
    is_right: Callable[[Path], bool]  # given its finished folder


@pytest.fixture(scope="session")
def fault_solve(tmp_path_factory):
    rules = Rules("xxxxx/xxxxx/xxxxx")
    rows = without_timing(make_run(tmp_path_factory.mktemp("undisturbed"), Job(SOLVE, (rules,), "", 2)))
    return FaultJob(["solve", "--layout", rules.layout], lambda path: without_timing(read_run(path)) == rows)


@pytest.fixture(scope="session")
def fault_proof():
    rules = Rules(hand="pusher=3,straight=3,diagonal=3,puller=3")
    margin = rules.start().margin()

    def is_right(path):
        run = read_run(path)
        return run.is_finished and run.margin == margin and not repeated_probes(run)

    return FaultJob(["prove", "--hand", rules.hand, "--depth", "4"], is_right)


@pytest.fixture(params=["solve", "proof"])
def fault_job(request):
    return request.getfixturevalue(f"fault_{request.param}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests that start Ray take turns in one process, while the other runs the rest."""
    for item in items:
        if item.get_closest_marker("ray") or "standard_solve" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
            item.add_marker(pytest.mark.xdist_group("ray"))
        elif "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
