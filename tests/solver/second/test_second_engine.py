"""The second engine, against the plain rules and an independent solver's values."""

import ast
import ctypes
import random
import subprocess
import sys

import plain_rules
import pytest
from games import random_game, random_rules, random_wide_rules, reference
from paths import ROOT

from mijnlieff import Rules
from mijnlieff.base.stopping import StopToken
from mijnlieff.core.searcher import Hints
from mijnlieff.proof.referee import Referee
from mijnlieff.second.rules import Board
from mijnlieff.second.search import HINT_FUNCTION, SecondEngine


@pytest.fixture(scope="module", autouse=True)
def loaded_as_an_audit_loads_it():
    Referee(Rules()).prober()


def board_of(rules):
    return Board(rules.layout, rules.hand, rules.gaps, rules.opening, rules.reach)


def any_game(seed):
    rng = random.Random(seed)
    rules = (random_wide_rules if seed % 3 == 0 else random_rules)(rng)
    return rules, list(random_game(rng, rules))


def late_positions(game):
    """Yield a game's last positions, with their margins by plain minimax or, where that is slow, the first engine."""
    for position, plain in game:
        empties = len(plain_rules.empty(plain))
        size = empties ** min(empties, sum(map(len, plain.hands)))
        if size <= 7**7:
            yield position, plain_rules.minimax(plain) if size <= 5**5 else position.margin()


def has_margin(probe, position, margin):
    return [probe(position, target) for target in (margin, margin + 1)] == [True, False]


def hints_from(function):
    compiled = HINT_FUNCTION(function)
    return Hints(ctypes.cast(compiled, ctypes.c_void_p).value, (0, 0), 0, compiled)


@pytest.mark.slow
def test_a_fresh_process_runs_it_from_the_cache():
    program = """
from mijnlieff import Rules
from mijnlieff.proof.referee import Referee
from mijnlieff.second.search import search
probe = Referee(Rules()).prober().probe
print([probe("pusher@a1 pusher@c3 diagonal@a3 pusher@b2", target) for target in (-2, -1)], len(search.stats.cache_hits))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[True, False] 1\n"


def test_it_imports_nothing_from_the_package():
    sources = [path.read_text() for path in (ROOT / "solver/second").glob("*.py")]
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    modules = [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    modules += ["." * node.level + node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert ".rules" in modules and not [name for name in modules if name.startswith(("mijnlieff", ".."))]


@pytest.mark.parametrize("seed", range(60))
def test_its_rules_are_the_plain_ones(seed):
    rules, game = any_game(seed)
    board = board_of(rules)
    for first, plain in game:
        position, children = board.parse(first.text), plain_rules.children(plain)
        assert sorted(position.legal_moves()) == sorted(children) and position.lead == plain_rules.lead(plain)
        assert position.to_move == (("first", "second")[plain.player] if children else None)
        assert not first.ply or board.parse(first.diagram)[2:] == position[2:]


@pytest.mark.parametrize("seed", range(20))
def test_it_merges_just_the_positions_that_the_first_engine_does(seed):
    rules = random_rules(random.Random(seed))
    board, start = board_of(rules), rules.start()
    after = [each.play(move) for each in map(start.play, start.legal_moves()[:12]) for move in each.legal_moves()]
    pairs = {(each.key, board.parse(each.text).key) for each in after if not each.is_over}
    assert len(pairs) == len({first for first, _ in pairs}) == len({second for _, second in pairs})


@pytest.mark.parametrize("text", ["pusher@b2", "pusher@a1 puller@a2", "pusher@z9", "a1", "queen@a1", "P/ last=a1"])
def test_it_refuses_what_is_no_game(text):
    with pytest.raises((LookupError, ValueError)):
        board_of(Rules()).parse(text)


@pytest.mark.parametrize("seed", range(60))
def test_its_search_is_minimax_whatever_the_hints(seed):
    rules, game = any_game(seed)
    rng, board, asked = random.Random(seed), board_of(rules), []

    def at_random(*args):
        asked.append(args)
        return rng.getrandbits(63)

    def illegal(_, __, own, other, *rest):
        # These are a square that is taken, and moves that don't exist.
        return (own | other).bit_length() - 1 | 0x7F_FE_9F << 8

    def worst(_, __, own, other, own_hand, other_hand, allowed, gain):
        widest = max((32 * tile + at for tile in range(4) for at in range(len(board.cells)) if allowed >> at & 1),
                     key=lambda move: (board.reach[move // 32][move % 32] & ~(own | other)).bit_count())  # fmt: skip
        return widest * 0x01010101

    late = list(late_positions(game))
    for hints in (None, *map(hints_from, (at_random, illegal, worst))):
        engine = SecondEngine(board, hints)
        for position, margin in late:
            assert has_margin(engine.probe, board.parse(position.text), margin)
    assert asked or engine.nodes <= 2 * len(game)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["positions", "wide-positions"])
def test_it_gives_the_reference_values_with_the_first_engines_hints(name):
    probers = {}
    for row in reference(name)[:: 2 if name == "positions" else 7]:
        rules = Rules(row["layout"], row["hand"], row["gaps"])
        if rules not in probers:
            probers[rules] = Referee(rules).prober()
        assert has_margin(probers[rules].probe, rules.parse(row["moves"]).text, int(row["margin"])), row


@pytest.mark.slow
def test_good_hints_save_nodes_and_bad_ones_change_no_answer():
    rules = Rules()
    board, rng, nodes = board_of(rules), random.Random(0), []
    for hints in (rules.searcher(0).hints(), None, hints_from(lambda *_: rng.getrandbits(32))):
        engine = SecondEngine(board, hints)
        for row in [each for each in reference("positions") if Rules(each["layout"], each["hand"]) == rules][:2]:
            assert has_margin(engine.probe, board.parse(row["moves"]), int(row["margin"]))
        nodes.append(engine.nodes)
    assert nodes[0] < nodes[1] < nodes[2]


@pytest.mark.slow
def test_a_search_that_is_stopped_leaves_nothing_false():
    prober = Referee(Rules()).prober()
    outcomes = [StopToken().run(lambda: prober.within("", 0, 0.01)).outcome for _ in range(3)]
    assert outcomes[0] == "outgrown" and has_margin(prober.probe, "", -1)
