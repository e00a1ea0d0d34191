import json
import random
import subprocess
import sys
from collections import Counter
from math import factorial

import plain_mnk
import plain_rules
import pytest

from mijnlieff import MnkRules, Rules
from mijnlieff.cli.main import main
from mijnlieff.studies.census import sequences
from mijnlieff.studies.census.take import take_census


def plain_layers(start, children):
    """For each ply, the ways to reach each game."""
    layer = {start: 1}
    while True:
        following = Counter()
        for game, ways in layer.items():
            for child in children(game).values():
                following[child] += ways
        if not following:
            return
        yield (layer := following)


def census_json(capsys, *arguments):
    assert main(["census", "--json", *arguments]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_standard_game(capsys):
    found = census_json(capsys)
    assert found["games"] == 1_306_868_040_455_904
    assert found["perft"][:7] == [48, 1152, 26_272, 557_472, 10_131_640, 166_215_000, 2_271_554_872]


def test_plies_leave_out_the_totals(capsys):
    found = census_json(capsys, "--plies", "3")
    assert found["perft"] == [48, 1152, 26_272] and "games" not in found
    found = census_json(capsys, "--game", "tictactoe", "--plies", "99")
    assert len(found["perft"]) == 9 and not {"games", "results", "positions"} & found.keys()


def test_tictactoe(capsys):
    found = census_json(capsys, "--game", "tictactoe")
    assert (found["games"], found["results"]) == (255_168, {"first": 131_184, "second": 77_904, "draw": 46_080})
    assert (found["positions"], found["positions_up_to_symmetry"]) == (5478, 765)
    assert found["positions_up_to_symmetry_by_ply"] == [3, 12, 38, 108, 174, 204, 153, 57, 15]
    assert main(["census", "--game", "tictactoe"]) == 0
    assert capsys.readouterr().out.startswith("255,168 possible games")


@pytest.mark.slow
def test_four_by_four():
    four, three = take_census(MnkRules(4, 4, 4)), take_census(MnkRules(4, 4, 3))
    assert (four.games, 1 + sum(four.positions)) == (15_038_733_958_272, 9_722_011)
    assert four.classes[:8] == (3, 33, 219, 1413, 5514, 20122, 50215, 112379)
    assert four.classes[8:] == (179510, 245690, 245690, 193318, 110452, 41870, 10489, 1059)
    assert (1 + sum(three.positions), 1 + sum(three.classes)) == (6_036_001, 756_387)


@pytest.mark.parametrize("sizes", [(4, 2, 3), (2, 4, 2), (7, 1, 3), (3, 3, 2), (1, 1, 1), (3, 2, 1)])
def test_mnk_matches_plain_counting(sizes):
    census, layers = take_census(MnkRules(*sizes)), list(plain_layers(plain_mnk.start(*sizes), plain_mnk.children))
    assert census.perft == tuple(layer.total() for layer in layers)
    assert census.positions == tuple(map(len, layers))
    ends = [(game.won, ways) for layer in layers for game, ways in layer.items() if not plain_mnk.children(game)]
    assert list(census.results.values()) == [sum(ways for won, ways in ends if won == each) for each in (1, -1, 0)]


@pytest.mark.parametrize("seed", range(16))
def test_mijnlieff_matches_plain_counting(seed):
    rng = random.Random(seed)
    cells = rng.sample(range(9), rng.randint(1, 6))
    layout = "/".join("".join("x" if 3 * y + x in cells else "." for x in range(3)) for y in range(3))
    hand = [Counter(rng.choices(plain_rules.KINDS, k=size)) for size in [3, rng.randint(1, 3)][: 1 + seed % 2]]
    rules = Rules(layout, hand, rng.choice(["block", "cross"]), rng.choice(["outside", "anywhere"]))
    start = plain_rules.start(rules.layout, rules.hand, rules.gaps, rules.opening, rules.reach)
    census, layers = take_census(rules), list(plain_layers(start, plain_rules.children))
    assert census.perft == tuple(layer.total() for layer in layers)
    ends = [sum(ways for game, ways in layer.items() if plain_rules.is_over(game)) for layer in layers]
    assert census.finished == tuple(ends)


@pytest.mark.parametrize("safe_total", [1, 500, sequences._SAFE_TOTAL])
def test_wide_and_narrow_counts_agree(monkeypatch, safe_total):
    monkeypatch.setattr(sequences, "_SAFE_TOTAL", safe_total)
    assert take_census(Rules("xxx/xxx/xxx", "pusher=1,straight=1,diagonal=1,puller=1")).games == 1_614_464


def test_counts_pass_64_bits():
    """No two squares touch, so only a Pusher hands the turn over, and every empty square is always legal."""
    rules = Rules("x.x.x.x/......./x.x.x.x/......./x.x.x.x/......./x.x.x.x", "pusher=3,straight=2,diagonal=2,puller=2")

    def after(hands):
        own, other = hands
        rests = {tile: (*own[:tile], own[tile] - 1, *own[tile + 1 :]) for tile in range(4) if own[tile]}
        return {tile: (rest, other) if tile and any(other) else (other, rest) for tile, rest in rests.items()}

    tile_orders = [layer.total() for layer in plain_layers(((3, 2, 2, 2),) * 2, after)][:16]
    expected = tuple(orders * factorial(16) // factorial(16 - ply) for ply, orders in enumerate(tile_orders, 1))
    assert max(expected) > 2**64
    assert take_census(rules).perft == expected


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(["--plies", "0"], "the least is 1"), (["--plies", "x"], "invalid int"), (["--game", "mnk:5,5,4"], "is 16")],
)
def test_bad_input(capsys, arguments, complaint):
    assert main(["census", *arguments]) == 2
    assert complaint in capsys.readouterr().err


def test_a_fresh_process_runs_from_the_cache():
    output = subprocess.check_output([sys.executable, "-m", "mijnlieff.cli", "census", "--plies", "3"], text=True)
    assert output.startswith("26,272 sequences of 3 placements.")
