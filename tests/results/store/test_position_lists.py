"""The lists of positions that `label` reads: each row in gives one row out, or the whole file is refused."""

import gzip
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from commands import THREADS, mijnlieff
from games import SMALL
from paths import DATA

from mijnlieff import InputError, MnkRules
from mijnlieff.cluster import label
from mijnlieff.results import read_run

QUIETLY = {"executor": "threads", "progress": False}
INPUTS = DATA / "inputs"
A = "pusher@a1 puller@c2"
B = "straight@b1"


def labelled(out, *args, **options):
    return label(*args, out=out, brief=True, **QUIETLY, **options).table.to_pylist()


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\ufeff{A}\r\n\r\n# no\r\n{B}  # yes\r\n,,\r\n",
        f"Club night\n\nmoves\n{A}\n  \n{B}\n",
        f'"{A}"\n"{B}"\n',
        f"moves\n{A.replace(' ', ', ')}\n{B}\n",
        f'\r\n{{"id": 1, "Moves": "{A}"}}\r\n\r\n{{"Moves": "{B}", "name": "Zoë"}}',
        f'id,moves,note\n1,"{A.replace(" ", ", ")}","two\nlines"\n,,\n2,{B},\n',
        f"\ufeffsep=;\r\nClub games;;\r\n;;\r\nId; Moves ;Name\r\n1;{A};Zoë\r\n2;{B};\r\n",
        f"MOVES\tscore\n{A}\t1,5\n{B}\n",
        f'"id","moves"\n"1","{A}"\n"2","{B}"\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_list_as_people_save_it_reads_like_a_clean_one(text, encoding, tmp_path):
    (tmp_path / "list.csv").write_bytes((text.lstrip("\ufeff") if encoding == "utf-16" else text).encode(encoding))
    assert [row["moves"] for row in labelled(tmp_path / "run", tmp_path / "list.csv", SMALL)] == [A, B]


@pytest.mark.parametrize(
    "text, flags, message",
    [
        (f"id,line\n1,{A}\n", [], "choose from id, line"),
        (f"id,line\n1,{A}\n", ["--column", "lines"], "did you mean 'line'"),
        (f"moves,diagram\n{A},\n", [], "choose one with --column"),
        (f'id,moves,note\n1,"{A}\n2,{B},\n3,{B},\n', [], "line 2"),
        ("PK\x03\x04", [], "save the sheet as CSV"),
        ("PAR1 and no more", [], "can't be read as Parquet"),
        (f'moves,note\n{A},"x\n{B},y\n{B},"z"\n{B},\n', [], "the quote that opens on line 2 never closes"),
        (f'moves\n{A}\n"{B}', [], "the quote that opens on line 3 never closes"),
        (f'moves,note\n{A},"x"y\n', [], "line 2 is not valid CSV"),
        (f"{A}\nmoves\n{B}\n", [], "line 1 is above the header"),
        (f"Club night\np 1;line;p2\n1;{A};2\n", [], "choose from p 1, line, p2"),
        (f'{{"moves": "{A}"}}\n{{"moves": ', [], "can't be read as JSON Lines"),
        (f'{{"id": 1, "line": "{A}"}}', [], "choose from id, line"),
        (f'[\n"{A}",\n"{B}"\n]', [], "that is a JSON array"),
        ("\0\1\2 binary", [], "it is not text"),
        ((INPUTS / "game.sgf").read_text(), [], "SGF is not read"),
        ((INPUTS / "unclosed-quote.csv").read_text(), [], "the quote that opens on line 2 never closes"),
        ("\n# nothing\n", [], "there are none"),
        (A, ["--random", "5"], "or else --random"),
    ],
)
def test_what_is_ambiguous_or_unreadable_is_named(text, flags, message, tmp_path):
    (tmp_path / "list.csv").write_text(text)
    assert message in mijnlieff("label", "list.csv", *flags, cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "runs").exists()


def test_a_row_of_a_table_is_never_read_in_part(tmp_path):
    (tmp_path / "list.csv").write_text(f"id,moves\n1,{A.replace(' ', ',')}\n2,\n3,start\n")
    errors = [row["error"] for row in labelled(tmp_path / "run", tmp_path / "list.csv", SMALL)]
    assert "line 2: it has more cells" in errors[0] and "line 3: the cell is empty" in errors[1] and errors[2] is None


def test_parquet_tables_and_runs_are_lists_too(tmp_path):
    table = pa.table({"Line": [A.split(), [], None], "id": [1, 2, 3]})
    pq.write_table(table, tmp_path / "list.parquet")
    for number, source in enumerate((table, tmp_path / "list.parquet", table["Line"])):
        rows = labelled(tmp_path / str(number), source, SMALL, column=None if number == 2 else "line")
        assert [row["moves"] for row in rows] == [A, "", None]
    solved = read_run(DATA / "format-1" / "finished")
    again = label(solved.path, out=tmp_path / "again", brief=True, **QUIETLY)  # It uses that run's rules.
    assert again.job.boards == solved.job.boards and again.table["margin"] == solved.table["margin"]


@pytest.mark.parametrize(
    "name, status, margins", [("one-column.csv", 2, [-1, None, None, 1]), ("positions.jsonl", 0, [-1, -2])]
)
def test_every_row_keeps_its_index(name, status, margins, tmp_path):
    mijnlieff("label", INPUTS / name, "--brief", "--out", tmp_path, *THREADS, status=status)
    assert read_run(tmp_path).table["margin"].to_pylist() == margins


def test_joined_squares_are_moves_and_no_title(tmp_path):
    rows = labelled(tmp_path, INPUTS / "joined-moves.txt", MnkRules(6, 6, 4))
    assert [row["moves"] for row in rows] == ["d3 e5 f6", "d4 e4 d5"]


def test_without_a_header_an_unreadable_line_is_a_bad_row(tmp_path):
    text = f'Club night\n{A}\n""\n#N/A\n#REF!\n"{A}\n{B}\n'
    rows = labelled(tmp_path, io.BytesIO(text.encode()), SMALL)
    assert [row["moves"] for row in rows] == [None, A, None, None, None, None, B]
    assert [row["error"][:7] for row in rows if row["error"]] == [f"line {number}:" for number in (1, 3, 4, 5, 6)]
    printed = mijnlieff("analyse", "-", "--layout", SMALL.layout, "--brief", "--json", input=text, status=2).stdout
    assert ["error" in line for line in printed.splitlines()] == [row["moves"] is None for row in rows]


def test_a_json_row_without_moves_is_a_bad_row(tmp_path):
    text = '{"moves": ["pusher@a1"]}\n{"id": 2}\n{"moves": null}\n{"moves": []}'
    rows = labelled(tmp_path, io.BytesIO(text.encode()), SMALL)
    assert [row["moves"] for row in rows] == ["pusher@a1", None, None, ""]


def test_gzip_and_a_folder_of_parquet_give_the_rows_of_the_plain_file(tmp_path):
    moves = [A, B, "start", "pusher@b2"]
    text = "\n".join(["moves", *moves]).encode()
    (tmp_path / "list.csv").write_bytes(text)
    (tmp_path / "list.csv.gz").write_bytes(gzip.compress(text))
    for name, part in {"day=2/part.parquet": moves[3:], "day=1/1.parquet": moves[1:3], "day=1/0.parquet": [A]}.items():
        (tmp_path / "parts" / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table({"moves": part}), tmp_path / "parts" / name)
    (tmp_path / "parts" / "_SUCCESS").touch()
    for name in ("list.csv", "list.csv.gz", "parts"):
        rows = labelled(tmp_path / f"{name}-run", tmp_path / name, SMALL)
        assert [row["moves"] for row in rows] == [A, B, "", None]


def test_a_cut_gzip_and_a_stray_file_in_a_folder_are_refused(tmp_path):
    folder = tmp_path / "parts"
    folder.mkdir()
    with pytest.raises(InputError, match="there are no files"):
        labelled(tmp_path / "run", folder)
    pq.write_table(pa.table({"moves": [A]}), folder / "a.parquet")
    (folder / "list.gz").write_bytes(gzip.compress(f"{A}\n".encode() * 1000)[:-12])
    with pytest.raises(InputError, match=r"can't be read as Parquet: .*list\.gz"):
        labelled(tmp_path / "run", folder)
    with pytest.raises(InputError, match="can't be read as gzip"):
        labelled(tmp_path / "run", folder / "list.gz")
