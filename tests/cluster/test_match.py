import csv
import io
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import sqrt

import plain_rules
import pytest
from commands import THREADS, answer, mijnlieff
from games import SMALL, plain_start, random_game, random_rules
from nodes import wait_until
from paths import DATA
from rivals import url_of
from runs import interrupted

from mijnlieff import LEVELS, IllegalMove, InputError, MijnlieffError, MnkRules, Rules, analyse, review
from mijnlieff.analysis import match as arena
from mijnlieff.cluster import dry_run, label, match
from mijnlieff.core.state import State
from mijnlieff.results import compare_runs, read_run, write_report
from mijnlieff.results.store import ownership
from mijnlieff.results.store.folder import RunFolder
from mijnlieff.results.store.url_folder import UrlFolder

QUIETLY = {"executor": "threads", "progress": False}
RANDOM_TICTACTOE = {"first": Fraction(737, 1260), "second": Fraction(121, 420), "draw": Fraction(8, 63)}


@pytest.fixture(scope="module")
def tictactoe(tmp_path_factory):
    return match(MnkRules(), "random", "random", 2000, out=tmp_path_factory.mktemp("match"), **QUIETLY)


def test_random_players_give_the_known_shares_of_tictactoe(tictactoe, tmp_path):
    flags = "--game tictactoe --first random --second random --games 20000 --depth 0"
    facts = answer("match", *flags.split(), "--out", tmp_path, *THREADS)
    assert facts["games"] == facts["first"] + facts["second"] + facts["draw"] == 20_000
    pooled = compare_runs(tictactoe, depth=0)  # Pooling must weigh each opening by its twins.
    for result, share in RANDOM_TICTACTOE.items():
        assert abs(facts[result] / 20_000 - share) < 3 * sqrt(share * (1 - share) / 20_000)
        assert abs(pooled[f"{result}_share"] - share) < 0.75 * (pooled[f"{result}_high"] - pooled[f"{result}_low"])


def test_openings_are_ranked_beside_their_exact_margins(tictactoe):
    firsts = compare_runs(tictactoe, depth=1)["openings"]
    assert [(row["moves"], row["margin"], row["copies"]) for row in firsts] == [
        ("b2", 0, 1),
        ("a1", 0, 4),
        ("b1", 0, 4),
    ]
    replies = compare_runs(tictactoe, first_move="c3")["openings"]
    assert [row["score"] for row in replies] == sorted((row["score"] for row in replies), reverse=True)
    assert (replies[0]["moves"], replies[0]["margin"]) == ("a1 b2", 0) and len(replies) == 5
    assert "c3 is a1, turned or mirrored" in mijnlieff("compare", tictactoe.path, "--first-move", "c3").stdout
    assert "mirrored" not in mijnlieff("compare", tictactoe.path, "--first-move", "a1").stdout
    for row in compare_runs(tictactoe, sort="margin")["openings"]:
        assert row["margin"] == MnkRules().parse(row["moves"]).margin()
        assert row["first_share"] == row["first"] / 2000 and row["first_low"] < row["first_share"] < row["first_high"]
        assert row["score"] == pytest.approx((row["second"] + row["draw"] / 2) / 2000)
    table = list(csv.DictReader(io.StringIO(mijnlieff("compare", tictactoe.path, "--csv").stdout)))
    assert len(table) == 12 and sum(int(row["games"]) for row in table) == tictactoe.games


def test_each_stored_game_is_legal_and_ends_as_it_says(tmp_path):
    rules = Rules("xxx/xxx/xxx", "pusher=2,straight=1,puller=2")
    run = match(rules.parse("pusher@b1"), "strong", "beginner", 3, out=tmp_path, **QUIETLY)
    rows = run.table.to_pylist()
    assert [row["game"] for row in rows] == [0, 1, 2] * (len(rows) // 3)
    assert len({row["moves"] for row in rows}) > len(rows) / 3
    for row in rows:
        plain = plain_start(rules)
        for move in row["moves"].split():
            plain = plain_rules.children(plain)[move]
        assert not plain_rules.children(plain) and plain_rules.minimax(plain) == row["final_margin"]
        assert row["moves"].startswith(row["opening"]) and len(row["opening"].split()) == 3
        assert [row["first_move"], row["reply"]] == row["moves"].split()[:2]


def test_perfect_play_never_gives_ground(tmp_path):
    for row in match(
        "straight@a1 straight@d1 straight@d4", "casual", "perfect", 2, 1, tmp_path, **QUIETLY
    ).table.to_pylist():
        assert row["final_margin"] <= row["opening_margin"] and not row["guesses"]
    end = Rules().parse(row["moves"]).history()
    assert not any(
        move.is_slip
        for move in review(f"{end[4].diagram} {' '.join(end[-1].moves[4:])}").moves
        if move.player == "second"
    )


def test_thinking_is_limited_by_nodes_so_that_guesses_repeat_too(monkeypatch, tmp_path):
    monkeypatch.setattr(arena, "THINKING_NODES", 3000)
    one, two = (match("pusher@a1", "perfect", "strong", 2, 1, tmp_path / str(n), workers=n, **QUIETLY) for n in (1, 2))
    assert one.table == two.table and compare_runs(one)["guesses"] > 0
    assert "as guesses" in " ".join(mijnlieff("compare", one.path).stdout.split())


@pytest.mark.parametrize("seed", range(6))
def test_a_quick_look_ahead_is_the_plain_one(seed):
    rng = random.Random(seed)
    for position, _ in random_game(rng, random_rules(rng)):
        for plies in (1, 2):
            assert position.leads_within(plies) == plain_leads(position, plies)
    position = MnkRules(4, 4, 3).start()
    while not position.is_over:
        assert [position.leads_within(plies) for plies in (1, 2)] == [plain_leads(position, plies) for plies in (1, 2)]
        position = position.play(rng.choice(position.legal_moves()))


def plain_leads(position: State, plies):
    def lead(child):
        best = max if child.to_move == "first" else min
        return child.lead if child.is_over or plies == 1 else best(plain_leads(child, plies - 1))

    return [lead(position.play(move)) for move in position.legal_moves()]


OWN_MODULE = """
def last_move(position):
    return position.legal_moves()[-1]

def exits(position):
    raise SystemExit(3)

def spins(position):
    while True: pass
"""
ON_RAY = """
import agent
from mijnlieff import Rules
from mijnlieff.cluster import label, match
small = Rules("xxx/xxx/xxx", "pusher=1,straight=1,diagonal=1,puller=1")
for executor, workers in ("ray", 2), ("threads", 1):
    match(small, agent.last_move, "strong", 20, out=f"match-{executor}", executor=executor, workers=workers, seed=5)
label(rules=small, random=200, plies=(2, 6), out="label-ray", workers=1)
"""


@pytest.mark.ray
def test_ray_gives_the_same_rows_as_threads_even_with_the_callers_own_module(on_cluster, tmp_path):
    (tmp_path / "agent.py").write_text(OWN_MODULE)
    subprocess.run([sys.executable, "-c", ON_RAY], cwd=tmp_path, check=True, timeout=300)
    assert read_run(tmp_path / "match-ray").table == read_run(tmp_path / "match-threads").table
    here = label(rules=SMALL, random=200, plies=(2, 6), out=tmp_path / "label", **QUIETLY)
    assert read_run(tmp_path / "label-ray").table == here.table


def test_a_stopped_match_resumes_with_the_same_games(tmp_path):
    def play(name, **options):
        return match(SMALL, "casual", LEVELS["strong"], 4, out=tmp_path / name, **{**QUIETLY, **options})

    part = interrupted(lambda: play("run", workers=1), tmp_path / "run", 30)
    assert not part.is_finished and compare_runs(part)["games"] == part.games == len(part.table)
    assert "unfinished" in mijnlieff("compare", part.path).stdout and "unfinished" in write_report(part).read_text()
    assert dry_run(match, SMALL, "casual", "strong", 4, out=part.path).reused == part.games
    assert play("run").table == play("whole").table != play("other", seed=1).table
    with pytest.raises(InputError, match="seed: 0 there, 1 here"):
        play("run", seed=1)


def test_a_players_own_function_is_held_to_the_rules(tmp_path):
    def play(first, name, **options):
        return match(SMALL, first, "random", 2, 1, tmp_path / name, **{**QUIETLY, **options})

    assert play(lambda position: analyse(position).best[0], "best").is_finished
    for number, wrong in enumerate(("pusher@z9", None, 3, "")):
        with pytest.raises(IllegalMove, match=r"the first player, <lambda>, after .*, gave no legal move"):
            play(lambda _, wrong=wrong: wrong, str(number))
    lock = threading.Lock()
    with pytest.raises(InputError, match="can't be sent to Ray"):
        play(lambda _: lock, "locked", executor="ray")


def nth_move(number, position):
    return position.legal_moves()[number]


def own_match(first, out, **options):
    return match(MnkRules(), first, "random", 2, 1, out, **{**QUIETLY, **options})


def test_an_own_players_games_are_reused_only_on_the_callers_word(tmp_path):
    stored = own_match(partial(nth_move, 0), tmp_path)
    for player in (partial(nth_move, 0), partial(nth_move, -1)):
        with pytest.raises(InputError, match="resume=True"):
            own_match(player, tmp_path)
    with pytest.raises(InputError, match="resume=True"):
        dry_run(match, MnkRules(), partial(nth_move, 0), "random", 2, 1, tmp_path)
    with pytest.raises(InputError, match="holds another run"):
        own_match(lambda position: nth_move(0, position), tmp_path, resume=True)
    again = own_match(partial(nth_move, 0), tmp_path, resume=True)
    assert again.cost.reused == 6 and again.table == stored.table


def test_two_own_players_of_one_name_that_begin_together_at_a_url_never_mix_their_games(tmp_path, monkeypatch):
    url = url_of(tmp_path / "run")
    both_found_it_empty = threading.Barrier(2, timeout=60)
    begin = UrlFolder.begin

    def begin_together(*args):
        both_found_it_empty.wait()
        begin(*args)

    monkeypatch.setattr(UrlFolder, "begin", begin_together)
    monkeypatch.setattr(ownership, "CLAIM_PAUSE_SECONDS", 0.05)
    monkeypatch.setattr(ownership, "CLAIM_TRIES", 100)
    write = RunFolder._write

    def write_slowly(*args):
        time.sleep(0.2)  # This gives a rival that the claim fails to keep out the time to get as far.
        write(*args)

    monkeypatch.setattr(RunFolder, "_write", write_slowly)
    have_moved = set()

    def agent(number, position):
        have_moved.add(number)
        return nth_move(number, position)

    players = [partial(agent, 0), partial(agent, -1)]
    with ThreadPoolExecutor(2) as threads:
        matches = {threads.submit(own_match, player, url): player for player in players}
    winner, loser = sorted(matches, key=lambda each: bool(each.exception()))
    assert isinstance(loser.exception(), InputError)
    assert have_moved == set(matches[winner].args)  # The loser was refused before it had any game to store.
    monkeypatch.undo()
    own_games = own_match(matches[winner], tmp_path / "winner").table
    assert read_run(url).table == winner.result().table == own_games
    assert own_games != own_match(matches[loser], tmp_path / "loser").table


def test_a_level_never_takes_the_games_of_an_own_player_with_its_name(tmp_path):
    def casual(position):
        return nth_move(0, position)

    for number, player in enumerate((casual, replace(LEVELS["casual"], plies=0))):
        own_match(player, tmp_path / str(number))
        with pytest.raises(InputError, match="holds another run"):
            own_match("casual", tmp_path / str(number), resume=True)
        with pytest.raises(InputError, match="resume=True"):
            own_match(player, tmp_path / str(number))


def test_a_stored_match_of_format_1_with_an_own_player_resumes(tmp_path):
    shutil.copytree(DATA / "format-1" / "unfinished-own-match", tmp_path / "run")
    stored = read_run(tmp_path / "run")
    assert compare_runs(stored)["levels"][0].startswith("nth_move#") and not stored.is_finished
    with pytest.raises(InputError, match="resume=True"):
        own_match(partial(nth_move, 0), tmp_path / "run")
    resumed = own_match(partial(nth_move, 0), tmp_path / "run", resume=True)
    assert resumed.cost.reused == stored.games > 0
    assert resumed.table == own_match(partial(nth_move, 0), tmp_path / "whole").table
    assert own_match(partial(nth_move, 0), tmp_path / "run", resume=True).cost.reused == 6


def raises(position):
    return 1 / 0


def exits(position):
    sys.exit(3)


def interrupts(position):
    raise KeyboardInterrupt


def sleeps(position):
    time.sleep(10**6)


def spins(position):
    while position: pass  # fmt: skip  # noqa: E701


def assert_blamed(player, evidence, tmp_path, **options):
    with pytest.raises(MijnlieffError) as failure:
        match("pusher@a1", "random", player, 1, 0, tmp_path / player.__name__, move_seconds=0.3, **options)
    message = str(failure.value)
    assert message.startswith(f"the second player, {player.__name__}, after pusher@a1, ")
    assert f", in {player.__name__}" in message and evidence in message
    assert "resume=True" in failure.value.__notes__[0]


FAULTS = {
    raises: "ZeroDivisionError",
    exits: "SystemExit: 3",
    interrupts: "KeyboardInterrupt",
    sleeps: "no move within `move_seconds=0.3`",
    spins: "no move within `move_seconds=0.3`",
}


@pytest.mark.parametrize("player", FAULTS)
def test_a_player_that_fails_or_hangs_ends_the_match_with_its_name_position_and_traceback(player, tmp_path):
    assert_blamed(player, FAULTS[player], tmp_path, **QUIETLY)
    wait_until(lambda: all(frame.f_code is not spins.__code__ for frame in sys._current_frames().values()), "its end")


@pytest.mark.ray
@pytest.mark.parametrize("name, evidence", [("exits", "SystemExit: 3"), ("spins", "no move within")])
def test_a_player_that_fails_or_hangs_on_ray_is_reported_alike(on_cluster, name, evidence, tmp_path, monkeypatch):
    (tmp_path / f"agent_{name}.py").write_text(OWN_MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    assert_blamed(getattr(__import__(f"agent_{name}"), name), evidence, tmp_path, workers=1, progress=False)


def test_the_time_limit_is_for_each_move_and_not_for_a_game(tmp_path):
    def slow(position):
        time.sleep(0.2)
        return nth_move(0, position)

    assert match(MnkRules(), slow, slow, 1, 0, tmp_path, move_seconds=0.8, **QUIETLY).is_finished


@pytest.mark.parametrize("setting", [{"move_seconds": 0}, {"move_seconds": "5"}, {"resume": "no"}])
def test_bad_settings_for_an_own_player_are_refused(setting, tmp_path):
    with pytest.raises(InputError, match=f"^{next(iter(setting))}: "):
        own_match(raises, tmp_path, **setting)


STUCK = """
import time
from mijnlieff import MnkRules
from mijnlieff.cluster import match
def stuck(position):
    print(flush=True)
    while True:
        try:
            time.sleep(10**6) if position.moves == ("a1",) else sum(range(1000))
        except BaseException:
            pass
match(MnkRules(), "random", stuck, 1, 1, "run", executor="threads", workers=2, progress=False)
"""


def test_ctrl_c_ends_a_script_whose_player_sleeps_on_one_thread_and_spins_on_another(tmp_path):
    with subprocess.Popen([sys.executable, "-c", STUCK], cwd=tmp_path, stdout=subprocess.PIPE) as script:
        try:
            assert script.stdout.read(2) == b"\n\n"
            script.send_signal(signal.SIGINT)
            assert script.wait(30) == -signal.SIGINT
        finally:
            script.kill()


def test_two_matches_show_which_rules_are_fairer(tictactoe, tmp_path):
    even = match(MnkRules(4, 4, 4), "random", "random", 300, 1, tmp_path / "even", **QUIETLY)
    found = compare_runs(tictactoe, even)
    assert found["fairer"] == "b" and compare_runs(even, even)["fairer"] is None
    assert {row["moves"]: (row["games_a"], row["games_b"]) for row in found["openings"]}["b2"] == (4000, 300)
    assert "B is fairer" in mijnlieff("compare", tictactoe.path, even.path).stdout
    assert "score_b" in mijnlieff("compare", tictactoe.path, even.path, "--first-move", "d4", "--csv").stdout
    assert "only with a match" in mijnlieff("compare", even.path, DATA / "format-1" / "finished", status=2).stderr


def test_the_report_has_each_opening_and_keeps_a_players_name_as_text(tmp_path):
    def player(position):
        return position.legal_moves()[0]

    player.__qualname__ = "<script>alert(1)</script>"
    run = match(MnkRules(), player, "random", 5, out=tmp_path / "run", **QUIETLY)
    page = write_report(run, first_move="c2").read_text()
    assert "<script" not in page and page.count("<tr>") == 6 + 4 + 3 + 12 and "<h2>After c2</h2>" in page
    assert "<script" not in run._repr_html_() and "final_margin" in run._repr_html_()


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--first casuel", "did you mean 'casual'"),
        ("--games 0", "games: 0 should be"),
        ("--games 9999999", "the limit is 10,000,000"),
        ("--depth auto", "depth:"),
        ("--depth 9", "limit"),
        ("--seed -1", "seed:"),
        ("a1 b1 a2 b2 a3 --game tictactoe", "already over"),
    ],
)
def test_bad_settings_are_refused(flags, message, tmp_path):
    assert message in mijnlieff("match", *flags.split(), cwd=tmp_path, status=2).stderr


def test_results_show_themselves_in_a_notebook():
    game = "pusher@b1 straight@d3 straight@a3 puller@a4 pusher@b3 pusher@d4 puller@b2 pusher@c1"
    analysis, judged = analyse(game)._repr_html_(), review(game)._repr_html_()
    assert "<svg" in analysis and analyse(game).line[0] in analysis
    assert "<svg" in judged and judged.count("<tr>") == 9 and "Move 4 decided" in judged
    assert "With perfect play" in read_run(DATA / "format-1" / "finished")._repr_html_()
    assert "<td" in read_run(DATA / "format-1" / "label")._repr_html_()
