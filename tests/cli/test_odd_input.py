"""Oversized and odd input gets a quick refusal that states the limit, under a cap on memory."""

import pytest
from commands import mijnlieff
from paths import ROOT

from mijnlieff.cli.config import Settings, read_config

CAPPED = ["sh", "-c", 'ulimit -d 1000000 -t 10 && exec "$@"', "sh"]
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
    assert "limit" in errors and len(errors) < 600


def test_the_config_in_the_atlas_page_works_as_printed(tmp_path):
    (tmp_path / "atlas.toml").write_text((ROOT / "docs/atlas.md").read_text().split("```toml")[1].split("```")[0])
    assert len(Settings(read_config(tmp_path / "atlas.toml"), 0, None, None, None, None, "ray").games()) == 24


def test_the_shipped_atlas_is_numbered_as_compare_numbers_it(tmp_path):
    lines = mijnlieff("atlas", "--shipped", "--out", "run", cwd=tmp_path).stdout.splitlines()
    ring = next(line for line in lines if line.endswith(" ring")).split()
    assert ring[1] in mijnlieff("compare", tmp_path / "run", "--board", ring[0]).stdout
    assert str(tmp_path / "run") in lines[-1]
