"""The checker must say yes to what `certify` writes, and no to everything false."""

import ast
import io
import json
import lzma
import random
import shutil
import subprocess
import sys
from collections import Counter
from itertools import product

import plain_rules
import pytest
from commands import COMMAND, answer, mijnlieff
from games import SMALL, SMALL_FLAGS, plain_start, random_game, random_rules, random_wide_rules
from paths import DATA, ROOT

from mijnlieff import InputError, Rules
from mijnlieff.proof import check
from mijnlieff.proof.certify import certify
from mijnlieff.results.data import CERTIFICATE

CHECKER = ROOT / "solver/proof/check.py"
HEADER = {"kind": "mijnlieff certificate", "format": 1}
OPENING = Rules().parse("pusher@b1 straight@d3 straight@a3 puller@a4 pusher@b3 puller@d4")


def checking(content):
    return check.check(io.BytesIO(content))


def parts_of(position):
    header, first, second, _ = lzma.decompress(certify(position).data).decode().split("\n")
    return json.loads(header), [first.split(), second.split()]


@pytest.fixture
def checked():
    def check_these(claim, strategies):
        text = "\n".join([json.dumps(claim), *map(" ".join, strategies)])
        return checking(text.encode())

    return check_these


@pytest.mark.parametrize("checker", [CHECKER, CHECKER.with_name("check_mnk.py")])
def test_the_checkers_stand_alone(checker):
    nodes = list(ast.walk(ast.parse(checker.read_text())))
    imported = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    imported += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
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

    def can_prove(player, target, moves):
        try:
            check.check_strategy(game, start, player, target, " ".join(moves), float("inf"))
            return True
        except check.Refused as refusal:
            wants_more = str(refusal).startswith(f"move {len(moves) + 1} ")
        more = map("".join, product(set(game.hands[player]), game.names)) if wants_more else ()
        return any(can_prove(player, target, [*moves, move]) for move in more)

    for player, truth in enumerate((margin, -margin)):
        assert can_prove(player, truth, []) and not can_prove(player, truth + 1, [])


def test_damaged_cut_and_oversized_files_are_refused_clearly():
    data, rng = certify(SMALL.start()).data, random.Random(2)
    text = lzma.decompress(data)
    flipped = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in rng.sample(range(len(data)), 20)]
    edits = [(b'"format": 1', b'"format": 2'), (b'"margin": 0', b'"margin": "0"'), (b'"xxx/', b'"' + b"x" * 99)]
    edits += [(b'"hands": [', b'"hands": [7, '), (b'".../', b'"\\u001b../'), (b'"block"', b"[]"), (b"\n", b"\xff\n")]
    bomb = lzma.compress(b" " * (check.MAX_BYTES + 9), preset=0)
    odd = [b"", b"[" * 100_000, b"7\n\n", data[:-1], data[: len(data) // 2], data + b"more", bomb]
    for content in [*flipped, *odd, *(text.replace(*edit) for edit in edits)]:
        with pytest.raises(check.Refused):
            checking(content)
    # It is unpacked, and saved by an editor.
    assert checking(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))["margin"] == 0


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


@pytest.mark.parametrize(("most", "finds_the_margin"), [(1000, False), (11_000, True)])
def test_one_that_would_be_too_large_is_refused_with_the_limit(monkeypatch, most, finds_the_margin):
    monkeypatch.setattr("mijnlieff.proof.certify.MAX_POSITIONS", most)
    monkeypatch.setattr("mijnlieff.games.mijnlieff.search.strategy._PROJECTED_AFTER", 100)
    position = Rules().parse("pusher@b1 straight@d3 straight@a3")
    assert (position.rules.searcher().narrow(position, budget=5 * most).margin is not None) == finds_the_margin
    with pytest.raises(InputError, match=f"limit of {most:,} positions"):
        certify(position)


def test_certificates_of_format_1_still_pass():
    assert checking((DATA / "format-1" / "certificate.xz").read_bytes())["margin"] == 0


@pytest.mark.parametrize(
    ("rules", "position", "complaint"),
    [
        ({"hands": ["", "P"]}, ".../.../...", "each player needs a tile"),
        ({"hands": "PP"}, ".../.../...", "a bad hand"),
        ({"layout": ".xxx/.xxx/.xxx"}, "_.../_.../_...", "empty edge"),
        ({}, "PPP./s...// last=c2", "diagram"),
        ({}, "PPP./s.../.... last=c3", "not the shape"),
        ({}, "PPP/s.. last=c2", "not the shape"),
        ({}, ".../PPP/s../... last=c3", "not the shape"),
        ({"layout": "xxx/x.x/xxx"}, ".../.P./... last=b2", "on a gap"),
        ({}, ".../.../... last=a1", "last= must name"),
        ({}, "P../.../... last=a1", "last= must name"),
        ({}, "DD./.../... last=a3", "doesn't hold"),
    ],
)
def test_a_header_that_the_rules_forbid_is_refused(checked, rules, position, complaint):
    usual = {"layout": "xxx/xxx/xxx", "hands": ["PPPD", "S"], "gaps": "block", "opening": "outside"}
    with pytest.raises(check.Refused, match=complaint):
        checked({**HEADER, "rules": usual | rules, "position": position, "margin": 1}, [[], []])


def random_claim(rng):
    """Often with an empty hand, a finished game, or a diagram that doesn't fit."""
    layout = rng.choice(["xxx", "xxxx", "xx/xx", "xxx/x..", "x.x/x..", "x"])
    hands = ["".join(sorted(rng.choices("PSDL", k=rng.choice([0, 1, 1, 2, 2, 3, 3])), key="PSDL".index)) for _ in "12"]
    tiles = [*hands[0], *hands[1].lower(), *"." * rng.choice([0, 2, 6, 20]), *"." * layout.count("x")]
    rng.shuffle(tiles)
    rows = "".join(tiles.pop() if mark == "x" else mark for mark in layout) + rng.choice([""] * 9 + [".", "/P"])
    taken = [f"{chr(97 + x)}{y + 1}" for (x, y), mark in check.read_rows(rows).items() if mark.isalpha()]
    position = rows + "/" * (len(rows) == 1) + (f" last={rng.choice(taken)}" if taken else "")
    rules = {"layout": layout, "hands": hands, "gaps": rng.choice(["block", "cross"]), "opening": "outside"}
    return {**HEADER, "rules": rules, "position": position}


def plain_margin(claim):
    """None if the rules or the position are impossible."""
    rules = claim["rules"]
    try:
        hands = [{name: hand.count(tile) for tile, name in check.TILES.items()} for hand in rules["hands"]]
        game = Rules(rules["layout"], hands, rules["gaps"])
        diagram = game.parse(claim["position"]).picture
    except InputError:
        return None
    plain = plain_start(game)
    placed = [(square, letter) for square, letter in enumerate(diagram.letters) if letter != "."]
    for square, letter in sorted(placed, key=lambda each: each[0] == diagram.last):
        plain = plain._replace(player=int(letter.islower()))
        plain = plain_rules.place(plain, check.TILES[letter.upper()], game.board.cells[square])
    return plain_rules.minimax(plain)


@pytest.mark.parametrize("seed", range(4))
def test_no_strategy_lines_make_a_wrong_margin_pass(seed, checked):
    """It tries all the lines that the checker doesn't refuse part-way."""
    rng, seen = random.Random(seed), Counter()

    def line_for(claim, done, line):
        """One for the next player, after which the checker has no complaint about that player or the header."""
        player = len(done)
        try:
            checked(claim, [*done, line, []][:2])
        except check.Refused as refusal:
            if str(refusal).startswith(f"move {len(line) + 1} of the {check.PLAYERS[player]}"):
                moves = map("".join, product(set(claim["rules"]["hands"][player]), check.Game(**claim["rules"]).names))
                return next(filter(None, (line_for(claim, done, [*line, move]) for move in moves)), None)
            if player or "second player's" not in str(refusal):
                return None
        return [*done, line]

    def passes(claim):
        first = line_for(claim, [], [])
        return first and line_for(claim, first, [])

    for _ in range(40):
        claim = random_claim(rng)
        truth = plain_margin(claim)
        passing = [margin for margin in (-1000, -1, 0, 1, 2) if passes({**claim, "margin": margin})]
        assert passing == ([] if truth is None else [truth]), claim
        seen[truth is None, "" in claim["rules"]["hands"]] += 1
    assert len(seen) == 3


@pytest.mark.slow
def test_a_certificate_may_come_through_a_pipe():
    sound, false = DATA / "format-1" / "certificate.xz", DATA / "false-certificate.txt"
    for command, name in product(([*COMMAND, "verify"], [sys.executable, CHECKER]), ("-", "/dev/stdin")):
        assert subprocess.check_output([*command, name], input=sound.read_bytes()).startswith(b"Verified.")
        done = subprocess.run([*command, name], input=false.read_bytes(), capture_output=True)
        assert done.returncode == 1 and b"NOT verified: a bad hand" in done.stderr
    facts = answer("verify", sound)
    assert (facts["complete"], facts["rows_trusted"], facts["engine"]) == (True, 0, "independent")
