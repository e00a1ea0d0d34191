"""The checker in formal/: that its proof is whole, that its statements are the real games, and what it accepts."""

import io
import json
import lzma
import random
import re
import shutil
import subprocess

import plain_mnk
import plain_rules
import pytest
from forged_draws import FORGERIES, SOUND, forged
from games import random_game, random_rules, random_wide_rules
from paths import DATA, ROOT

from mijnlieff import MnkRules, Rules
from mijnlieff.proof import check, check_mnk
from mijnlieff.proof.certify import certify
from mijnlieff.results.data import CERTIFICATE, DRAW_CERTIFICATES

pytestmark = [pytest.mark.needs_lean, pytest.mark.slow]

FORMAL = ROOT / "formal"
PROGRAMS = FORMAL / ".lake/build/bin"
OPENING = Rules().parse("pusher@b1 straight@d3 straight@a3 puller@a4 pusher@b3 puller@d4")


@pytest.fixture(scope="module", autouse=True)
def built():
    assert shutil.which("lake"), "--lean needs Lean's `lake` on the PATH: see docs/formal.md"
    subprocess.run(["lake", "build"], cwd=FORMAL, check=True)


@pytest.fixture
def lean(tmp_path):
    """Return what the checker prints about some bytes."""

    def run(content):
        (tmp_path / "certificate").write_bytes(content)
        done = subprocess.run([PROGRAMS / "check", tmp_path / "certificate"], capture_output=True, text=True)
        assert (done.returncode, bool(done.stdout), bool(done.stderr)) in ((0, True, False), (1, False, True))
        assert done.stdout.startswith("Verified. ") or done.stderr.startswith("NOT verified: ")
        return done.stdout + done.stderr

    return run


def verified(margin):
    return f"Verified. Mijnlieff: with perfect play, the first player's score less the second's is {margin}.\n"


def test_the_theorem_rests_on_the_three_standard_axioms():
    source = "import Main\n#print axioms check_sound\n#print axioms main"
    printed = subprocess.check_output(["lake", "env", "lean", "--stdin"], input=source, cwd=FORMAL, text=True)
    axioms = "depends on axioms: [propext, Classical.choice, Quot.sound]"
    assert printed.splitlines() == [f"'check_sound' {axioms}", f"'main' {axioms}"]


def test_no_source_changes_what_is_run_or_what_the_statements_mean():
    escapes = "sorry|axiom|unsafe|partial|opaque|extern|export|implemented_by|csimp|native_decide|bv_decide|initialize"
    meanings = "instance|macro|macro_rules|notation|syntax|elab|run_cmd|set_option|attribute"
    sources = [path for path in FORMAL.rglob("*.lean") if ".lake" not in path.parts]
    assert len(sources) > 10
    for path in sources:
        assert not re.findall(rf"\b(?:{escapes}|{meanings})\b|#eval", path.read_text("utf-8")), path
        if path.parent.name == "Statement":
            assert not re.findall(r"(?m)^import (?!Statement\.)", path.read_text("utf-8")), path


def test_the_documented_command_accepts_the_standard_game(tmp_path):
    (tmp_path / "standard").write_bytes(lzma.decompress(CERTIFICATE.read_bytes()))
    command = ["lake", "exe", "check", tmp_path / "standard"]
    printed = subprocess.check_output(command, cwd=FORMAL, text=True, timeout=60)
    assert printed.startswith(verified(-1) + "Board: [a1, b1, c1, d1, a2, b2, c2, d2, a3, b3, c3, d3, a4, b4, c4, d4].")
    assert (
        printed.count("has [] and holds [pusher, pusher, straight, straight, diagonal, diagonal, puller, puller]") == 2
    )
    assert printed.endswith("Allowed next: [a1, b1, c1, d1, a2, d2, a3, d3, a4, b4, c4, d4].\n")


@pytest.mark.parametrize("path", DRAW_CERTIFICATES, ids=lambda path: path.name)
def test_it_accepts_the_shipped_draws(lean, path):
    columns, rows, k = path.name.split("-")[1:4]
    claim = f"Verified. {k} in a row on {columns} columns and {rows} rows is a draw.\n"
    assert lean(lzma.decompress(path.read_bytes())) == claim


def test_it_accepts_a_draw_that_uses_all_64_squares(lean):
    assert lean(lzma.decompress(certify(MnkRules(8, 8, 6).start()).data)).startswith(
        "Verified. 6 in a row on 8 columns"
    )


def test_it_accepts_a_certificate_of_the_first_release_however_it_is_saved(lean):
    text = lzma.decompress((DATA / "format-1" / "certificate.xz").read_bytes())
    assert lean(text).startswith(verified(0)) and lean(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")) == lean(text)


def replayed(games):
    """Return, for each position of each game, what the trusted statement says: mover, lead, value and legal moves."""
    text = "".join(f"{json.dumps(rules)}\t{' '.join(moves)}\n" for rules, moves in games)
    lines = subprocess.check_output([PROGRAMS / "replay"], input=text, text=True).splitlines()
    return [(mover, int(lead), value, sorted(moves)) for mover, lead, value, *moves in map(str.split, lines)]


def rules_of(seed):
    """Return a random source, and rules from it that have the four standard tiles."""
    rng = random.Random(seed)
    rules = Rules() if seed % 4 == 1 else random_wide_rules(rng) if seed % 4 == 0 else random_rules(rng)
    return rng, Rules(rules.layout, rules.hand, rules.gaps, rules.opening)


def test_the_statement_of_mijnlieff_is_the_game():
    games, expected, passes, endings = [], [], 0, set()
    for rng, rules in map(rules_of, range(160)):
        settings = {name: rules.settings()[name] for name in ("layout", "gaps", "opening")}
        hands = [[rules.tiles[kind].letter * count for kind, count in hand.items()] for hand in rules.start().hands]
        games.append((settings | {"hands": list(map("".join, hands))}, moves := []))
        before = None
        for position, plain in random_game(rng, rules):
            if before:
                moves.append(next(move for move, child in plain_rules.children(before).items() if child == plain))
                passes += before.player == plain.player
            before = plain
            value = str(plain_rules.minimax(plain)) if len(plain_rules.empty(plain)) <= 4 else "?"
            assert set(position.legal_moves()) == set(plain_rules.children(plain))
            expected.append((check.PLAYERS[plain.player], position.lead, value, sorted(position.legal_moves())))
        endings.add((bool(plain_rules.empty(plain)), *map(bool, plain.hands)))
    assert replayed(games) == expected
    assert passes > 50 and len(endings) == 7  # The board can be full or not, and either hand empty or not.


def test_the_statement_of_mnk_is_the_game():
    rng, games, expected, results = random.Random(1), [], [], set()
    for sizes in [(3, 3, 3), (4, 3, 3), (2, 5, 3), (4, 4, 4), (5, 4, 4), (9, 6, 5), (8, 8, 5), (2, 2, 1)] * 8:
        position, plain = MnkRules(*sizes).start(), plain_mnk.start(*sizes)
        games.append((dict(zip(("columns", "rows", "k"), sizes, strict=True)), moves := []))
        while True:
            value = str(plain_mnk.minimax(plain)[0]) if plain.marks.count(".") <= 4 else "?"
            expected.append((check.PLAYERS[position.ply % 2], position.lead, value, sorted(position.legal_moves())))
            if position.is_over:
                break
            moves.append(move := rng.choice(position.legal_moves()))
            position, plain = position.play(move), plain_mnk.children(plain)[move]
        results.add(position.lead)
    assert replayed(games) == expected and results == {-1, 0, 1}


def parts_of(position):
    header, *strategies, _ = lzma.decompress(certify(position).data).decode().split("\n")
    return json.loads(header), [strategy.split() for strategy in strategies]


def joined(claim, strategies):
    return "\n".join([json.dumps(claim), *map(" ".join, strategies)]).encode()


@pytest.mark.parametrize("seed", range(40))
def test_it_accepts_a_true_margin_of_any_rules_and_no_other(lean, seed):
    rng, rules = rules_of(seed)
    positions = [position for position, _ in random_game(rng, rules)]
    late = positions[max(0, len(positions) - rng.randint(1, 4 if seed % 4 == 0 else 8))]
    claim, strategies = parts_of(late)
    assert lean(joined(claim, strategies)).startswith(verified(late.margin()))
    for change in (-1, 1):
        assert "player's strategy: " in lean(joined(claim | {"margin": claim["margin"] + change}, strategies))


@pytest.mark.parametrize("seed", range(10))
def test_a_dropped_or_added_move_is_refused(lean, seed):
    claim, strategies = parts_of(OPENING)
    strategy = strategies[seed % 2]
    strategy.append(strategy[-1])
    assert "moves left over" in lean(joined(claim, strategies))
    del strategy[-1], strategy[random.Random(seed).randrange(len(strategy))]
    assert f"{check.PLAYERS[seed % 2]} player's strategy: " in lean(joined(claim, strategies))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"komi": 1}, 'the rule "komi" is unknown'),
        ({"hands": ["", "PPSSDDLL"]}, "a bad hand"),
        ({"hands": ["PPSSDDLL", "PPSSDDL"]}, "doesn't hold"),
        ({"hands": ["PPSSDDLL", "PPPSSDDDLLL"]}, "player's strategy"),
        ({"layout": "xxxx/xxxx/xxx./xxxx"}, "is no move"),
        ({"layout": "xxxx/xxxx/xxxx"}, "not the shape"),
        ({"gaps": "jump"}, "the rule for gaps is unknown"),
    ],
)
def test_other_rules_are_refused(lean, change, complaint):
    claim, strategies = parts_of(OPENING)
    assert complaint in lean(joined(claim | {"rules": claim["rules"] | change}, strategies))


def test_a_true_certificate_of_changed_tiles_is_refused(lean):
    data = certify(Rules("3x3", "pusher=2,diagonal=2", reach="diagonal=knight").start()).data
    assert check.check(io.BytesIO(data)) and 'the rule "reach" is unknown' in lean(lzma.decompress(data))


def test_what_is_no_certificate_is_refused(lean):
    for content in [b"", b"7\n\n", b"[" * 9_999, b"[" * 100_000, CERTIFICATE.read_bytes()]:
        assert lean(content).startswith("NOT verified: ")
    assert "a bad hand" in lean((DATA / "false-certificate.txt").read_bytes())


@pytest.mark.parametrize("kind", FORGERIES)
def test_a_forged_draw_is_refused(lean, kind):
    assert re.match(f"NOT verified: .*{FORGERIES[kind]}", lean(forged(kind)))


def test_the_checker_in_python_accepts_no_changed_draw_that_this_refuses(lean):
    rng, accepted = random.Random(3), 0
    for _ in range(300):
        changed = bytearray(SOUND)
        changed[rng.randrange(SOUND.index(b"\n") + 1, len(SOUND))] ^= 1 << rng.randrange(6)
        try:
            check_mnk.check(io.BytesIO(changed))
        except check_mnk.Refused:
            continue
        assert lean(changed).startswith("Verified.")
        accepted += 1
    assert 0 < accepted < 100
