"""The `mijnlieff` command: finds the subcommand, and turns failures into messages."""

import argparse
import contextlib
import gc
import importlib
import os
import re
import signal
import sys
import time
from collections.abc import Sequence
from types import ModuleType
from typing import NoReturn

from mijnlieff.base.errors import InputError, MijnlieffError, suggest
from mijnlieff.base.wording import shortened
from mijnlieff.version import __version__

# Each is a module here with `add_arguments(parser)` and `run(args) -> int`, imported only when it is asked for.
GROUPS = {
    "to begin": {
        "solve": "solve a game exactly, and write each subtree's margin to Parquet",
        "compare": "rank a run's openings, or show how two runs differ",
        "count": "reproduce the published count of a billion games",
    },
    "to solve more": {
        "prove": "find one position's exact margin, as soon as the cores allow",
        "atlas": "solve many boards and hands in one job",
        "label": "give exact values for a list of positions",
        "book": "make an opening book from a deep solve",
    },
    "to ask": {
        "explore": "open an analysis board in the browser",
        "analyse": "give a position's margin, each move's, and a best line",
        "review": "judge every move of a game",
        "play": "play against the solver in the terminal",
    },
    "to check": {
        "verify": "check a certificate, or audit a run with a second engine",
        "certify": "write a proof of a margin that anyone can check",
    },
    "to study": {
        "match": "play games between two levels, to see which opening is best in practice",
        "report": "write a run's results as one HTML page",
        "census": "count move sequences per ply, and all possible games",
        "ablation": "measure what each search technique saves",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
_CLEANING_SECONDS = 3
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # at Python's 700, collecting takes a tenth of numba's import
_SETTING = re.compile(r"`([a-z_]+)(?:=(?:True|([^`]+)))?`")
_ROWS = re.compile(r"-[-_.#psdlxo]*/[-_.#/psdlxo]*", re.IGNORECASE)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _overview() -> _Parser:
    groups = (
        "\n".join([f"{aim}:", *(f"  {name:<10}{summary}" for name, summary in group.items())])
        for aim, group in GROUPS.items()
    )
    text = "\n\n".join(["Exact answers about Mijnlieff and tic-tac-toe.", *groups])
    parser = _Parser(prog="mijnlieff", description=text, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--version", action="version", version=f"mijnlieff {__version__}")
    parser.add_argument("command", metavar="COMMAND", choices=COMMANDS, help="one of those; each has its own --help")
    return parser


def command_parser(name: str) -> argparse.ArgumentParser:
    summary = COMMANDS[name]
    parser = _Parser(prog=f"mijnlieff {name}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False)
    _command_module(name).add_arguments(parser)
    return parser


def _command_module(name: str) -> ModuleType:
    return importlib.import_module(f"{__package__}.{name}")


def _dispatch(argv: Sequence[str]) -> int:
    name = argv[0] if argv else "--help"
    if name not in COMMANDS and not name.startswith("-"):
        raise InputError(f"{name!r} is not a command; {suggest(name, COMMANDS)}")
    if name not in COMMANDS:
        _overview().parse_args([name])  # prints the help, the version or an error, and ends
    parser = command_parser(name)
    # Rows that begin with a gap are no flag, and with a space in front argparse knows that.
    args = parser.parse_intermixed_args([f" {each}" if _ROWS.fullmatch(each) else each for each in argv[1:]])
    args.argv = [name, *argv[1:]]
    try:
        return int(_command_module(name).run(args))
    except MijnlieffError as error:
        error.args = (_with_flags(str(error), args),)
        raise


def _with_flags(message: str, args: argparse.Namespace) -> str:
    """Spell the settings that a message names as this command's flags.

    The library writes a setting as `name` or `name=value`, in backticks, and starts a complaint about one with "name:".
    """

    def spell(found: re.Match[str]) -> str:
        if not hasattr(args, found[1]):
            return found[0]
        return " ".join(filter(None, [_flag(found[1]), found[2]]))

    subject, colon, _ = message.partition(": ")
    if colon and any(word.partition("=")[0] == _flag(subject) for word in args.argv):  # and not by a config file
        message = _flag(subject) + message.removeprefix(subject)
    return _SETTING.sub(spell, message)


def _flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 failed, 2 bad input, 130 interrupted."""
    try:
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (MijnlieffError, OSError) as error:
        _complain(shortened(str(error)), error)
        return 2 if isinstance(error, InputError) else 1
    except MemoryError as error:
        _complain("out of memory", error)
        return 1
    except KeyboardInterrupt as interrupt:
        _complain("interrupted", interrupt)
        return 130


def _complain(message: str, error: BaseException) -> None:
    with contextlib.suppress(OSError):  # after a hang-up there is no terminal
        print(f"mijnlieff: {message}", *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)


def _take_signals() -> None:
    """A hang-up or a batch system's stop is as good as Ctrl-C. A quick second one would only spoil the cleaning up."""
    deaf_until = 0.0

    def interrupt(*_: object) -> None:
        nonlocal deaf_until
        if time.monotonic() > deaf_until:
            deaf_until = time.monotonic() + _CLEANING_SECONDS
            raise KeyboardInterrupt

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:  # as under nohup
            signal.signal(getattr(signal, name), interrupt)


def script() -> NoReturn:
    """Ends the process without Python's clean-up, which with numba loaded takes longer than most searches."""
    _take_signals()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads spin as numpy loads, and nothing here uses them
    status = main()
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            stream.flush()
    os._exit(status)
