"""Runs on a real S3 server. `test_urls.py` runs these in a network of their own."""

import os
import re
import threading
from unittest import mock

import pytest
from commands import THREADS, answer, mijnlieff
from games import SMALL, SMALL_FLAGS
from nodes import wait_until
from object_store import KEY, SECRET, ObjectStore
from pyarrow.fs import FileSelector
from rivals import assert_one_of_two_wins
from runs import make_proof, make_run, without_timing

from mijnlieff import InputError, MijnlieffError, Rules
from mijnlieff.cluster.executors.on_ray.link import DriverProcess
from mijnlieff.jobs import Solve
from mijnlieff.results import read_run
from mijnlieff.results.store import url_folder
from mijnlieff.results.store.files import open_parquet
from mijnlieff.results.store.locations import locate
from mijnlieff.results.store.url_folder import UrlFolder

pytestmark = pytest.mark.usefixtures("coarse_counts")

JOB = Solve((SMALL,), "", 2)


@pytest.fixture(scope="module", autouse=True)
def store():
    with ObjectStore() as store, mock.patch.dict(os.environ, store.environment):
        store.make_bucket()
        yield store


@pytest.fixture(autouse=True)
def quickly_and_with_no_ray(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(url_folder, "UPLOAD_SECONDS", 0.02)
    monkeypatch.setattr(DriverProcess, "open", lambda _: pytest.fail("Ray was started"))


@pytest.fixture
def rows(tmp_path):
    return make_run(tmp_path / "local", JOB).subtrees


def objects(url):
    url = locate(url)
    found = url.system.get_file_info(FileSelector(url.key, recursive=True))
    return {each.base_name: url.system.open_input_file(each.path).read() for each in found if each.is_file}


def test_a_run_is_stored_resumed_and_read(tmp_path):
    url = "s3://runs/solve"
    make_run(locate(url), JOB, stop_after=30)
    assert "unfinished: it has 30 of" in mijnlieff("compare", url).stdout
    assert answer("solve", *SMALL_FLAGS, "--out", url, "--dry-run")["reused"] == 30
    assert "holds another run" in mijnlieff("count", "--out", url, status=2).stderr
    assert not any(secret.encode() in data for data in objects(url).values() for secret in (KEY, SECRET))
    facts = answer("solve", *SMALL_FLAGS, *THREADS, "--out", f"{url}/")
    assert (facts["reused"], facts["margin"], facts["out"], list(objects(url))) == (30, 0, url, ["subtrees.parquet"])
    assert not list(tmp_path.iterdir())
    assert without_timing(read_run(url)) == without_timing(make_run(tmp_path / "local", JOB))
    assert answer("compare", url, "local")["disagreements"] == []
    assert answer("verify", f"{url}/subtrees.parquet", "--sample", 2)["verified"]
    assert answer("report", url)["out"] == "solve-report.html"
    assert locate(answer("report", url, "--out", "s3://runs/page.html")["out"]).read_bytes().startswith(b"<!doctype")


def test_the_other_jobs():
    make_proof(locate("s3://runs/prove"), SMALL.start(), 50, stop_after=10)
    assert answer("prove", *SMALL_FLAGS, *THREADS, "--out", "s3://runs/prove")["reused"] >= 10
    assert answer("verify", "s3://runs/prove", "--all", *THREADS, "--out", "s3://runs/audit")["complete"]
    assert read_run("s3://runs/audit").is_finished
    assert answer("count", *SMALL_FLAGS, *THREADS, "--out", "s3://runs/count")["winner"] == "draw"
    mijnlieff("atlas", "--shipped", "--gaps", "cross", "--out", "s3://runs/atlas")
    assert "ships with mijnlieff" in mijnlieff("compare", "s3://runs/atlas").stdout


def test_many_uploads_leave_few_objects(rows, monkeypatch):
    monkeypatch.setattr(url_folder, "PART_ROWS", 8)
    with UrlFolder(locate("s3://runs/many")) as folder:
        folder.begin(JOB, len(rows))
        for count, row in enumerate(rows[:20], 1):
            folder.add({SMALL: [row]})
            wait_until(lambda: len(read_run(folder.path).subtrees) == count, "the row")  # noqa: B023
    assert len(objects(folder.path)) == 1 + 3 and set(read_run(folder.path).subtrees) == set(rows[:20])


@pytest.mark.parametrize("attempt", range(4))
def test_of_two_jobs_that_begin_at_once_one_is_refused(attempt):
    assert_one_of_two_wins(locate(f"s3://runs/two-{attempt}"))


def test_a_run_that_finished_while_another_job_started_stays():
    url = locate("s3://runs/overtaken")
    with UrlFolder(url) as slow:
        make_run(url, JOB)
        before = objects(url)
        with pytest.raises(InputError, match="holds another run"):
            slow.begin(Solve((Rules(),), "", 2), 156)
    assert objects(url) == before


@pytest.mark.parametrize("name", ["run.json", "subtrees.parquet"])
def test_an_empty_object_does_not_block_resuming(name):
    url = locate(f"s3://runs/empty-{name}")
    make_run(url, JOB, stop_after=30)
    url.system.open_output_stream((url / name).key).close()  # An interrupted upload leaves an empty file.
    assert "holds another run" in mijnlieff("count", "--out", url, status=2).stderr
    facts = answer("solve", *SMALL_FLAGS, *THREADS, "--out", url)
    assert (facts["reused"], facts["margin"], list(objects(url))) == (30, 0, ["subtrees.parquet"])


def test_a_name_may_hold_any_letter(store):
    url = f"s3://runs/é #1?endpoint_override={store.environment['AWS_ENDPOINT_URL']}"
    assert answer("solve", *SMALL_FLAGS, *THREADS, "--out", url)["out"] == url
    assert read_run("s3://runs/%C3%A9%20%231").margin == 0


def test_what_is_wrong_is_named_before_ray_starts(monkeypatch):
    assert "there is no bucket 'rnus'" in mijnlieff("solve", "--out", "s3://rnus/a", status=2).stderr
    assert "there is no bucket ''" in mijnlieff("solve", "--out", "s3://", status=2).stderr
    assert "s3://runs/none does not exist" in mijnlieff("compare", "s3://runs/none", status=2).stderr
    for name, complaint in (("SECRET_ACCESS_KEY", "SIGNATURE_DOES_NOT"), ("ACCESS_KEY_ID", "INVALID_ACCESS_KEY_ID")):
        monkeypatch.setenv(f"AWS_{name}", "hunter2")
        errors = mijnlieff("solve", "--out", "s3://runs/a", status=2).stderr
        assert complaint in errors and "hunter2" not in errors


def test_with_a_server_on_this_machine_and_no_keys_it_asks_no_other_address(store, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    environment["AWS_ENDPOINT_URL"] = store.environment["AWS_ENDPOINT_URL"]
    trace = ["strace", "-f", "-e", "trace=connect", "-o", tmp_path / "trace"]
    assert "ACCESS_DENIED" in mijnlieff("compare", "s3://runs/a", prefix=trace, env=environment, status=2).stderr
    assert set(re.findall(r'inet_addr\("([^"]+)"', (tmp_path / "trace").read_text())) == {"127.0.0.1"}


def test_a_store_that_goes_away_is_waited_for_and_in_the_end_given_up(store, rows, monkeypatch):
    monkeypatch.setattr(url_folder, "PATIENCE_SECONDS", 60)
    waits, gives_up = (UrlFolder(locate(f"s3://runs/{name}")) for name in ("waits", "gives-up"))
    with waits, gives_up:
        for folder in (waits, gives_up):
            folder.begin(JOB, len(rows))
            folder.add({SMALL: rows[:5]})
            wait_until(lambda: read_run(folder.path).subtrees, "the first rows")  # noqa: B023
        (part,) = (waits.path / "parts").glob("*")
        with pytest.raises(ConnectionError, match="can't read s3://runs/waits"), open_parquet(part) as parquet:
            store.kill()
            parquet.read_row_group(0)
        has_tried = threading.Event()
        monkeypatch.setattr(url_folder, "warn", lambda _: has_tried.set())
        waits.add({SMALL: rows[5:9]})
        wait_until(lambda: waits._new.empty(), "the upload to begin")
        monkeypatch.setattr(url_folder, "PATIENCE_SECONDS", 0)
        with pytest.raises(MijnlieffError, match="lost the store of s3://runs/gives-up"):
            wait_until(lambda: gives_up.add({SMALL: rows[5:9]}), "the error")
        assert has_tried.wait(30)
        store.start()
        wait_until(lambda: len(read_run(waits.path).subtrees) == 9, "the rest")
    assert read_run(gives_up.path).subtrees == rows[:5]
