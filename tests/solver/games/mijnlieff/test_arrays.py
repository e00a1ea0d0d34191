import random
import threading
import time

import plain_rules
import pytest
from games import random_game, random_rules

from mijnlieff import InputError, Rules
from mijnlieff.analysis.sampling import random_positions
from mijnlieff.base.stopping import Stopped, StopToken
from mijnlieff.games.mijnlieff.effort import ONE_CALL_SECONDS


def spoiled(rng, rules, moves):
    """The moves with one added, replaced or misspelt. Some of these games are still legal."""
    at = rng.randrange(len(moves) + 1)
    word = rng.choice([*rules.placements, "", "pass", "push@a1", "PUSHER@A1", "pusher@a01", "pusher@z9", "é", "\t"])
    return " ".join([*moves[:at], word, *moves[at + rng.randrange(2) :]])


@pytest.mark.parametrize("seed", range(30))
def test_just_the_quick_unfinished_games_in_standard_notation_are_taken(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    played = [position for _ in range(20) for position, _ in random_game(rng, rules)]
    texts = [each.text for each in played] + [spoiled(rng, rules, each.moves) for each in played]
    texts += [f"{each.text} {move}" for each in played[-20:] for move in rules.placements]
    texts.append("pusher@a1 " * 1000)
    expected = []
    for text in texts:
        try:
            position = rules.parse(text)
        except InputError:
            continue
        if text and position.text == text and not position.is_over and position.effort() <= ONE_CALL_SECONDS:
            expected.append(position)
    many = rules.parse_many(texts)
    assert expected and many.texts == [each.text for each in expected]
    assert many.efforts == [each.effort() for each in expected]
    assert list(map(repr, many.keys())) == [repr(each.key) for each in expected]


@pytest.mark.parametrize("seed", range(20))
def test_the_margins_are_those_of_plain_minimax(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    late = {each.text: plain for _ in range(5) for each, plain in list(random_game(rng, rules))[1:][-4:-1]}
    many = rules.parse_many(list(late))
    assert many.texts == list(late)
    searcher = rules.searcher()
    solved = zip(late.values(), many.solve(searcher, brief=False), many.solve(searcher, brief=True), strict=True)
    for plain, (_, _, margin, best, options, _), brief in solved:
        expected = {move: plain_rules.minimax(child) for move, child in plain_rules.children(plain).items()}
        assert dict(options) == expected
        assert margin == brief[2] == plain_rules.minimax(plain)
        assert set(best) == {move for move in expected if expected[move] == margin}


@pytest.mark.parametrize("texts", [[], ["nonsense"]])
def test_there_may_be_nothing_to_take(texts):
    many = Rules().parse_many(texts)
    assert [*many.texts, *many.keys(), *many.solve(Rules().searcher(), brief=False)] == []


def test_another_thread_can_stop_the_kernel_part_way():
    searcher = Rules().searcher()
    texts = list(random_positions(Rules(), 10, (4, 4), seed=0))
    nodes = sum(cells[-1] for cells in Rules().parse_many(texts).solve(searcher, brief=False))
    many = Rules().parse_many(texts * 1000)
    token = StopToken()

    def stop_once_searching():
        while not token.nodes:
            time.sleep(0.001)
        token.stop()

    threading.Thread(target=stop_once_searching, daemon=True).start()
    with pytest.raises(Stopped):
        token.run(lambda: many.solve(searcher, brief=False))
    assert 0 < token.nodes < 500 * nodes
