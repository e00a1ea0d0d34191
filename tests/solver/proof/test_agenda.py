"""The tree and the agenda alone, against plain minimax, with results that come in any order."""

import random
from functools import cache

import pytest
from games import SMALL, random_rules

from mijnlieff import MnkRules
from mijnlieff.base.errors import Contradiction
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.searcher import Estimate
from mijnlieff.proof.agenda import Agenda
from mijnlieff.proof.tree import BoundsTree


def minimax_of(root):
    """It merges nothing but repeats of the very same position, so that a wrong key would show."""
    seen = {}

    @cache
    def value(board):
        position = seen[board]
        if position.is_over:
            return position.lead
        return (max if position.to_move == "first" else min)(map(margin, map(position.play, position.legal_moves())))

    def margin(position):
        board = getattr(position, "bits", None), position.owners, position.to_move
        seen.setdefault(board, position)
        return value(board)

    return margin


def late_position(rng):
    position = (
        MnkRules(*rng.choice([(3, 3, 3), (4, 3, 3), (4, 2, 3)])) if rng.random() < 0.3 else random_rules(rng)
    ).start()
    left = 4 if position.rules.tiles else 6
    while len(position.moves) < len(position.rules.board) - left:
        child = position.play(rng.choice(position.legal_moves()))
        if child.is_over:
            break
        position = child
    return position


def wild_estimator(rng):
    def estimates(position, _):
        moves = rng.sample(position.legal_moves(), len(position.legal_moves()))
        return {move: rng.choice([Estimate(), Estimate(rng.random(), rng.expovariate(0.1))]) for move in moves[1:]}

    return estimates


@pytest.mark.parametrize("seed", range(60))
def test_any_order_of_results_gives_the_minimax_value_and_only_true_bounds(seed):
    rng = random.Random(seed)
    root = late_position(rng)
    margin, tree, nodes, asked = minimax_of(root), BoundsTree(root), [], set()
    agenda, cores, running = Agenda(tree, wild_estimator(rng), nodes.append, 100), rng.choice([1, 2, 5, 50]), []
    while tree.root.bounds.margin is None:
        while len(running) < cores and (batch := agenda.take(rng.choice([5, 20]))):
            assert not any((goal.node, goal.target) in asked for goal in batch.goals)
            running.append(batch)
        if not running:  # Splitting alone reached the game's ends.
            break
        batch = running.pop(rng.randrange(len(running)))
        agenda.release(batch.goals)
        for goal in batch.goals[: rng.randint(0, len(batch.goals) + 2)]:
            asked.add((goal.node, goal.target))
            if rng.random() < 0.2:
                agenda.split(goal.node)
            else:
                agenda.learn(goal.node, Bounds.of_answer(goal.target, margin(goal.node.position) >= goal.target))
        for node in [tree.root, *nodes[-5:]]:
            assert node.low <= margin(node.position) <= node.high
    assert tree.root.bounds.margin == margin(root)
    assert agenda.take(5) is None and not any(agenda.is_open(goal) for each in running for goal in each.goals)


def test_one_core_asks_nothing_that_a_sequential_search_would_not():
    """With every guess wrong, it still tries a move only when those before it have failed."""
    root = MnkRules().parse("a1 b1")
    margin, tree, asked = minimax_of(root), BoundsTree(root), []
    agenda = Agenda(tree, lambda position, _: dict.fromkeys(position.legal_moves(), Estimate(0.01, 9)), [].append, 100)
    while tree.root.bounds.margin is None:
        (goal,) = agenda.take(9).goals
        asked.append((goal.node.position.moves[-1], goal.target))
        agenda.release([goal])
        agenda.learn(goal.node, Bounds.of_answer(goal.target, margin(goal.node.position) >= goal.target))
    assert asked == [("c1", 0), ("c1", 1), ("a2", 1)]


def test_twins_and_transpositions_are_one_node():
    tree = BoundsTree(MnkRules().start())
    tree.split(tree.root)
    assert list(tree.root.children) == ["a1", "b1", "b2"]
    assert tree.node(MnkRules().parse("a1 b2 b1")) is tree.node(MnkRules().parse("b3 b2 c3"))


def test_results_that_contradict_each_other_are_an_error():
    tree = BoundsTree(SMALL.start())
    tree.learn(tree.root, Bounds(None, 0))
    tree.split(tree.root)
    with pytest.raises(Contradiction, match="at least 1 and at most 0"):
        tree.learn(tree.root.children["pusher@a1"], Bounds(1, None))
