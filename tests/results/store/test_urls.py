"""Runs at URLs. `on_s3.py` has the tests that need a server."""

import os
import shutil
from pathlib import Path

import pytest
from commands import THREADS, answer, mijnlieff
from games import SMALL, SMALL_FLAGS
from processes import pass_on_loopback_alone
from pyarrow.fs import LocalFileSystem, SubTreeFileSystem

from mijnlieff import InputError
from mijnlieff.cluster import solve
from mijnlieff.results import read_run
from mijnlieff.results.store.locations import Url


@pytest.mark.slow
def test_on_an_s3_server():
    if not shutil.which("weed"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs SeaweedFS's weed")
    pass_on_loopback_alone(Path(__file__).with_name("on_s3.py"))


def test_a_file_url_is_a_folder(tmp_path):
    assert answer("solve", *SMALL_FLAGS, *THREADS, "--out", tmp_path.as_uri())["out"] == str(tmp_path)
    assert read_run(tmp_path.as_uri()).margin == 0


def test_a_store_with_real_folders_as_hdfs_has(tmp_path):
    url = Url("sub://run", system=SubTreeFileSystem(str(tmp_path), LocalFileSystem()), key="run")
    assert solve(SMALL, out=url, executor="threads") == read_run(url)
    assert [path.name for path in (tmp_path / "run").iterdir()] == ["subtrees.parquet"]


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        ("solve --out s4://bucket/run", "Unrecognized filesystem type"),
        ("solve --out s3:/bucket/run", "begins with s3://"),
        ("solve --out s3://name:hunter2@bucket/run", "holds credentials"),
        ("compare abfs://box/run?sig=hunter2", "holds credentials"),
        ("ablation --out s3://bucket/run", "not a URL"),
        ("certify --out s3://bucket/proof.xz", "not a URL"),
    ],
)
def test_a_url_is_never_taken_for_a_folder(tmp_path, args, complaint):
    errors = mijnlieff(*args.split(), status=2, cwd=tmp_path).stderr
    assert complaint in errors and "hunter2" not in errors and not list(tmp_path.iterdir())


def test_a_url_that_was_made_a_path_is_refused():
    with pytest.raises(InputError, match="a URL goes as text"):
        solve(SMALL, out=Path("s3://bucket/run"))
