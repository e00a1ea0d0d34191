"""A player that is the caller's own function: its name in a run, and its way to a worker."""

import hashlib
import inspect
import site
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Self

from mijnlieff.analysis.match import Agent
from mijnlieff.analysis.opponent import Choice, Level, level_named
from mijnlieff.base.errors import InputError, expect
from mijnlieff.core.state import State


@dataclass(frozen=True)
class OwnPlayer:
    name: str  # it changes with the function's code, so that a run is not resumed with another
    function: Agent | bytes

    def __call__(self, position: State) -> str | Choice:
        return (_unpacked(self.function) if isinstance(self.function, bytes) else self.function)(position)

    def packed(self) -> Self:
        """A module of the caller's own goes along, since a worker may not have it."""
        import cloudpickle

        module = inspect.getmodule(getattr(self.function, "func", self.function))
        is_sent = module and _is_own(module) and module.__name__ not in cloudpickle.list_registry_pickle_by_value()
        try:
            if is_sent:
                cloudpickle.register_pickle_by_value(module)
            return replace(self, function=cloudpickle.dumps(self.function))
        except Exception as error:
            raise InputError(f'{self.name} can\'t be sent to Ray ({error}); use executor="threads"') from None
        finally:
            if is_sent:
                cloudpickle.unregister_pickle_by_value(module)


def player_of(argument: str, player: str | Agent) -> Level | OwnPlayer:
    expect(argument, player, str | Callable, "a level's name, or a function from a position to a move")
    if isinstance(player, Level):
        return player
    if isinstance(player, str):
        return level_named(argument, player)
    function = getattr(player, "func", player)  # inside a `partial`
    name = getattr(function, "__qualname__", type(function).__qualname__).rpartition("<locals>.")[2]
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    digest = hashlib.sha256(repr(list(_essence(code))).encode()).hexdigest()[:6]
    return OwnPlayer(f"{name}#{digest}", player)


def _essence(code: Any) -> Iterator[object]:
    """Without its file and line, which differ each time that a notebook's cell is run."""
    if isinstance(code, CodeType):
        yield from (code.co_code, code.co_names)
        yield from (part for constant in code.co_consts for part in _essence(constant))
    else:
        yield sorted(map(repr, code)) if isinstance(code, frozenset) else code


def _is_own(module: ModuleType) -> bool:
    file = getattr(module, "__file__", None)
    installed = sys.prefix, sys.base_prefix, site.getuserbase()
    return bool(file) and not any(Path(str(file)).is_relative_to(each) for each in installed)


@lru_cache(maxsize=2)
def _unpacked(function: bytes) -> Agent:
    import cloudpickle

    unpacked: Agent = cloudpickle.loads(function)
    return unpacked
