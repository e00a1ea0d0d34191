"""The `mijnlieff` command, which runs a subcommand and turns its failures into messages."""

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
from mijnlieff.base.wording import sentence, shortened
from mijnlieff.results.store.locations import refuse_credentials
from mijnlieff.version import __version__

# Each command is a module of this package with `add_arguments(parser)` and `run(args) -> int`. Only the one that is
# run gets imported, which keeps the start quick.
GROUPS = {
    "to begin": {
        "solve": "solve a game exactly, and write each opening's margin to Parquet",
        "compare": "rank a run's openings, or show how two runs differ",
        "count": "count the games and positions of the published search",
    },
    "to solve more": {
        "prove": "find one position's exact margin, with all cores working on it",
        "atlas": "solve many boards and hands in one job",
        "label": "give exact values for a list of positions",
        "book": "make an opening book from a deep solve",
    },
    "to ask": {
        "explore": "open an analysis board in the browser",
        "analyse": "give the margin of a position and of each move, and a best line",
        "review": "judge every move of a game",
        "play": "play against the solver in the terminal",
    },
    "to check": {
        "verify": "check a certificate, or audit a run with a second engine",
        "certify": "write a proof of a margin that anyone can check",
    },
    "to study": {
        "match": "play computer players against each other, to see which opening is best in practice",
        "report": "write a run's results as one HTML page",
        "census": "count move sequences per ply, and all possible games",
        "ablation": "measure what each search technique saves",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
EXIT_STATUSES = "The exit status is 0 for success, 1 for a failure, 2 for bad input, and 130 after an interruption."
_CLEAN_UP_SECONDS = 3
# With Python's default, garbage collection takes a tenth of numba's import time.
OBJECTS_BETWEEN_COLLECTIONS = 100_000
_SETTING = re.compile(r"`([a-z_]+)(?:=(?:True|([^`]+)))?`")
_BOARD_WITH_LEADING_DASH = re.compile(r"-[-_.#psdlxo]*/[-_.#/psdlxo]*", re.IGNORECASE)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _overview() -> _Parser:
    groups = (
        "\n".join([f"{aim}:", *(f"  {name:<10}{summary}" for name, summary in group.items())])
        for aim, group in (GROUPS | {"other jobs": _other_jobs()}).items()
        if group
    )
    text = "\n\n".join(["Exact answers about Mijnlieff and tic-tac-toe.", *groups])
    parser = _Parser("mijnlieff", description=text, epilog=EXIT_STATUSES, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--version", action="version", version=f"mijnlieff {__version__}")
    parser.add_argument(
        "command", metavar="COMMAND", choices=COMMANDS, help="a command from the list above; each has its own --help"
    )
    return parser


def command_parser(name: str) -> argparse.ArgumentParser:
    summary = COMMANDS.get(name) or _other_jobs()[name]
    parser = _Parser(prog=f"mijnlieff {name}", description=f"{sentence(summary)}.", allow_abbrev=False)
    parser.set_defaults(command=name)
    _command_module(name).add_arguments(parser)
    return parser


def _command_module(name: str) -> ModuleType:
    return importlib.import_module(f"{__package__}.{name if name in COMMANDS else 'solve'}")


def _other_jobs() -> dict[str, str]:
    """Return the help text, by name, of the job types that have no command module and are run by `solve`'s."""
    from mijnlieff.jobs import JOBS

    return {name: kind.help for name, kind in JOBS.items() if kind.help}


def _dispatch(argv: Sequence[str]) -> int:
    name = argv[0] if argv else "--help"
    for word in argv:
        refuse_credentials(word)  # This comes first, since many messages quote an argument.
    if name.startswith("-"):
        _overview().parse_args([name])  # This prints the help, the version or an error, and exits.
    if name not in COMMANDS and name not in _other_jobs():
        raise InputError(f"{name!r} is not a command; {suggest(name, COMMANDS)}")
    parser = command_parser(name)
    # argparse would take a board such as -x/xx for a flag, but not once it has a space in front.
    words = [f" {word}" if _BOARD_WITH_LEADING_DASH.fullmatch(word) else word for word in argv[1:]]
    args = parser.parse_intermixed_args(words)
    args.argv = [name, *argv[1:]]
    try:
        return int(_command_module(name).run(args))
    except MijnlieffError as error:
        error.args = (_with_flags(str(error), parser, argv),)
        raise


def _with_flags(message: str, parser: argparse.ArgumentParser, argv: Sequence[str]) -> str:
    """Spell the settings that a message names as this command's flags.

    The library writes a setting as `name` or `name=value`, in backticks, and starts a complaint about one with "name:".
    """
    flags = re.findall(r"--[\w-]+", parser.format_usage())

    def spell(found: re.Match[str]) -> str:
        setting, value = found.groups()
        if _flag(setting) not in flags:
            return found[0]
        return f"{_flag(setting)} {value}" if value else _flag(setting)

    subject, colon, _ = message.partition(": ")
    # A key from a config file keeps its spelling.
    was_typed = any(word.partition("=")[0] == _flag(subject) for word in argv)
    if colon and was_typed:
        message = _flag(subject) + message.removeprefix(subject)
    return _SETTING.sub(spell, message)


def _flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    try:
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # The program that reads our output, such as `head`, has exited.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (MijnlieffError, OSError) as error:
        _print_error(shortened(str(error)), error)
        return 2 if isinstance(error, InputError) else 1
    except MemoryError as error:
        _print_error("out of memory", error)
        return 1
    except KeyboardInterrupt as interrupt:
        _print_error("interrupted", interrupt)
        return 130


def _print_error(message: str, error: BaseException) -> None:
    with contextlib.suppress(OSError):  # After a hang-up there is no terminal.
        print(f"mijnlieff: {message}", *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)


def _handle_signals() -> None:
    """Treat a hang-up or a termination like Ctrl-C. Ignore a second signal soon after, so that clean-up can finish."""
    ignored_until = 0.0

    def interrupt(*_: object) -> None:
        nonlocal ignored_until
        if time.monotonic() > ignored_until:
            ignored_until = time.monotonic() + _CLEAN_UP_SECONDS
            raise KeyboardInterrupt

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP.
        if number and signal.getsignal(number) != signal.SIG_IGN:  # A signal that nohup ignores must stay ignored.
            signal.signal(number, interrupt)


def script() -> NoReturn:
    """Run the command, and exit without Python's clean-up, which with numba loaded is slower than most searches."""
    _handle_signals()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its unused threads would spin as numpy loads.
    status = main()
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            stream.flush()
    os._exit(status)
