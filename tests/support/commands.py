"""Runs the command as a user would, in a process of its own."""

import json
import subprocess
import sys

from mijnlieff.core.errors import InputError
from mijnlieff.results.store.reader import read_run

COMMAND = [sys.executable, "-m", "mijnlieff.cli"]
THREADS = ["--executor", "threads"]


def mijnlieff(*args, status=0, prefix=(), **options):
    done = subprocess.run([*prefix, *COMMAND, *map(str, args)], capture_output=True, text=True, timeout=400, **options)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def answer(*args, **options):
    return json.loads(mijnlieff(*args, "--json", **options).stdout)


def begin(*args, **options):
    return subprocess.Popen(
        [*COMMAND, *map(str, args)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def parts(folder):
    """How many tasks' results a folder has so far. Cheap to poll, so that the workers get the processor."""
    return len(list(folder.glob("parts/*.parquet")))


def stored(folder):
    """The rows in a folder so far."""
    try:
        return read_run(folder).subtrees
    except InputError:
        return []
