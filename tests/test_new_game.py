"""A game that is defined wholly here can be solved, compared and reported. It is the example in docs/method.md."""

import re
from dataclasses import dataclass

import pytest

from mijnlieff import MijnlieffError, analyse
from mijnlieff.cli.main import main
from mijnlieff.cluster import prove, solve
from mijnlieff.core.game import Game
from mijnlieff.core.layout import Layout, mask_of
from mijnlieff.core.players import PLAYERS, winner_of
from mijnlieff.core.searcher import Searcher
from mijnlieff.core.state import State
from mijnlieff.games import GAMES, Maker


@dataclass(frozen=True)
class Coins(Game):
    """Coins lie in a row, and each turn takes one from either end. The richer player wins."""

    worths: str

    @property
    def board(self):
        return Layout.parse("x" * len(self.worths))

    def settings(self):
        return {"game": f"coins:{self.worths}"}

    def start(self):
        return Row(self)

    def in_words(self, margin):
        return f"the {winner_of(margin)} player is {abs(margin)} richer" if margin else "a draw"

    def searcher(self, table_mb=None):
        return Minimax()


class Row(State):
    def __init__(self, rules, moves=()):
        self._rules, self._moves, self._setup = rules, moves, None
        self.taken = [rules.board.by_name[move] for move in moves]
        self._lead = sum(int(rules.worths[square]) * (-1) ** ply for ply, square in enumerate(self.taken))

    rules = property(lambda self: self._rules)
    key = owners = property(lambda self: (mask_of(self.taken[::2]), mask_of(self.taken[1::2])))

    @property
    def to_move(self):
        return PLAYERS[len(self.moves) % 2] if self.legal_moves() else None

    def legal_moves(self):
        left = [name for name in self.rules.board.names if name not in self.moves]
        return tuple(dict.fromkeys(left[:1] + left[-1:]))

    def play(self, move):
        if move not in self.legal_moves():
            raise self.refusal(move, "it is not at an end")
        return Row(self.rules, (*self.moves, move))

    def effort(self):
        return 1e-3


class Minimax(Searcher):
    def search(self, position, target):
        answers = (self.probe(position.play(move), target) for move in position.legal_moves())
        return any(answers) if position.to_move == "first" else all(answers)


def test_it_is_solved_compared_and_reported(tmp_path, monkeypatch, capsys):
    def printed(*args, status=0):
        assert main(list(map(str, args))) == status
        return "".join(capsys.readouterr())

    monkeypatch.setitem(GAMES, "coins:WORTHS", Maker("coins:[0-9]+", lambda name: Coins(name.partition(":")[2])))
    monkeypatch.chdir(tmp_path)
    run = solve(Coins("3912"), executor="threads")  # 2 and then 9, against 3 and 1
    assert (run.margin, analyse(Coins("3912")).best) == (7, ("d1",))
    assert prove(Coins("3912"), executor="threads").margin == 7
    assert "is 7 richer" in printed(
        "solve", "--game", "coins:3912", "--depth", 1, "--executor", "threads", "--out", "b"
    )
    assert re.search(
        r"d1 +the first player is 7 richer.*\na1 +the second player is 5 richer", printed("compare", run.path)
    )
    assert "agree on every position that both know: 3" in printed("compare", run.path, "b")
    printed("report", run.path)
    assert "<h1>The first player is 7 richer</h1>" in run.path.with_name(f"{run.path.name}-report.html").read_text()
    assert "no published search" in printed("count", "--game", "coins:3912", status=2)
    assert "not a game of making lines" in printed("census", "--game", "coins:3912", status=2)
    monkeypatch.delitem(GAMES, "coins:WORTHS")
    refusal = printed("compare", run.path, status=2)
    assert "a game that this install doesn't know (game: 'coins:3912'" in refusal and "damaged" not in refusal


@pytest.mark.ray
def test_on_ray_a_game_that_the_workers_cannot_import_gets_a_remedy(on_cluster, tmp_path):
    with pytest.raises(MijnlieffError, match=r"Define it in a module that every node can import, .*`executor=threads`"):
        solve(Coins("3912"), out=tmp_path)
