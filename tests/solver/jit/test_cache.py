"""The compiled-code cache."""

import os
import random
import re
import subprocess
import sys
import tempfile
from itertools import product

import numba
import platformdirs
import pytest
from commands import mijnlieff
from processes import in_private_mounts

from mijnlieff.jit.cache import CACHE_VARIABLE, CODE_SETTINGS, cache_folder, source_digest
from mijnlieff.jit.kernel import kernel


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
    names = "top.py games/one/search/deep.py games/one/results/deep.py second/search.py results/store/other.py"
    for name in names.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        for text in ("1", "2"):
            (tmp_path / name).write_text(text)
            digests.append(source_digest(tmp_path))
    assert len(set(digests[:8])) == 8 and len(set(digests[7:])) == 1


TINY_KERNEL = """
from numba import int64
from mijnlieff.jit.kernel import kernel

@kernel(int64(int64))
def factorial(n):
    return n * factorial(n - 1) if n else 1

print(factorial(5), "loaded" if factorial.stats.cache_hits else "compiled")
"""


@pytest.fixture
def run_kernel(tmp_path):
    (tmp_path / "tiny.py").write_text(TINY_KERNEL)

    def run(**variables):
        environment = {**os.environ, CACHE_VARIABLE: str(tmp_path / "cache"), **variables}
        done = subprocess.run(
            [sys.executable, "tiny.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run


def double(number):
    return 2 * number


@pytest.fixture
def is_loaded(monkeypatch, tmp_path):
    """Return a function that makes a new kernel in this process, and says whether its code came from the cache."""
    monkeypatch.setattr("mijnlieff.jit.kernel.cache_folder", lambda: tmp_path)

    def make():
        made = kernel(numba.int64(numba.int64))(double)
        assert made(21) == 42
        return bool(made.stats.cache_hits)

    return make


def test_a_damaged_file_is_compiled_again_and_mended(is_loaded, tmp_path, capsys):
    rng = random.Random(1)
    assert [is_loaded(), is_loaded()] == [False, True]
    for suffix, is_emptied in product(("nbi", "nbc"), (True, False)):
        (file,) = tmp_path.rglob(f"*.{suffix}")
        data = bytearray(file.read_bytes())
        data[rng.randrange(len(data))] ^= 4
        file.write_bytes(b"" if is_emptied else data)
        assert [is_loaded(), is_loaded()] == [False, True]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(("name", "value"), [("BOUNDSCHECK", 1), ("LOOP_VECTORIZE", 0), ("DEBUGINFO_DEFAULT", 1)])
def test_after_a_program_changes_a_setting_code_is_neither_loaded_nor_kept(is_loaded, monkeypatch, name, value):
    assert [is_loaded(), is_loaded()] == [False, True]
    monkeypatch.setattr(numba.config, name, value)
    assert [is_loaded(), is_loaded()] == [False, False]


@pytest.mark.slow
def test_code_is_loaded_only_with_the_processor_and_settings_that_compiled_it(run_kernel, tmp_path):
    settings_file = tmp_path / ".numba_config.yaml"
    settings_file.write_text("boundscheck: 1")
    assert run_kernel() == "120 compiled"
    settings_file.unlink()
    printed = [run_kernel(**each) for each in ({}, {"NUMBA_OPT": "0"}, {"NUMBA_CPU_NAME": "generic"}, {})]
    assert printed == ["120 compiled", "120 compiled", "120 compiled", "120 loaded"]
    assert len(list((tmp_path / "cache").iterdir())) == 3  # Each setting has its own `compiling_once`.


def test_every_numba_setting_is_in_the_key_or_is_known_to_leave_the_code_alone():
    """This fails when a release of numba adds a setting, until someone has read what it does."""
    only_print = "DUMP_.*|DEBUG|DEBUG_(ARRAY|CACHE|FRONTEND|INLINE|PRINT|TYPEINFER).*|ANNOTATE|HTML|HIGHLIGHT_DUMPS"
    only_report = ".*TRACE|.*WARN.*|COLOR_SCHEME|SHOW_HELP|DEVELOPER_MODE|.*_(STATS|TIMINGS|COVERAGE|MONITORING)"
    not_for_kernels = ".*CUDA.*|.*THREAD.*|PAR.*|GDB_BINARY"
    not_code = ".*CACHE.*|DISABLE_JIT|USE_LLVMLITE_MEMORY_MANAGER"
    facts = "IS_.*|MACHINE_BITS|PYVERSION|USING_SVML|RUNNING_UNDER_PROFILER"
    harmless = re.compile("|".join([only_print, only_report, not_for_kernels, not_code, facts]))
    settings = {name for name in vars(numba.config) if name.isupper() and not name.startswith("_")}
    assert {name for name in settings if not harmless.fullmatch(name)} == set(CODE_SETTINGS)


def test_the_cache_is_in_the_users_cache_folder_or_with_no_home_in_the_temporary_one(monkeypatch, tmp_path):
    def no_home(*args, **options):
        raise RuntimeError("no home")

    monkeypatch.delenv(CACHE_VARIABLE)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert cache_folder.__wrapped__().parent == tmp_path / "home" / "mijnlieff"
    monkeypatch.setattr(platformdirs, "user_cache_dir", no_home)
    assert cache_folder.__wrapped__().parent.parent == tmp_path


@pytest.mark.slow
def test_with_the_caches_disk_full_it_answers_and_says_so_once(tmp_path):
    prefix = in_private_mounts(
        f'mount -t tmpfs -o size=4k small {tmp_path}; head -c 4096 /dev/zero > {tmp_path}/x; "$@"'
    )
    done = mijnlieff("analyse", "--game", "tictactoe", prefix=prefix, env={**os.environ, CACHE_VARIABLE: str(tmp_path)})
    assert "a draw" in done.stdout and done.stderr.count("compiled code won't be kept") == 1


@pytest.mark.parametrize("args", [["analyse", "--no-book"], ["analyse", "--game", "tictactoe"], ["solve"], ["census"]])
@pytest.mark.slow
def test_without_the_jit_it_refuses_in_one_line(args, tmp_path):
    errors = mijnlieff(*args, status=2, env={**os.environ, "NUMBA_DISABLE_JIT": "1"}, cwd=tmp_path).stderr
    assert errors.count("\n") == 1 and "NUMBA_DISABLE_JIT" in errors
