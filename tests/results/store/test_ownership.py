"""A run has one owner where nothing can be locked: at a URL, and on a disk that has no locks."""

import errno
import json
import shutil
from dataclasses import replace
from unittest import mock

import pytest
from commands import THREADS, answer
from games import SMALL, SMALL_FLAGS
from nodes import wait_until
from paths import DATA
from rivals import JOB, OTHER_JOB, assert_one_of_two_wins, url_of
from runs import make_proof, make_run

from mijnlieff import InputError, MijnlieffError
from mijnlieff.cluster.places import open_folder
from mijnlieff.results import read_run
from mijnlieff.results.store import ownership, url_folder
from mijnlieff.results.store.folder import RunFolder
from mijnlieff.results.store.ownership import identity_of


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return make_run(tmp_path_factory.mktemp("whole"), JOB).rows


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run"


@pytest.fixture(params=["url", errno.ENOLCK, errno.ENOSYS], ids=["url", "ENOLCK", "ENOSYS"])
def place(request, path, monkeypatch):
    """The location of `path`, as a job is given it."""
    monkeypatch.setattr(ownership, "CLAIM_PAUSE_SECONDS", 0.05)
    monkeypatch.setattr(url_folder, "UPLOAD_SECONDS", 0.01)
    if request.param == "url":
        return url_of(path)
    make_run(path.with_name("compiled"), JOB)  # The compiled cache takes locks of its own.
    monkeypatch.setattr("fcntl.flock", mock.Mock(side_effect=OSError(request.param, "no locks")))
    return path


def opened(place):
    return open_folder(place, "solve")


def contents(path):
    return {file.name: file.read_bytes() for file in path.rglob("*") if file.is_file() and file.name != ".lock"}


def test_of_two_jobs_that_begin_at_once_one_is_refused(place, monkeypatch):
    monkeypatch.setattr(ownership, "CLAIM_TRIES", 100)
    assert_one_of_two_wins(place)


def test_a_job_is_refused_while_another_is_about_to_write_its_description(place, monkeypatch):
    write = RunFolder._write

    def write_after_a_rival_has_tried(*args):
        monkeypatch.setattr(RunFolder, "_write", write)
        with pytest.raises(InputError, match="another job is starting"):
            second.begin(OTHER_JOB, 8)
        write(*args)

    with opened(place) as first, opened(place) as second:
        monkeypatch.setattr(RunFolder, "_write", write_after_a_rival_has_tried)
        first.begin(JOB, 72)
    assert read_run(place).job == JOB


@pytest.mark.parametrize("stop_after", [None, 0, 5])
def test_a_job_that_was_slow_to_start_changes_nothing(place, path, stop_after):
    with opened(place) as slow:
        make_run(place, JOB, stop_after=stop_after)
        before = contents(path)
        with pytest.raises(InputError, match=r"holds another run \(depth: 2 there, 1 here"):
            slow.begin(OTHER_JOB, 8)
        with pytest.raises(InputError, match="already holds a run"):
            slow.copy_finished(b"another run")
    assert contents(path) == before


def test_the_claim_of_a_killed_driver_keeps_out_only_other_jobs(place, path):
    path.mkdir()
    claim = path / f".claim-{identity_of(JOB)}-dead"
    claim.touch()
    with pytest.raises(InputError, match=f"if that job was killed, delete .*{claim.name}"):
        make_run(place, OTHER_JOB)
    assert make_run(place, JOB).margin == 0
    assert list(contents(path)) == ["subtrees.parquet"]


def test_the_claim_of_a_killed_rival_does_not_keep_out_the_owner(place, path):
    make_run(place, JOB, stop_after=5)
    (path / f".claim-{identity_of(OTHER_JOB)}-dead").touch()
    assert make_run(place, JOB).margin == 0


def test_two_drivers_of_one_job_share_their_rows_and_the_first_result_stays(place, path, rows):
    with opened(place) as first, opened(place) as second, opened(place) as third:
        for folder in (first, second, third):
            folder.begin(JOB, 72)
        first.add({SMALL: rows[SMALL][:6]})
        second.add({SMALL: rows[SMALL][4:10]})
        wait_until(lambda: read_run(place).size == 10, "the rows of both")
        result = first.finish(rows)
        before = contents(path)
        assert second.finish({SMALL: [row._replace(host="second") for row in rows[SMALL]]}).rows == result.rows
        with pytest.raises(MijnlieffError, match="another driver has finished the run"):
            wait_until(lambda: third.add(rows), "the news")
    assert contents(path) == before and list(before) == ["subtrees.parquet"]


def test_a_driver_whose_empty_run_was_taken_over_stores_nothing(place, rows):
    with opened(place) as first, opened(place) as second:
        first.begin(JOB, 72)
        second.begin(replace(JOB, table_mb=1), 72)
        with pytest.raises(InputError, match="another job has begun"):
            wait_until(lambda: first.add(rows), "the refusal")
        with pytest.raises(InputError, match="another job has begun"):
            first.finish(rows)
    assert (read_run(place).job.table_mb, read_run(place).size) == (1, 0)


def test_a_reader_leaves_out_the_parts_of_other_jobs(path, tmp_path):
    own = make_run(path, JOB, stop_after=2).subtrees
    make_run(tmp_path / "other", OTHER_JOB, stop_after=3)
    for source in (tmp_path / "other", DATA / "format-1" / "unfinished"):
        shutil.copytree(source / "parts", path / "parts", dirs_exist_ok=True)
    assert len(list(path.glob("parts/*"))) == 3 and read_run(path).subtrees == own


def test_parts_without_an_identity_are_kept_through_two_resumptions(path):
    shutil.copytree(DATA / "format-1" / "unfinished", path)
    assert make_run(path, JOB, stop_after=6).size == 5 + 6
    assert answer("solve", *SMALL_FLAGS, *THREADS, "--out", path)["reused"] == 11


def test_parts_outlast_a_release_that_words_the_job_differently(path, monkeypatch):
    make_run(path, JOB, stop_after=5)
    monkeypatch.setattr("mijnlieff.results.store.folder.identity_of", lambda _: "reworded")
    assert make_run(path, JOB, stop_after=6).size == 5 + 6


def test_a_proof_keeps_its_rows_when_its_table_changes(place):
    proof = make_proof(place, SMALL.start(), 50, stop_after=10)
    with opened(place) as folder:
        folder.begin(replace(proof.job, table_mb=1), 0)
    assert (read_run(place).job.table_mb, read_run(place).rows) == (1, proof.rows)


@pytest.mark.parametrize("name", ["run.json", "subtrees.parquet"])
def test_an_empty_file_alone_is_no_run(place, path, name):
    path.mkdir()
    (path / name).touch()
    assert make_run(place, JOB).margin == 0
    assert list(contents(path)) == ["subtrees.parquet"]


@pytest.mark.parametrize("name", ["run.json", "subtrees.parquet"])
def test_an_interrupted_upload_loses_no_row(path, name):
    kept = make_run(url_of(path), JOB, stop_after=5).subtrees
    (path / name).write_bytes(b"")
    assert read_run(url_of(path)).subtrees == kept
    with pytest.raises(InputError, match="holds another run"):
        make_run(url_of(path), OTHER_JOB)
    assert set(kept) < set(make_run(url_of(path), JOB).subtrees)


def test_parts_of_an_unknown_job_are_solved_again(path):
    shutil.copytree(DATA / "format-1" / "unfinished", path)
    (path / "run.json").write_bytes(b"")
    assert make_run(path, OTHER_JOB, stop_after=2).size == 2


@pytest.mark.parametrize("identities", [None, 3, [[]]])
def test_a_damaged_list_of_identities_is_reported(path, identities):
    make_run(path, JOB, stop_after=2)
    description = json.loads((path / "run.json").read_text())
    (path / "run.json").write_text(json.dumps({**description, "identities": identities}))
    with pytest.raises(InputError, match=r"run\.json is damaged"):
        read_run(path)
