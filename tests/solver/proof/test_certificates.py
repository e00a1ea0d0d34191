"""The checker must say yes to what `certify` writes, and no to everything false."""

import ast
import json
import lzma
import random
import shutil
import subprocess
import sys
from itertools import product

import plain_rules
import pytest
from commands import answer, mijnlieff
from games import SMALL, SMALL_FLAGS, plain_start, random_game, random_rules, random_wide_rules
from paths import DATA, ROOT

from mijnlieff import InputError, Rules
from mijnlieff.proof import check
from mijnlieff.proof.certify import certify
from mijnlieff.results.data import CERTIFICATE

CHECKER = ROOT / "solver/proof/check.py"
OPENING = Rules().parse("pusher@b1 straight@d3 straight@a3 puller@a4 pusher@b3 puller@d4")


def parts_of(position):
    header, first, second, _ = lzma.decompress(certify(position).data).decode().split("\n")
    return json.loads(header), [first.split(), second.split()]


@pytest.fixture
def checked(tmp_path):
    def check_these(claim, strategies):
        text = "\n".join([json.dumps(claim), *map(" ".join, strategies)])
        (tmp_path / "proof.xz").write_bytes(lzma.compress(text.encode(), preset=0))
        return check.check(tmp_path / "proof.xz")

    return check_these


def test_the_checker_is_short_and_stands_alone():
    source = CHECKER.read_text()
    nodes = list(ast.walk(ast.parse(source)))
    imported = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    imported += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert len(source.splitlines()) <= 200
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names


@pytest.mark.slow
def test_the_shipped_certificate_passes_with_nothing_but_python(tmp_path):
    shutil.copy(CHECKER, tmp_path)
    printed = subprocess.check_output([sys.executable, "-I", "-S", "check.py", CERTIFICATE], cwd=tmp_path, text=True)
    assert printed.startswith("Verified. With perfect play: the second player wins by 1 line.")
    assert "Position: ..../..../..../....," in printed and "Board: xxxx/xxxx/xxxx/xxxx." in printed
    assert printed.count("2 pusher, 2 straight, 2 diagonal, 2 puller") == 2 and CERTIFICATE.stat().st_size < 2e6


@pytest.mark.parametrize("seed", range(40))
def test_its_rules_are_the_plain_rules_and_it_accepts_true_certificates(seed, checked):
    rng = random.Random(seed)
    rules = random_wide_rules(rng) if seed % 4 == 0 else random_rules(rng)
    positions, plains = zip(*random_game(rng, rules), strict=True)
    late = positions[max(0, len(positions) - rng.randint(1, 4 if seed % 4 == 0 else 6))]
    claim, strategies = parts_of(late)
    assert checked(claim, strategies)["margin"] == late.margin()
    game = check.Game(**claim["rules"])
    for position, plain in zip(positions, plains, strict=True):
        theirs = game.set_up(position.diagram)
        squares = [name for name, square in game.names.items() if square & theirs.allowed]
        moves = {f"{check.TILES[tile]}@{name}" for tile in theirs.own_hand for name in squares}
        assert moves == set(plain_rules.children(plain))
        assert (game.score(theirs.own) - game.score(theirs.other)) * (-1) ** theirs.player == position.lead


@pytest.fixture(scope="module")
def sound():
    return parts_of(OPENING)


def test_a_losing_move_is_refused_however_the_rest_goes(sound, checked):
    claim, (first, second) = sound
    losing = [move for move in OPENING.legal_moves() if OPENING.play(move).margin() < claim["margin"]]
    assert len(losing) == 4 and checked(claim, [first, second])
    for move in losing:
        tile, square = move.split("@")
        spelt = OPENING.rules.tiles[tile].letter + square
        best_after_it = parts_of(OPENING.play(move))[1][0]
        for rest in (first[1:], best_after_it):
            with pytest.raises(check.Refused, match="the first player's strategy"):
                checked(claim, [[spelt, *rest], second])


@pytest.mark.parametrize("seed", range(10))
def test_a_dropped_position_is_refused(sound, checked, seed):
    claim, strategies = sound[0], [list(each) for each in sound[1]]
    del strategies[seed % 2][random.Random(seed).randrange(len(strategies[seed % 2]))]
    with pytest.raises(check.Refused, match="strategy"):
        checked(claim, strategies)


@pytest.mark.parametrize("change", [-2, -1, 1, 2])
def test_an_overstated_claim_is_refused(sound, checked, change):
    with pytest.raises(check.Refused, match="strategy"):
        checked({**sound[0], "margin": sound[0]["margin"] + change}, sound[1])


@pytest.mark.parametrize(
    "swap", [{"hands": ["PPSSDDLL", "PPPSDDLL"]}, {"layout": "xxxx/xxxx/xxx./xxxx"}, {"hands": ["PPSSDDL", "PPSSDDLL"]}]
)
def test_swapped_rules_are_refused(sound, checked, swap):
    with pytest.raises(check.Refused):
        checked({**sound[0], "rules": {**sound[0]["rules"], **swap}}, sound[1])


@pytest.mark.parametrize(
    ("layout", "hand"),
    [
        ("xxxxx", "straight=3/puller=2"),
        ("xxx/x..", "diagonal=3/pusher=1"),
        ("xxxx/xx..", "pusher=1,puller=2/straight=2"),
    ],
)
def test_no_strategy_at_all_proves_too_much_of_a_tiny_game(layout, hand):
    """It tries every list of moves that the checker doesn't refuse part-way."""
    rules = Rules(layout, hand)
    game, margin = check.Game(**parts_of(rules.start())[0]["rules"]), plain_rules.minimax(plain_start(rules))
    start = game.set_up(rules.start().diagram)

    def can_prove(player, goal, moves):
        try:
            check.check_strategy(game, start, player, goal, " ".join(moves), float("inf"))
            return True
        except check.Refused as refusal:
            wants_more = str(refusal).startswith(f"move {len(moves) + 1} ")
        more = map("".join, product(set(game.hands[player]), game.names)) if wants_more else ()
        return any(can_prove(player, goal, [*moves, move]) for move in more)

    for player, truth in enumerate((margin, -margin)):
        assert can_prove(player, truth, []) and not can_prove(player, truth + 1, [])


def test_damaged_cut_and_oversized_files_are_refused_clearly(tmp_path):
    data, rng = certify(SMALL.start()).data, random.Random(2)
    text = lzma.decompress(data)
    flipped = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in rng.sample(range(len(data)), 20)]
    edits = [(b'"format": 1', b'"format": 2'), (b'"margin": 0', b'"margin": "0"'), (b'"xxx/', b'"' + b"x" * 99)]
    edits += [(b'"hands": [', b'"hands": [7, '), (b'".../', b'"\\u001b../'), (b'"block"', b"[]"), (b"\n", b"\xff\n")]
    bomb = lzma.compress(b" " * (check.MAX_BYTES + 9), preset=0)
    odd = [b"", b"[" * 100_000, b"7\n\n", data[:-1], data[: len(data) // 2], data + b"more", bomb]
    for content in [*flipped, *odd, *(text.replace(*edit) for edit in edits)]:
        (tmp_path / "proof").write_bytes(content)
        with pytest.raises(check.Refused):
            check.check(tmp_path / "proof")
    (tmp_path / "proof").write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))  # unpacked, and saved by an editor
    assert check.check(tmp_path / "proof")["margin"] == 0


@pytest.mark.parametrize(("limit", "value"), [("MAX_POSITIONS", 50), ("MAX_SECONDS", -1)])
def test_the_checker_keeps_to_its_limits(sound, checked, monkeypatch, limit, value):
    monkeypatch.setattr(check, limit, value)
    with pytest.raises(check.Refused, match="passes the limit"):
        checked(*sound)


@pytest.mark.slow
def test_the_commands(tmp_path):
    out = tmp_path / "proof.xz"
    made = answer("certify", "pusher@a1", *SMALL_FLAGS, "--out", out)
    assert {key: answer("verify", out)[key] for key in ("verified", "margin", "positions")} == {
        "verified": True,
        "margin": SMALL.parse("pusher@a1").margin(),
        "positions": made["positions"],
    }
    out.write_bytes(out.read_bytes()[:-9])
    done = mijnlieff("verify", out, "--json", status=1)
    assert not json.loads(done.stdout)["verified"] and "NOT verified: it is cut short" in done.stderr
    out.write_text("someone's notes")
    assert "won't be replaced" in mijnlieff("certify", *SMALL_FLAGS, "--out", out, status=2).stderr
    assert "for Mijnlieff" in mijnlieff("certify", "--game", "tictactoe", "--out", tmp_path / "b", status=2).stderr


@pytest.mark.parametrize("most", [1000, 300_000])
@pytest.mark.slow
def test_one_that_would_be_too_large_is_refused_with_the_limit(most):
    with pytest.raises(InputError, match=f"limit of {most:,} positions"):
        certify(Rules().start(), most)


def test_certificates_of_format_1_still_pass():
    assert check.check(DATA / "format-1" / "certificate.xz")["margin"] == 0
