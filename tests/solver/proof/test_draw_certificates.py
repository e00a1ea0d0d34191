"""The checker of m,n,k draws must say yes to what `certify` writes, and no to everything false."""

import io
import lzma
import random
import shutil
import subprocess
import sys
import tracemalloc
from itertools import product

import plain_mnk
import pytest
from commands import answer, mijnlieff
from forged_draws import FORGERIES, SOUND, forged
from paths import ROOT

from mijnlieff import InputError, MnkRules
from mijnlieff.cluster import verify
from mijnlieff.proof import check, check_mnk
from mijnlieff.proof.certify import certify
from mijnlieff.proof.referee import Referee
from mijnlieff.results.data import DRAW_CERTIFICATES

pytestmark = pytest.mark.xdist_group("breaker")  # One process then compiles it for all these tests.


def checking(content):
    return check_mnk.check(io.BytesIO(content))


@pytest.mark.parametrize("path", DRAW_CERTIFICATES, ids=lambda path: path.name)
def test_the_shipped_certificates_pass_with_nothing_but_python(tmp_path, path):
    shutil.copy(ROOT / "solver/proof/check_mnk.py", tmp_path)
    printed = subprocess.check_output([sys.executable, "-I", "-S", "check_mnk.py", path], cwd=tmp_path, text=True)
    columns, rows, k = path.name.split("-")[1:4]
    assert printed.startswith(
        f"Verified. With perfect play: a draw.\nGame: {k} in a row on {columns} columns and {rows}"
    )
    assert path.stat().st_size < 2e6


@pytest.mark.parametrize("sizes", [(4, 4, 4), (8, 6, 5), (8, 8, 6), (3, 21, 6), (14, 1, 3)])
def test_it_accepts_what_certify_writes(sizes):
    made = certify(MnkRules(*sizes).start())
    claim = checking(made.data)
    assert (tuple(claim["rules"].values()), claim["margin"], claim["positions"]) == (sizes, 0, made.positions)


def test_only_draws_of_the_smallest_boards_get_certificates():
    certified = 0
    for sizes in product(range(1, 5), (1, 2), range(1, 5)):
        try:
            data = certify(MnkRules(*sizes).start()).data
        except InputError:
            continue
        assert checking(data)["margin"] == plain_mnk.minimax(plain_mnk.start(*sizes))[0] == 0
        certified += 1
    assert certified == 8  # Two have only one line of two squares, and the rest have lines of three or four.


@pytest.mark.parametrize("sizes", [(3, 3, 3), (4, 3, 3), (6, 5, 4), (9, 4, 4), (8, 8, 4), (2, 2, 1)])
def test_a_board_where_blocking_is_not_enough_is_refused(sizes):
    with pytest.raises(InputError, match="no way to block every line"):
        certify(MnkRules(*sizes).start())


def test_the_writer_carries_on_after_each_piece_even_with_a_small_table(monkeypatch):
    rules = MnkRules(7, 7, 5)
    list(rules.searcher(1).defence(rules.start()))  # It must be compiled with the real size of a piece.
    monkeypatch.setattr("mijnlieff.games.mnk.search.breaker.writer.PIECE_BYTES", 2000)
    pieces = [piece for piece, _ in rules.searcher(0.05).defence(rules.start())]
    assert len(pieces) > 20 and check_mnk.holds(rules.mnk, 0, rules.board.everywhere, False, pieces)


def test_the_forger_copies_a_certificate_exactly():
    assert forged("none") == SOUND


@pytest.mark.parametrize("kind", FORGERIES)
def test_a_forgery_is_refused(kind):
    with pytest.raises(check_mnk.Refused, match=FORGERIES[kind]):
        checking(forged(kind))


def test_a_proof_serves_only_the_position_that_it_is_about():
    body, board = [SOUND.partition(b"\n")[2]], (1 << 49) - 1
    without_centre = board ^ 1 << 24
    assert check_mnk.holds((7, 7, 5), 0, board, False, body)
    assert not check_mnk.holds((7, 7, 5), 0, without_centre, False, body)
    rules = MnkRules(7, 7, 5)
    after_a_reply = []
    rules.checked_searcher(lambda *asked: after_a_reply.extend(asked[3]) or True, 1).probe(rules.parse("d4"), 1)
    assert check_mnk.holds((7, 7, 5), 0, without_centre, True, after_a_reply)
    assert not check_mnk.holds((7, 7, 5), 0, without_centre, False, after_a_reply)


def test_damaged_files_are_refused_clearly():
    data, rng = lzma.compress(SOUND, preset=0), random.Random(2)
    flipped = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in rng.sample(range(len(data)), 10)]
    edits = [(b'"format": 1', b'"format": 2'), (b'"rows": 7', b'"rows": 70'), (b'"k": 5', b'"k": "5"'), (b"\n", b"")]
    odd = [b"", b"[" * 100_000, b"7\n", data[:-1], data + b"more", SOUND + b"\n", SOUND[:-99] + b"\xff" * 99]
    for content in [*flipped, *odd, *(SOUND.replace(*edit, 1) for edit in edits)]:
        with pytest.raises(check_mnk.Refused):
            checking(content)


def test_it_reads_in_pieces_and_keeps_to_its_limit(monkeypatch):
    monkeypatch.setattr(check_mnk, "PIECE_BYTES", 1000)
    monkeypatch.setattr(check, "MAX_BYTES", 1000)  # `verify` reads so much to learn what kind of file it has
    assert verify(io.BytesIO(SOUND)).margin == verify(io.BytesIO(lzma.compress(SOUND, preset=0))).margin == 0
    monkeypatch.setattr(check_mnk, "MAX_POSITIONS", 20)
    with pytest.raises(InputError, match="limit of 20 positions"):
        certify(MnkRules(7, 7, 5).start())
    bomb = lzma.compress(SOUND + bytes(8 << 20), preset=0)
    tracemalloc.start()
    with pytest.raises(check_mnk.Refused, match="limit of 20 positions"):
        checking(bomb)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 << 20


def test_an_audit_relies_on_the_checker(monkeypatch):
    """The full search alone needs over a hundred times as many nodes as are allowed here."""
    verdicts, holds = [], check_mnk.holds
    monkeypatch.setattr(check_mnk, "holds", lambda *asked: verdicts.append(holds(*asked)) or verdicts[-1])
    prober = Referee(MnkRules(8, 6, 5)).prober(16)
    assert (prober.probe("", 1), prober.probe("", 0), prober.probe("d3 a1 e3 a2 c3 h6", 1)) == (False, True, True)
    assert verdicts == [True, True] and prober.nodes() < 30_000


@pytest.mark.slow
def test_the_commands(tmp_path):
    out = tmp_path / "draw.xz"
    out.write_bytes(DRAW_CERTIFICATES[0].read_bytes())  # A certificate may be replaced.
    made = answer("certify", "--game", "mnk:4,4,4", "--out", out)
    assert answer("verify", out) == {
        **{"verified": True, "complete": True, "margin": 0, "engine": "independent", "rows_trusted": 0},
        **{"rules": {"columns": 4, "rows": 4, "k": 4}, "position": "start", "positions": made["positions"]},
    }
    out.write_bytes(forged("a dropped pair"))
    assert "NOT verified: position 1: a defence leaves a line open" in mijnlieff("verify", out, status=1).stderr
    with pytest.raises(InputError, match="of the empty board"):
        certify(MnkRules(4, 4, 4).parse("a1"))
