"""A tile's reach as data. The tests that draw random rules hold the searches and checkers to plain minimax with it."""

import random

import plain_rules
import pytest
from commands import THREADS, answer, mijnlieff
from games import SMALL, SMALL_FLAGS, plain_start, random_game, random_reach

from mijnlieff import IllegalMove, InputError, Rules, ablation, census
from mijnlieff.results import opening_book, read_run

PLUS = ".x./xox/.x."
UP_AND_RIGHT = "xx/ox"


def allowed(reach, move="diagonal@b2", **rules):
    position = Rules(opening="anywhere", reach=reach, **rules).parse(move)
    return "pass" if position.passed else " ".join(position.rules.board.names[at] for at in position.legal_squares())


@pytest.mark.parametrize(
    ("pattern", "squares"),
    [
        ("knight", "d1 d3 a4 c4"),
        ("queen", "a1 b1 c1 a2 c2 d2 a3 b3 c3 b4 d4"),
        ("not:queen", "d1 d3 a4 c4"),
        ("puller", "a1 b1 c1 a2 c2 a3 b3 c3"),
        ("anywhere", "a1 b1 c1 d1 a2 c2 d2 a3 b3 c3 d3 a4 b4 c4 d4"),
        ("not:anywhere", "pass"),
        (PLUS, "b1 a2 c2 b3"),
        ("..x/.../o..", "d4"),
        ("x/o", "b3"),
    ],
)
def test_each_pattern_allows_its_squares(pattern, squares):
    assert allowed({"diagonal": pattern}) == squares


def test_a_gap_stops_a_queen_as_it_does_a_straight_and_stops_no_picture():
    row = {"layout": "xx.xx", "move": "diagonal@b1"}
    assert allowed("diagonal=queen", **row) == "a1" and allowed("diagonal=queen", gaps="cross", **row) == "a1 d1 e1"
    assert allowed("diagonal=not:queen", **row) == "d1 e1" and allowed("diagonal=o.x", **row) == "d1"
    with pytest.raises(IllegalMove, match="a gap in the board stops diagonal@b1"):
        Rules("xx.xx", reach="diagonal=queen").parse("diagonal@b1 pusher@d1")
    with pytest.raises(IllegalMove, match="the next tile goes a knight's move away"):
        Rules(reach="diagonal=knight").parse("diagonal@a1 pusher@b2")


@pytest.mark.parametrize(
    "written",
    [
        f"puller={PLUS},diagonal=not:knight",
        f" DIAG = Not: Knight; pull={PLUS.upper()},",
        f"diagonal=not:knight puller={PLUS} pusher=pusher straight=straight",
        "diagonal=not:knight,pusher=not:puller,puller=...../..x../.xox./..x../...../",
        {"puller": "\n. x .\r\nx o x\r\n. x .\n", "Diagonal": "not:knight"},
    ],
)
def test_every_spelling_gives_the_same_rules(written):
    rules = Rules(reach=written)
    assert rules.reach == f"diagonal=not:knight,puller={PLUS}" and rules == Rules(reach=rules.reach)


@pytest.mark.parametrize(
    ("reach", "cause"),
    [
        ("diagonal", "a tile and its pattern"),
        ("diagonal:knight", "a tile and its pattern"),
        ("diagonal=", "a pattern is missing"),
        ("diagonal=not:", "a pattern is missing"),
        ("bishop=knight", "'bishop' is not a tile"),
        ("diagonal=nite", "neither a pattern's name nor a picture"),
        ("diagonal=knigth", "did you mean 'knight'?"),
        ("diagonal=not:not:knight", "neither a pattern's name nor a picture"),
        ("diagonal=knight,diag=queen", "diagonal is given twice"),
        ("diagonal=.x./x.x/.x.", "exactly one o for the tile, and has 0"),
        ("diagonal=oxo", "exactly one o for the tile, and has 2"),
        ("diagonal=x/xox/x", "rows of different lengths"),
        ("diagonal=x//o", "rows of different lengths"),
        ("diagonal=x0x", "has '0'"),
        ("diagonal=o" + "x" * 15, "the limit of 15"),
        ("diagonal=o" + "x" * 10**6, "the limit of 2,000"),
        ({"diagonal": 3}, "expected a pattern for diagonal"),
        (["diagonal=knight"], "expected text"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_anything_else_is_refused_with_the_cause(reach, cause):
    with pytest.raises(InputError, match=r"^reach: ") as refusal:
        Rules(reach=reach)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("pattern", "count"), [("knight", 8), ("xox", 4), ("x/o", 2), (UP_AND_RIGHT, 2), ("..x/o..", 1)]
)
def test_the_board_keeps_only_the_symmetries_of_the_reach(pattern, count):
    assert len(Rules(reach={"puller": pattern}).board.symmetries) == count


@pytest.mark.parametrize("seed", range(6))
def test_on_a_square_board_every_way_of_merging_mirror_images_gives_plain_minimax(seed, tmp_path):
    rng = random.Random(seed)
    rules = Rules(
        "3x3", "pusher=1,diagonal=1,puller=1", opening="anywhere", reach=random_reach(rng) | {"pusher": UP_AND_RIGHT}
    )
    flags = ["--layout", rules.layout, "--hand", rules.hand, "--opening", "anywhere", "--reach", rules.reach]
    start = plain_start(rules)
    margins = {move: plain_rules.minimax(child) for move, child in plain_rules.children(start).items()}
    margin = answer("solve", *flags, *THREADS, "--out", tmp_path / "run")["margin"]
    tree = read_run(tmp_path / "run").tree()
    assert {move: tree.margin(rules.parse(move)) for move in margins} == margins and margin == max(margins.values())
    assert answer("verify", tmp_path / "run", "--all", *THREADS, "--out", tmp_path / "audit")["complete"]
    assert answer("certify", *flags, "--out", tmp_path / "proof.xz")["margin"] == margin
    assert f"Changed tiles: {rules.reach}." in mijnlieff("verify", tmp_path / "proof.xz").stdout
    mijnlieff("book", tmp_path / "run", tmp_path / "book.parquet")
    options = answer("analyse", *flags, "--book", tmp_path / "book.parquet")["options"]
    assert {each["move"]: each["margin"] for each in options} == margins
    assert {row.margin for row in ablation(rules, 10**6)} - {None} == {margin}
    layer = [start]
    for count in census(rules, 3).perft:
        layer = [child for each in layer for child in plain_rules.children(each).values()]
        assert count == len(layer)
    plain_rules.minimax.cache_clear()


def test_the_last_three_squares_need_no_mutual_reach():
    rng = random.Random(3)
    for _ in range(25):
        rules = Rules(
            "xxx/xxx",
            "pusher=2,straight=1,puller=1",
            reach={kind: rng.choice(["ox", "xo", "x/o", "o/x", "oxx"]) for kind in plain_rules.KINDS},
        )
        searcher = rules.searcher(0.01)
        for _ in range(4):
            for position, plain in random_game(rng, rules):
                if position.ply >= 2:
                    assert searcher.margin(position) == plain_rules.minimax(plain), position


def test_nothing_that_is_stored_serves_another_reach(tmp_path):
    knight = ["--reach", "diagonal=knight"]
    for first, second in ([], knight), (knight, []), (knight, ["--reach", "diagonal=queen"]):
        command = [
            "solve",
            *SMALL_FLAGS,
            *THREADS,
            "--depth",
            1,
            "--out",
            tmp_path / str(len(first + second) + bool(first)),
        ]
        mijnlieff(*command, *first)
        assert "holds another run (reach: " in mijnlieff(*command, *second, status=2).stderr
    mijnlieff("book", tmp_path / "2", tmp_path / "book.parquet")
    assert (
        "other rules"
        in mijnlieff("analyse", *SMALL_FLAGS, *knight, "--book", tmp_path / "book.parquet", status=2).stderr
    )
    assert opening_book(rules=Rules("5x5")) and not opening_book(rules=Rules("5x5", reach="diagonal=knight"))
    assert not opening_book(rules=Rules(reach="diagonal=knight"))
    assert "no proof" in mijnlieff("prove", "--layout", "5x5", *knight, "--shipped", status=2).stderr
    assert "only --gaps" in mijnlieff("atlas", *knight, "--shipped", status=2).stderr
    assert "reach" not in Rules(reach="diagonal=diagonal").settings()


@pytest.mark.parametrize(
    ("config", "reaches"),
    [
        ('[reach]\ndiagonal = "knight"\npuller = """\n.x.\nxox\n.x.\n"""', [f"diagonal=knight,puller={PLUS}"]),
        ('reaches = ["", "diagonal=knight", {puller = "queen"}]', [None, "diagonal=knight", "puller=queen"]),
        ('[Reach]\npusher = ["pusher", "knight"]\npuller = ["queen"]', ["puller=queen", "pusher=knight,puller=queen"]),
    ],
)
def test_a_config_gives_a_table_or_lists_to_sweep(config, reaches, tmp_path):
    (tmp_path / "sweep.toml").write_text(f'layout = "{SMALL.layout}"\nhand = "{SMALL.hand}"\n{config}')
    facts = answer("atlas", "--config", tmp_path / "sweep.toml", *THREADS, "--out", tmp_path / "run")
    run = read_run(tmp_path / "run")
    assert [board.get("reach") for board in facts["boards"]] == run.table["reach"].to_pylist() == reaches
    assert run.margins == {rules: rules.start().margin() for rules in run.job.boards}


def test_a_key_below_the_table_is_named_and_repeated_flags_add_up(tmp_path):
    (tmp_path / "late.toml").write_text('[reach]\ndiagonal = "knight"\ndepth = 1')
    assert "other keys above [reach]" in mijnlieff("solve", "--config", tmp_path / "late.toml", status=2).stderr
    facts = answer("census", "--plies", 1, "--reach", "puller=queen", "--reach", "diagonal=knight")
    assert facts["rules"]["reach"] == "diagonal=knight,puller=queen"


def test_a_changed_tile_shows_its_pattern():
    tiles = Rules(reach={"puller": UP_AND_RIGHT}).tiles
    assert tiles["puller"].picture == "...../..xx./..ox./...../....." and tiles["puller"].icon.count("h.01") == 3
    assert tiles["pusher"] == Rules().tiles["pusher"] and tiles["pusher"].picture == "xxxxx/x...x/x.o.x/x...x/xxxxx"
