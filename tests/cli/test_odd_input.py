"""Oversized and odd input gets a quick refusal that states the limit, under a cap on memory."""

import re
import shutil
from argparse import Namespace

import pyarrow as pa
import pytest
from commands import THREADS, answer, mijnlieff
from games import SMALL_FLAGS
from paths import DATA, ROOT

from mijnlieff.cli.config import read_config
from mijnlieff.results.store.files import parquet_bytes
from mijnlieff.results.store.reader import part_name

CAPPED = ["sh", "-c", 'ulimit -d 1000000 && ulimit -t 20 && exec "$@"', "sh"]
FILES = {
    "deep": ("--config", "layout=" + "[" * 2000 + "]" * 2000),
    "deep after a string": ("--config", 'gaps="""a"b"""\nlayout=' + "{a=" * 2000 + "1" + "}" * 2000),
    "digits": ("--config", "depth=" + "9" * 5000),
    "hexadecimal": ("--config", "depth=0x" + "f" * 9000),
    "dots": ("--config", "a" + ".a" * 400_000 + "=1"),
    "spaces": ("--config", f'hand="pusher{" " * 900_000}2"'),
    "name": ("--config", f'game="mnk{" " * 900_000}x"'),
    "titles": ("--layout", "ab\n" * 340_000 + "xxx"),
    "wide": ("--layout", "x " * 500_000),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.slow
def test_files(tmp_path, name):
    flag, text = FILES[name]
    (tmp_path / "file.txt").write_text(text)
    errors = mijnlieff("solve", flag, "file.txt", prefix=CAPPED, status=2, cwd=tmp_path).stderr
    assert errors.startswith("mijnlieff: ") and "limit" in errors and len(errors) < 600


@pytest.mark.slow
@pytest.mark.parametrize("name", ["wrong.bin", "run/run.json", "run/subtrees.parquet"])
def test_a_huge_wrong_file_is_refused_unread(tmp_path, name):
    (tmp_path / "run").mkdir()
    with (tmp_path / name).open("wb") as file:
        file.write(b"PAR1")
        file.truncate(5 << 30)
    run = name.partition("/")[0]
    assert "is damaged" in mijnlieff("compare", run, prefix=CAPPED, status=2, cwd=tmp_path).stderr
    assert "is damaged" in mijnlieff("verify", run, prefix=CAPPED, status=1, cwd=tmp_path).stderr


def test_another_programs_file_among_the_parts_and_an_endless_number(tmp_path):
    run = shutil.copytree(DATA / "format-1" / "unfinished", tmp_path / "run")
    data = parquet_bytes([pa.table({"a": [1]})])
    (run / "parts" / "theirs.parquet").write_bytes(data)
    (run / "parts" / "spark.parquet").mkdir()
    assert answer("compare", run)["subtrees"] == 5
    (run / "parts" / part_name(data)).write_bytes(data)
    assert "is damaged: it has no column 'moves'" in mijnlieff("compare", run, status=2).stderr
    manifest = (run / "run.json").read_text()
    for key in ("subtrees", "depth"):
        (run / "run.json").write_text(re.sub(rf'"{key}": \d+', f'"{key}": 1e999', manifest))
        assert "run.json is damaged" in mijnlieff("compare", run, status=2).stderr


@pytest.mark.slow
def test_a_table_that_is_too_large_leaves_a_folder_that_takes_a_smaller(tmp_path):
    solve = "solve", *SMALL_FLAGS, *THREADS, "--workers", 1, "--out", tmp_path, "--table-mb"
    assert "this machine has" in mijnlieff(*solve, 999_999_999, status=2).stderr
    assert "no room for a table of 1,024 MB" in mijnlieff(*solve, 1024, prefix=CAPPED, status=1).stderr
    assert answer(*solve, 2)["margin"] == 0


def test_the_config_in_the_atlas_page_works_as_printed(tmp_path):
    (tmp_path / "atlas.toml").write_text((ROOT / "docs/atlas.md").read_text().split("```toml")[1].split("```")[0])
    assert len(read_config(Namespace(config=tmp_path / "atlas.toml")).games()) == 24


def test_the_shipped_atlas_is_numbered_as_compare_numbers_it(tmp_path):
    lines = mijnlieff("atlas", "--shipped", "--out", "run", cwd=tmp_path).stdout.splitlines()
    ring = next(line for line in lines if line.endswith(" ring")).split()
    assert ring[1] in mijnlieff("compare", tmp_path / "run", "--board", ring[0]).stdout
    assert str(tmp_path / "run") in lines[-1]
