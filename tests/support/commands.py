"""Runs the command: in this process, unless it is given a prefix or an environment."""

import contextlib
import io
import json
import subprocess
import sys
from datetime import UTC, datetime
from unittest import mock

from nodes import kill_tree, wait_until

from mijnlieff.base.errors import InputError
from mijnlieff.cli.main import main
from mijnlieff.results.store.reader import read_run

COMMAND = [sys.executable, "-m", "mijnlieff.cli"]
THREADS = ["--executor", "threads"]


def _called(args, cwd=".", input=""):
    out, err = io.StringIO(), io.StringIO()
    stdin = io.TextIOWrapper(io.BufferedReader(io.BytesIO(input.encode())))
    with contextlib.chdir(cwd), mock.patch.multiple(sys, stdin=stdin, stdout=out, stderr=err):
        return subprocess.CompletedProcess(args, main(args), out.getvalue(), err.getvalue())


def mijnlieff(*args, status=0, prefix=(), **options):
    args = list(map(str, args))
    if prefix or "env" in options:
        done = subprocess.run([*prefix, *COMMAND, *args], capture_output=True, text=True, timeout=400, **options)
    else:
        done = _called(args, **options)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def answer(*args, **options):
    return json.loads(mijnlieff(*args, "--json", **options).stdout)


def begin(*args, **options):
    return subprocess.Popen(
        [*COMMAND, *map(str, args)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


@contextlib.contextmanager
def running(cluster, *args):
    command = begin(*args, "--address", cluster.address, env=cluster.environment)
    try:
        yield command
    finally:
        if command.poll() is None:
            kill_tree(command.pid)


def parts(folder):
    """How many writes a folder has had. Cheap to poll, but no measure of progress: a slow disk gets fewer."""
    return len(list(folder.glob("parts/*.parquet")))


def wait_for_new_rows(folder, count=1):
    """Until so many searches that begin from now on are stored."""
    now = datetime.now(UTC)
    wait_until(lambda: sum(row.is_search and row.started > now for row in stored(folder)) >= count, "new results", 200)


def stored(folder):
    """The rows in a folder so far."""
    try:
        return read_run(folder).subtrees
    except InputError:
        return []
