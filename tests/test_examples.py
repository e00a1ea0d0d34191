"""Every `mijnlieff` command in the manual, run in the manual's order. The long ones are then cut down, as listed."""

import re
import shlex
import shutil

import pytest
from commands import THREADS, mijnlieff
from paths import ROOT

from mijnlieff.cli.main import command_parser

NOT_HERE = ("reference.md", "new-game.md")  # One has only synopses, and test_new_game.py runs the other's game.
PAGES = [ROOT / "README.md", *sorted(page for page in (ROOT / "docs").glob("*.md") if page.name not in NOT_HERE)]
FILES = {"positions.txt": "start\npusher@a1 pusher@c3\n", "club.csv": "player,game\nA,pusher@a1\n"}
TINY = "--layout 3x3 --hand pusher=1,puller=1"
# A job is first tried as written, in a dry run. Each pattern is then replaced in the command that is run.
CUT_DOWN = {
    r"^count$": "count --layout 2x3",
    r"^verify$": "verify results/data/mnk-7-7-5-certificate.xz",
    r"^(prove .*(5x4|twelve\.toml).*)": rf"\1 {TINY}",
    r"^(atlas (?!--shipped).*)": rf"\1 {TINY}",
    r"^(solve --depth 4 .*)": rf"\1 {TINY}",
    r"--random 100000": "--random 100",
    r"--games \d+": "--games 2",
    r"^certify --out": f"certify {TINY} --out",
    r'^certify "pusher@a1 pusher@c3"': f"certify pusher@a1 {TINY}",
    r"^certify --game mnk:[\d,]+": "certify --game mnk:7,7,5",
    r"results/data/proofs/5x5-eight.parquet": "results/data/proofs/mnk-9-6-5.parquet",
    r" --address \S+": "",
    r"~/": "",
}


def examples():
    for page in PAGES:
        for block in re.findall(r"(?s)```sh\n(.*?)```", page.read_text("utf-8")):
            for line in re.findall(r"(?:^| )mijnlieff ([^>\n]*)", block, re.MULTILINE):
                yield re.sub(r" +#.*", "", line).strip()


@pytest.mark.slow
def test_every_example_runs(tmp_path, monkeypatch):
    async def serve(port, home, books, announce):
        announce(port)

    monkeypatch.setattr("mijnlieff.cli.explore.serve", serve)
    monkeypatch.setattr("webbrowser.open", print)
    monkeypatch.setattr("mijnlieff.jobs.count.ENOUGH_SUBTREES", 200)
    for folder in "configs", "results/data":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    used = set()
    for line in examples():
        name, *words = shlex.split(line)
        is_job = "--dry-run" in command_parser(name).format_usage() and (name != "verify" or "--all" in words)
        is_copy = name == "atlas" and "--shipped" in words
        for pattern, replacement in CUT_DOWN.items():
            if re.search(pattern, line):
                used.add(pattern)
                line = re.sub(pattern, replacement, line)
        if is_job and not is_copy and shlex.split(line)[1:] != words:
            mijnlieff(name, *words, "--dry-run", "--out", "unused", cwd=tmp_path)
        done = mijnlieff(
            *shlex.split(line), *(THREADS if is_job and not is_copy else ()), cwd=tmp_path, input="start\n"
        )
        assert done.stdout, line
    assert used == CUT_DOWN.keys()
