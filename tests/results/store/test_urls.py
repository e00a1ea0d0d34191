"""Runs at URLs. `on_s3.py` has the tests that need a server."""

import os
import shutil
import signal
import threading
import traceback
from dataclasses import replace
from itertools import count
from pathlib import Path
from unittest import mock
from urllib.parse import quote

import pyarrow as pa
import pytest
from commands import THREADS, answer, mijnlieff
from games import SMALL, SMALL_FLAGS
from nodes import wait_until
from paths import DATA
from processes import pass_on_loopback_alone
from rivals import JOB, url_of
from runs import make_run

from mijnlieff import InputError, MijnlieffError
from mijnlieff.cluster import solve
from mijnlieff.results import read_run
from mijnlieff.results.store import url_folder
from mijnlieff.results.store.locations import locate, refuse_credentials
from mijnlieff.results.store.url_folder import UrlFolder


@pytest.mark.slow
@pytest.mark.xdist_group("s3")  # A group starts early.
def test_on_an_s3_server():
    if not shutil.which("weed"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs SeaweedFS's weed")
    pass_on_loopback_alone(Path(__file__).with_name("on_s3.py"))


def test_a_file_url_is_a_folder(tmp_path):
    assert answer("solve", *SMALL_FLAGS, *THREADS, "--out", tmp_path.as_uri())["out"] == str(tmp_path)
    assert read_run(tmp_path.as_uri()).margin == 0


def test_a_store_with_real_folders_as_hdfs_has(tmp_path):
    url = url_of(tmp_path / "run")
    assert solve(SMALL, out=url, executor="threads") == read_run(url)
    assert [path.name for path in (tmp_path / "run").iterdir()] == ["subtrees.parquet"]


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        ("solve --out s4://bucket/run", "Unrecognized filesystem type"),
        ("solve --out s3:/bucket/run", "begins with s3://"),
        ("ablation --out s3://bucket/run", "not a URL"),
        ("certify --out s3://bucket/proof.xz", "not a URL"),
    ],
)
def test_a_url_is_never_taken_for_a_folder(tmp_path, args, complaint):
    errors = mijnlieff(*args.split(), status=2, cwd=tmp_path).stderr
    assert complaint in errors and not list(tmp_path.iterdir())


@pytest.fixture
def no_store(monkeypatch):
    """Fail the test, before any connection is made, if a URL gets as far as Arrow."""
    monkeypatch.setattr("pyarrow.fs.FileSystem", mock.Mock(from_uri=lambda url: pytest.fail(f"Arrow was given {url}")))


@pytest.mark.parametrize(
    "password", ["hunter2", "hunter2?x", "?hunter2", "hunter2#x", "x/hunter2", "hunter2@&=[", "é\nhunter2"]
)
@pytest.mark.parametrize(
    "spell",
    [
        "s3://me:{}@bucket/run".format,
        " s4://me:{}@bucket/run".format,
        "s3://bucket/run?endpoint_override=http://me:{}@127.0.0.1".format,
        "s3://bucket/run?region=x&endpoint_override=me:{}@127.0.0.1".format,
        lambda password: "s3://bucket/run?endpoint_override=" + quote(f"http://me:{password}@127.0.0.1", safe=""),
        lambda password: "s3://" + quote(f"me:{password}@bucket", safe=""),
        "abfs://box/run?sv=1&sig={}".format,
        "s3://bucket/run?Secret%5Fkey={}".format,
    ],
)
def test_a_password_is_never_shown(no_store, spell, password):
    with pytest.raises(InputError, match="holds credentials") as refusal:
        locate(spell(password))
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize(
    "command",
    [
        *("solve --out", "solve --dry-run --out", "compare", "report", "verify", "label"),
        *("analyse --book", "solve --config", "count", "solve --unrecognised"),  # `count` takes no positional argument
    ],
)
def test_no_command_shows_a_password(no_store, tmp_path, command):
    done = mijnlieff(*command.split(), "s3://me:hunter2?@bucket/run", status=2, cwd=tmp_path)
    assert "holds credentials" in done.stderr and "hunter2" not in done.stderr + done.stdout


def test_a_password_in_the_endpoints_variable_is_never_shown(no_store, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://me:hunter2/@127.0.0.1")
    errors = mijnlieff("compare", "s3://bucket/run", status=2).stderr
    assert "AWS_ENDPOINT_URL holds credentials" in errors and "hunter2" not in errors


@pytest.mark.parametrize(
    "url",
    [
        "s3://bucket/12:00/pusher@a1?endpoint_override=http://127.0.0.1:8333",
        "abfs://box@account.example/keys",
        "s3://bucket/monkey=1",
    ],
)
def test_a_url_without_a_password_is_taken(url):
    assert refuse_credentials(url) is None


def test_a_connection_that_drops_at_any_read_is_not_called_damage(tmp_path):
    make_run(tmp_path / "finished", JOB)
    make_run(tmp_path / "unfinished", JOB, stop_after=5)
    shutil.copytree(DATA / "format-1" / "label", tmp_path / "label")

    def open_input_file(key):
        file = mock.MagicMock(wraps=(real := pa.OSFile(str(tmp_path / key))))
        file.__enter__ = lambda _: file
        file.__exit__ = lambda *_: real.close()

        def readinto(buffer):
            if next(reads) <= 0:
                raise OSError("AWS Error NETWORK_CONNECTION")
            return real.readinto(buffer)

        file.readinto = readinto
        return file

    for name in ("finished", "unfinished", "label"):
        url = url_of(tmp_path / name)
        url = replace(url, system=mock.Mock(wraps=url.system, open_input_file=open_input_file))
        for good_reads in count():
            reads = count(good_reads, -1)
            try:
                assert read_run(url).size == read_run(tmp_path / name).size
                break
            except ConnectionError as error:
                assert str(error).startswith(f"can't read {url}/") and "damaged" not in str(error)
        assert good_reads > 0


def test_ctrl_c_during_an_upload_leaves_the_whole_object(tmp_path):
    url = url_of(tmp_path / "file")
    system = url.system

    def open_output_stream(key, **options):
        stream = system.open_output_stream(key, **options)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return stream

    with pytest.raises(KeyboardInterrupt):
        replace(url, system=mock.Mock(open_output_stream=open_output_stream)).write_bytes(b"whole")
    wait_until(lambda: (tmp_path / "file").read_bytes() == b"whole", "the upload")


@pytest.mark.parametrize("error", [MemoryError(), pa.ArrowInvalid("no such cell"), SystemExit(3)])
def test_any_error_in_the_uploader_ends_the_job(tmp_path, monkeypatch, error):
    rows = make_run(tmp_path / "local", JOB).rows
    monkeypatch.setattr(url_folder, "UPLOAD_SECONDS", 0.01)
    monkeypatch.setattr(url_folder, "parquet_bytes", mock.Mock(side_effect=error))
    complaint = f"can't upload rows to sub://run: {type(error).__name__}"
    with pytest.raises(MijnlieffError, match=complaint), UrlFolder(url_of(tmp_path / "run")) as folder:
        folder.begin(JOB, 72)
        wait_until(lambda: folder.add(rows), "the error")


def test_rows_that_could_not_be_stored_on_the_way_out_are_reported(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(url_folder, "parquet_bytes", mock.Mock(side_effect=MemoryError))
    make_run(url_of(tmp_path / "run"), JOB, stop_after=5)
    assert "the latest rows were not stored" in capsys.readouterr().err


def test_a_url_that_was_made_a_path_is_refused():
    with pytest.raises(InputError, match="a URL must be a string"):
        solve(SMALL, out=Path("s3://bucket/run"))
