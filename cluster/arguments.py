"""Checks the arguments that the jobs share, and turns them into what the loop takes."""

import os

from mijnlieff.base.errors import InputError, expect, whole_number
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.games import as_position, make_game
from mijnlieff.notation.positions import Moves
from mijnlieff.results.store.locations import Location, Url, Where, locate

from .executors import EXECUTORS, make_executor
from .executors.interface import Executor
from .plans.solve import Depth

Start = State | Game | Moves | None


def executor_of(name: str, address: str | None, workers: int | None) -> Executor:
    expect("address", address, str | None, "HOST:PORT as text")
    expect("executor", name, str, " or ".join(map(repr, EXECUTORS)))
    return make_executor(name.strip().lower(), address and address.strip().lower(), positive("workers", workers))


def location_of(out: Where | None) -> Location | None:
    expect("out", out, str | os.PathLike | Url | None, "the path of a folder")
    if out == "":
        raise InputError("out: it is empty; name a folder, or leave it out for a new one")
    return None if out is None else locate(out)


def root_of(start: Start) -> State:
    return as_position("start", make_game() if start is None else start)


def depth_of(depth: Depth) -> Depth:
    return "auto" if depth == "auto" else whole_number("depth", depth, 0, ", or 'auto'")


def positive(name: str, number: int | None) -> int | None:
    return None if number is None else whole_number(name, number, 1)
