"""Plays a match's games. Each depends on its seed alone, and not on what was played before it or how fast."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import NamedTuple

from mijnlieff.base.errors import IllegalMove, InputError
from mijnlieff.base.stopping import StopToken, raise_if_stopped
from mijnlieff.core.game import Game
from mijnlieff.core.searcher import Searcher
from mijnlieff.core.state import State

from .judge import Judge
from .opponent import Choice, Level, Thought, think

THINKING_NODES = 60_000_000  # about three seconds, and more than any move of the standard game takes
_MOST_OPENING_SECONDS = 3  # by `State.effort`: the margin of a larger opening is not tried
_THOUGHTS_KEPT, _TABLE_NODES_A_SECOND = 50_000, 200e6

Agent = Callable[[State], str | Choice]  # a `Level` is one


class Played(NamedTuple):
    moves: str
    final_margin: int
    opening_margin: int | None  # exact, if it was found within the limit
    opening_nodes: int
    guesses: int  # the moves that were meant to be perfect, and are not proved so
    nodes: int  # of the levels' thinking, whether it was done now or remembered


class Arena:
    def __init__(self, game: Game, table_mb: float | None) -> None:
        self._game, self._searcher = game, game.searcher(table_mb)
        self._thought = lru_cache(_THOUGHTS_KEPT)(self._think)
        self._margin = lru_cache(_THOUGHTS_KEPT)(self._search)

    def play(self, opening: State, first: Agent, second: Agent, seed: str) -> Played:
        """Raises `IllegalMove` if a player makes one."""
        position, chance, guesses, nodes = opening, Random(seed), 0, 0
        while to_move := position.to_move:
            player = first if to_move == "first" else second
            if not isinstance(player, Level):
                raise_if_stopped()
                position = _after_own_move(position, player)
                continue
            if not (move := player.glance(position, chance)):
                thought, spent = self._thought(position.diagram)
                move, guesses, nodes = chance.choice(thought.moves), guesses + thought.is_guess, nodes + spent
            position = position.play(move)
        raise_if_stopped()
        return Played(position.text, position.lead, *self._margin(opening), guesses, nodes)

    def _think(self, diagram: str) -> tuple[Thought, int]:
        position, limit = self._game.parse(diagram), StopToken(nodes=THINKING_NODES)
        searcher = self._emptied(position)
        thought = think(position, Judge(searchers=lambda _: searcher), "fast", limit)
        raise_if_stopped()  # or a thought that was cut short would be remembered
        return thought, limit.nodes

    def _search(self, opening: State) -> tuple[int | None, int]:
        if opening.effort() > _MOST_OPENING_SECONDS:
            return None, 0
        return self._emptied(opening).narrow(opening, budget=THINKING_NODES).margin, self._searcher.nodes

    def _emptied(self, position: State) -> Searcher:
        """What is left in the table would change where a limit of nodes falls."""
        self._searcher.clear_table(nodes=int(position.effort() * _TABLE_NODES_A_SECOND))
        return self._searcher


def _after_own_move(position: State, player: Agent) -> State:
    move = player(position)
    try:
        return position.play(move.move if isinstance(move, Choice) else move)
    except InputError as error:
        where = f"after {position.text}" if position.text else "at the start"
        raise IllegalMove(f"the {position.to_move} player's function gave no legal move {where}: {error}") from None
