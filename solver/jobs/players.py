"""The players of a match. One may be the caller's own function, which can change between runs, fail or hang."""

import ctypes
import inspect
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import wait
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Self

from mijnlieff.analysis.book import Book
from mijnlieff.analysis.match import Arena, Contestant, Played
from mijnlieff.analysis.opponent import LEVELS, Choice, Level, level_named
from mijnlieff.base.carrying import carry, unpacked
from mijnlieff.base.errors import IllegalMove, InputError, MijnlieffError, expect
from mijnlieff.base.stopping import Stopped, StopToken, raise_if_stopped
from mijnlieff.core.state import State

MOVE_SECONDS = 300  # This is the default time limit for one move of the caller's own player.
_POLL_SECONDS = 0.1
_STORED_HASH = re.compile(r"(.*)#[0-9a-f]{6}")

Agent = Callable[[State], str | Choice]


class PlayerFailed(MijnlieffError):
    """The caller's own player raised an exception, exited or passed its time limit."""


@dataclass(frozen=True)
class OwnPlayer:
    name: str
    function: Agent | bytes  # It is pickled to bytes by `packed`.
    move_seconds: float

    def choose(self, position: State) -> str:
        function = unpacked(self.function) if isinstance(self.function, bytes) else self.function
        move = function(position)
        return move.move if isinstance(move, Choice) else move

    def packed(self) -> Self:
        """Return a copy whose function is pickled for Ray, together with its module unless that is installed."""
        module = inspect.getmodule(getattr(self.function, "func", self.function))
        return replace(self, function=carry(self.name, self.function, module))


MatchPlayer = Level | OwnPlayer


def player_of(argument: str, player: str | Agent, move_seconds: float) -> MatchPlayer:
    """Return the player that the argument `first` or `second` of a match describes."""
    expect(argument, player, str | Callable, "a level's name, or a function from a position to a move")
    expect("move_seconds", move_seconds, Real, "a number of seconds")
    if isinstance(move_seconds, bool) or not move_seconds > 0:
        raise InputError(f"move_seconds: {move_seconds} should be a number above 0")
    if isinstance(player, str):
        return level_named(argument, player)
    if isinstance(player, Level):
        return replace(player, name=_own_name(player.name)) if is_own(player) else player
    function = getattr(player, "func", player)  # This unwraps a `partial`.
    name = getattr(function, "__qualname__", type(function).__qualname__)
    return OwnPlayer(_own_name(name.rpartition("<locals>.")[2]), player, move_seconds)


def is_own(player: MatchPlayer) -> bool:
    """Return whether the caller made this player, so that its name doesn't tell how it plays."""
    return player not in LEVELS.values()


def is_stored_name(name: str, stored: str) -> bool:
    """Return whether `stored` is this player's name with a hash of its code after it, as file format 1 allows."""
    hashed = _STORED_HASH.fullmatch(str(stored))
    return hashed is not None and _own_name(hashed[1]) == name


def play_games(
    arena: Arena, first: MatchPlayer, second: MatchPlayer, games: Iterable[tuple[State, str, Book | None]]
) -> Iterator[Played | IllegalMove | PlayerFailed]:
    """Play a game from each opening with its seed and book. A player's fault is yielded last, for the driver to raise.

    The games run on a daemon thread, so that a player that never returns holds up neither the caller nor Python's exit.
    """
    umpire = _Umpire()
    sides = umpire.contestant(first), umpire.contestant(second)
    played: list[Played] = []

    def play_all() -> None:
        for opening, seed, book in games:
            played.append(arena.play(opening, *sides, seed, book))

    try:
        umpire.supervise(play_all)
    except Stopped:
        yield from played
        raise
    except (IllegalMove, PlayerFailed) as fault:
        yield from (*played, fault)
    else:
        yield from played


@dataclass
class _Turn:
    """A move that the caller's own player is choosing."""

    player: OwnPlayer
    position: State
    thread: int
    seconds: float = 0  # Time is counted in polls, so that the player isn't blamed for a suspended process.

    def report(self, fault: str) -> str:
        where = f"after {self.position.text}" if self.position.text else "at the start"
        return f"the {self.position.to_move} player, {self.player.name}, {where}, {fault}".rstrip()


class _Umpire:
    """Calls the caller's own players on one thread, and times them from another."""

    def __init__(self) -> None:
        self._turn: _Turn | None = None

    def contestant(self, player: MatchPlayer) -> Contestant:
        return player if isinstance(player, Level) else partial(self._take_turn, player)

    def supervise(self, work: Callable[[], None]) -> None:
        """Run the work, and abandon it if a player is still choosing when its time is up or the task is stopped."""
        token = StopToken()
        outcome = token.start(work)
        while not wait([outcome], _POLL_SECONDS).done:
            if turn := self._turn:
                try:
                    raise_if_stopped()
                    self._check_clock(turn)
                except (Stopped, PlayerFailed):
                    token.stop()
                    self._interrupt(turn)
                    raise
        outcome.result()

    def _take_turn(self, player: OwnPlayer, position: State) -> State:
        turn = self._turn = _Turn(player, position, threading.get_ident())
        try:
            raise_if_stopped()
            move = player.choose(position)
        except BaseException as error:  # A player may even call `sys.exit`.
            raise PlayerFailed(turn.report(f"failed:\n{traceback.format_exc()}")) from error
        finally:
            self._turn = None
            raise_if_stopped()  # Whatever the player did, a stopped task must not go on or blame it.
        try:
            return position.play(move)
        except InputError as error:
            raise IllegalMove(turn.report(f"gave no legal move: {error}")) from None

    def _check_clock(self, turn: _Turn) -> None:
        turn.seconds += _POLL_SECONDS
        limit = turn.player.move_seconds
        if turn.seconds > limit + _POLL_SECONDS:  # The turn began at some time during the first poll.
            stack = traceback.format_stack(sys._current_frames().get(turn.thread))
            fault = f"gave no move within `move_seconds={limit}`. It is stuck here (most recent call last):\n"
            raise PlayerFailed(turn.report(fault + "".join(stack)))

    def _interrupt(self, turn: _Turn) -> None:
        """Raise `SystemExit` in the player's thread, so that an endless loop doesn't go on using a core."""
        if self._turn is turn:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(turn.thread), ctypes.py_object(SystemExit))


def _own_name(name: str) -> str:
    """Return the name for a user's player, with "(own)" added if a built-in level has it, to keep their games apart."""
    return f"{name} (own)" if name in LEVELS else name
