import gc
import os
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest
from commands import answer
from nodes import QUICK_TO_MISS, Cluster, free_port, hidden, named
from runs import make_run, repeated_probes, without_timing

from mijnlieff import Rules
from mijnlieff.cluster.executors.on_ray.requirements import DRIVER_ONLY
from mijnlieff.jit.cache import CACHE_VARIABLE, cache_folder, compiling_once, is_compiled
from mijnlieff.jobs import Solve
from mijnlieff.results.store.reader import read_run

# In a background job or under nohup, children would inherit "ignore".
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)
os.environ.pop("RAY_ADDRESS", None)  # The tests must never join a user's cluster.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Otherwise each process that a test starts compiles our source again.
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Otherwise NumPy starts threads in each of those, which spin as they wait.
os.environ[CACHE_VARIABLE] = str(cache_folder().parent)  # Nodes with a private home share our compiled code.

SESSION_RAYS = ("cluster", "lone_head", "standard_solve")  # Each of these fixtures starts Ray, on one worker only.
# These two programs compile the kernels side by side, and take about as long as each other.
COMPILING = (
    "Rules('5x5').searcher()",
    "Rules().searcher(); Rules().published_search().walker(); MnkRules(8, 8, 5).searcher()",
)


@pytest.fixture(scope="session")
def standard_solve(tmp_path_factory):
    """The full solve, run once on Ray: its JSON and its run."""
    facts = answer("solve", "--out", tmp_path_factory.mktemp("solve"))
    return facts, read_run(facts["out"])


@pytest.fixture(scope="module")
def coarse_counts():
    """Split this module's counts into fewer subtrees. A small game's usual thousands take seconds to list."""
    with mock.patch("mijnlieff.jobs.count.ENOUGH_SUBTREES", 200):
        yield


@pytest.fixture(scope="module")
def browser():
    from chromium import chromium

    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def cluster():
    """A cluster for every test that leaves its nodes alone.

    Its head has no CPU. Its `worker`, the host "one", has two, and lacks the packages that only a driver needs.
    """
    with Cluster() as cluster:
        cluster.dashboard = free_port()
        cluster.add_node(0, dashboard=cluster.dashboard, with_project=True)
        absent = hidden(*(package.replace("-", "_") for package in DRIVER_ONLY))
        cluster.worker = cluster.add_node(2, modules=named("one") | absent)
        yield cluster


@pytest.fixture
def on_cluster(cluster):
    """Send this test's jobs to the shared cluster, in this process and in its children, unless they name an address."""
    with mock.patch.dict(os.environ, cluster.environment, RAY_ADDRESS=cluster.address):
        yield cluster


@pytest.fixture(scope="session")
def lone_head():
    with Cluster(settings=QUICK_TO_MISS) as cluster:
        cluster.add_node(0)
        yield cluster


@pytest.fixture
def bare_cluster(lone_head):
    """A shared head with no worker, for tests that add and kill their own."""
    lone_head.wait_for_dead_nodes_to_be_missed()
    yield lone_head
    for node in lone_head.nodes[1:]:
        lone_head.kill(node)


class FaultJob(NamedTuple):
    """One that lasts just long enough to be disturbed."""

    args: list[str]
    is_right: Callable[[Path], bool]  # It is given the job's finished folder.


@pytest.fixture(scope="session")
def fault_solve(tmp_path_factory):
    rules = Rules("xxxxx/xxxxx/xxxxx")
    rows = without_timing(make_run(tmp_path_factory.mktemp("undisturbed"), Solve((rules,), "", 2)))
    return FaultJob(["solve", "--layout", rules.layout], lambda path: without_timing(read_run(path)) == rows)


@pytest.fixture(scope="session")
def fault_proof():
    rules = Rules(hand="pusher=3,straight=3,diagonal=3,puller=3")
    margin = rules.start().margin()

    def is_right(path):
        run = read_run(path)
        return run.is_finished and run.margin == margin and not repeated_probes(run)

    return FaultJob(["prove", "--hand", rules.hand, "--depth", "4"], is_right)


@pytest.fixture
def fault_job(request):
    """The job that the test's indirect parameter names."""
    return request.getfixturevalue(f"fault_{request.param}")


def pytest_addoption(parser):
    parser.addoption("--real-schedulers", action="store_true", help="also test on a real Slurm and Ray's autoscaler")
    parser.addoption("--lean", action="store_true", help="also build and test the checker in formal/, with `lake`")


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_scheduler") and not item.config.getoption("--real-schedulers"):
        pytest.skip("needs --real-schedulers")
    if item.get_closest_marker("needs_lean") and not item.config.getoption("--lean"):
        pytest.skip("needs --lean")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(config):
    """Fill an empty cache before a run of the whole suite. Otherwise every worker would compile every kernel."""
    if config.args_source == pytest.Config.ArgsSource.TESTPATHS and not is_compiled("tests"):
        with compiling_once("tests"):
            programs = [f"from mijnlieff import *; {each}" for each in COMPILING]
            for compiler in [subprocess.Popen([sys.executable, "-c", each]) for each in programs]:
                assert compiler.wait() == 0


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if shared := next((name for name in SESSION_RAYS if name in item.fixturenames), None):
            item.add_marker(pytest.mark.xdist_group(shared))
        if shared or "browser" in item.fixturenames or item.get_closest_marker("ray"):
            item.add_marker(pytest.mark.slow)
    if is_xdist_worker(config):
        arrange_for_workers(items)


def arrange_for_workers(items):
    """Keep a file's tests on one worker, to build its fixtures once. Start long groups first, so that all end together.

    A test with a private Ray shares nothing, and so may go to any worker.
    """
    slow_tests = Counter(item.path for item in items if item.get_closest_marker("slow"))

    def rank(item):
        starts_ray = item.get_closest_marker("ray")
        return not item.get_closest_marker("xdist_group"), not starts_ray, -slow_tests[item.path]

    items.sort(key=rank)
    for item in items:
        if not (item.get_closest_marker("xdist_group") or item.get_closest_marker("ray")):
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}/{item.path.stem}"))


def pytest_collection_finish():
    gc.freeze()  # Otherwise each full garbage collection walks through all of numba, JAX and the tests.
    gc.set_threshold(50_000)  # Plain minimax and the compilers make millions of objects, and few cycles.


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(item, nextitem):
    """End a shared cluster after its group's last test, since even an idle one uses the processor."""
    if is_xdist_worker(item.config) and nextitem:
        for name in {"cluster", "lone_head"}.intersection(item.funcargs).difference(nextitem.fixturenames):
            item.funcargs[name].close()


def is_xdist_worker(config):
    return hasattr(config, "workerinput")
