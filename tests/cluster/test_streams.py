"""`verify` and `label`, given open files and runs that are not whole."""

import io
import shutil

import pytest
from paths import DATA
from runs import add_rows

from mijnlieff import InputError, MijnlieffError
from mijnlieff.cluster import audit, label, verify
from mijnlieff.results import read_run

STORED = DATA / "format-1"


def test_a_stream_is_not_mistaken_for_a_file_named_as_a_dash(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(STORED / "finished" / "subtrees.parquet", "-")
    with pytest.raises(MijnlieffError, match="damaged"):
        verify(io.BytesIO(b"PAR1 and no more"), sample=0)


def test_the_callers_file_stays_open_and_must_be_of_bytes():
    with open(STORED / "finished" / "subtrees.parquet", "rb") as file:
        assert verify(file, sample=0).margin == 0 and not file.closed
    with pytest.raises(InputError, match="open for bytes"):
        verify(io.StringIO("text"))


def test_an_unfinished_run_is_no_list_of_positions():
    with pytest.raises(InputError, match="is an unfinished run"):
        label(STORED / "unfinished")


def test_an_audit_does_not_resume_from_an_illegal_row(tmp_path):
    shutil.copytree(STORED / "unfinished-audit", tmp_path / "audit")
    add_rows(tmp_path / "audit", [read_run(tmp_path / "audit").subtrees[0]._replace(moves="pusher@z9")])
    with pytest.raises(MijnlieffError, match="'pusher@z9' are illegal"):
        audit(STORED / "proof", tmp_path / "audit", executor="threads")
