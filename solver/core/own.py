"""Games of the user's own. One is named `module:Class`, or with its fields as `module:Class(size=3)`.

Only `import_game` imports anything. So the name in a stored run finds a class only if the user has loaded it.
"""

import ast
import importlib
import inspect
import os
import re
import sys
import traceback
from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Any, NamedTuple

from mijnlieff.base.carrying import carry, unpacked
from mijnlieff.base.errors import InputError, UnknownGame, limit_length, suggest

from .game import Game, class_name

_NAME = re.compile(r"(?!mnk:)(?P<module>[^\W\d][\w.]*):(?P<kind>[^\W\d]\w*)(?P<fields>\(.*\))?", re.IGNORECASE)
_MAX_CHARACTERS = 10_000


class NotLoaded(UnknownGame):
    """A game of the user's own, whose class this process has not loaded."""

    def __init__(self, name: str) -> None:
        super().__init__(f"game: {name[:200]} is not loaded")
        self.name = name[:200]


def is_own_name(name: str) -> bool:
    limit_length("game", name, _MAX_CHARACTERS)
    return _NAME.fullmatch(name.strip()) is not None


def import_game(name: str) -> None:
    """Import the module of the game with this name, from the current folder or from wherever Python finds it."""
    if not (found := _NAME.fullmatch(name.strip())):
        raise InputError(f"game: write {name[:80]!r} as module:Class")
    module_name = found["module"].removesuffix(".py")
    folder = os.getcwd()
    sys.path.insert(0, folder)
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename.startswith(folder)]
        place = f", at line {frames[-1].lineno} of {frames[-1].filename}" if frames else ""
        cause = f"{type(error).__name__}: {error}{place}"
        raise InputError(f"game: can't import {module_name} from {folder} or elsewhere ({cause})") from None
    finally:
        sys.path.remove(folder)
    if folder not in sys.path:  # The game may import more later. At the end, the folder's files shadow no library.
        sys.path.append(folder)
    games = [key for key, each in vars(module).items() if isinstance(each, type) and issubclass(each, Game)]
    games = [key for key in games if getattr(module, key).__module__ == module_name]
    if found["kind"] not in games:
        advice = suggest(found["kind"], games) if games else "it defines none"
        raise InputError(f"game: {found['kind']} is not a subclass of Game that {module_name} defines; {advice}")


def own_game(name: str) -> Game:
    """Return the game with this name, if its class is loaded. Fields that the name leaves out take their defaults."""
    found = _NAME.fullmatch(name.strip())
    assert found
    wanted = f"{found['module'].removesuffix('.py')}:{found['kind']}"
    # A notebook may have defined the class several times, and the latest comes last.
    if not (kinds := [each for each in _subclasses(Game) if class_name(each) == wanted]):
        raise NotLoaded(wanted)
    fields = _fields_in(found["fields"] or "()")
    kind = kinds[-1]
    if kind.__hash__ is None or (inspect.signature(kind).parameters and not is_dataclass(kind)):
        raise InputError(f"game: {wanted} has settings, so it must be a frozen dataclass with a field for each")
    try:
        return kind(**fields)
    except Exception as error:
        raise InputError(f"game: {wanted} can't be made ({type(error).__name__}: {error})") from None


def check_own(game: Game) -> None:
    """Refuse a game of the user's own that its stored name would not give back."""
    name = game.settings()["game"]
    if not (list(game.settings()) == ["game"] and is_own_name(name) and own_game(name) == game):
        raise InputError(
            f"game: {name[:200]} can't be rebuilt from that name, so its run could not be read. Use the class's latest "
            "definition, and don't override its `settings`"
        )


class _Carried(NamedTuple):
    """A game that is pickled with its code, and that unpickles as the game itself."""

    pickled: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return unpacked, (self.pickled,)


def for_workers(game: Game) -> Any:
    """Return what to pickle in place of a game, so that a worker needs no copy of the user's files."""
    return _Carried(carry(game.settings()["game"], game, inspect.getmodule(type(game)))) if game.is_own else game


def _subclasses(kind: type[Any]) -> Iterator[type[Game]]:
    for each in kind.__subclasses__():
        if each.__module__.partition(".")[0] != "mijnlieff":
            yield each
        yield from _subclasses(each)


def _fields_in(text: str) -> dict[str, Any]:
    """Read `(size=3, name='a')`. The values are literals, so this runs no code."""
    try:
        call = ast.parse(f"game{text}", mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.args:
            fields = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
            hash(tuple(fields.values()))  # A list or a dict could change, and so is refused.
            return fields
    except (MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
        pass
    raise InputError(f"game: the fields {text[:80]} must be numbers, text or tuples, by name: (size=3, name='a')")
