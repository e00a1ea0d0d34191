"""The compiled-code cache."""

import os
import subprocess
import sys

from mijnlieff.jit.cache import CACHE_VARIABLE, source_digest


def test_only_one_process_compiles_at_first(tmp_path):
    program = """
import time
from mijnlieff.jit.cache import compiling_once, is_compiled
with compiling_once("test"):
    print("loads" if is_compiled("test") else "compiles")
    time.sleep(0.5)
"""
    environment = {**os.environ, CACHE_VARIABLE: str(tmp_path)}
    workers = [
        subprocess.Popen([sys.executable, "-c", program], env=environment, stdout=subprocess.PIPE, text=True)
        for _ in range(3)
    ]
    assert sorted(worker.communicate()[0].strip() for worker in workers) == ["compiles", "loads", "loads"]


def test_compiled_code_goes_stale_with_any_source_of_the_solver(tmp_path):
    digests = []
    for name in ("top.py", "games/one/search/deep.py", "games/one/results/deep.py", "results/store/other.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        for text in ("1", "2"):
            (tmp_path / name).write_text(text)
            digests.append(source_digest(tmp_path))
    assert len(set(digests[:6])) == 6 and len(set(digests[5:])) == 1
