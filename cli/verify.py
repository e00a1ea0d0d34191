"""`mijnlieff verify`: checks a certificate, or audits a run or a book."""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from mijnlieff.base.errors import InputError, MijnlieffError
from mijnlieff.base.wording import counted, listed, printable
from mijnlieff.cluster.checking import NotVerified, Verification, verify, verify_all
from mijnlieff.cluster.jobs import audit_job
from mijnlieff.display.terminal import after, paragraphs
from mijnlieff.games import rules_in_words
from mijnlieff.jobs.atlas import tally_in_words
from mijnlieff.proof import check, check_mnk
from mijnlieff.results.compare.survey import surveys_of
from mijnlieff.results.compare.verdicts import value_in_words
from mijnlieff.results.data import CERTIFICATE
from mijnlieff.results.store.book import OpeningBook
from mijnlieff.results.store.run import Run

from .config import SETTINGS_KEYS, add_job_arguments, read_config
from .launch import footer, job_facts, resumable, show_forecast
from .options import add_own_game_argument
from .reading import standard_input

_ENGINES = {
    "independent": "The rules and the search were the second engine's. It takes hints for move ordering from the "
    "first, which can't change an answer. The two also share numba, and the code that runs a job and stores its rows.",
    "alone": "The rules, the search and its move ordering were the second engine's alone. It shares with the first "
    "only numba, and the code that runs a job and stores its rows.",
    "same": "The same search was used that made the rows, with the same rules: this game has no second engine. "
    "But each defence that Breaker's search found, for five in a row, had to pass the checker of certificates.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "a certificate, a book, or a run's folder or file; - reads standard input (default: the shipped certificate)"
    parser.add_argument("path", nargs="?", default=CERTIFICATE, metavar="FILE | RUN", help=what)
    amount = parser.add_mutually_exclusive_group()
    sample = "how many of a run's rows to search again (default: as many as take about half a minute)"
    amount.add_argument("--sample", type=int, metavar="N", help=sample)
    amount.add_argument("--all", action="store_true", help="search every row again, as a job with the settings below")
    alone = "with --all: the second engine takes no move ordering from the first, and so is slower"
    parser.add_argument("--no-hints", action="store_true", help=alone)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="random seed for the sample (default: 0)")
    add_own_game_argument(parser)
    add_job_arguments(parser)


def run(args: argparse.Namespace) -> int:
    config = read_config(args)
    source = standard_input() if args.path == "-" else args.path
    job_keys = ("config", "dry_run", "no_hints", *SETTINGS_KEYS)
    if given := [key for key in job_keys if getattr(args, key) and not args.all]:
        raise InputError(f"--{given[0].replace('_', '-')} goes with --all; a sample is searched here, and not stored")
    for name in config.rules:
        raise InputError(f"config: it sets {name}, but an audit takes its rules from the run")
    if args.dry_run:
        return show_forecast(audit_job(source, hints=not args.no_hints), config.settings, args)
    try:
        if args.all:
            with resumable(config.settings, args):
                found = verify_all(source, config.settings, hints=not args.no_hints)
        else:
            found = verify(source, sample=args.sample, seed=args.seed)
    except NotVerified as error:
        if args.json:
            print(json.dumps({"verified": False, "complete": False, "margin": None, "error": str(error)}))
        raise MijnlieffError(printable(f"NOT verified: {error}")) from None
    facts = {name: getattr(found, name) for name in ("margin", "complete", "rows_trusted", "engine")} | found.details
    if found.run:
        facts |= {"rows_reused": found.rows_reused, "searches": found.searches, **job_facts(found.run)}
    if args.json:
        print(json.dumps({"verified": True, **facts}))
    elif found.run:
        if found.rows_reused:
            print(_reuse_in_words(found, found.run))
        print(_full_in_words(found), footer(found.run), sep="\n\n")
    else:
        print(_sample_in_words(found) if found.checked else _certificate_in_words(facts))
        if args.path == CERTIFICATE:
            print(f"That is the shipped certificate, {CERTIFICATE}.")
    return 0


def _certificate_in_words(claim: dict[str, Any]) -> str:
    return check_mnk.in_words(claim) if "k" in claim["rules"] else check.in_words(claim)


def _sample_in_words(found: Verification) -> str:
    searched = found.details["rows_searched"]
    trusted = found.rows_trusted
    name, unit = _names(found)
    return paragraphs(
        f"Searched again: {searched:,} of the {name}'s {counted(searched + trusted, unit)}, chosen by seed "
        f"{found.details['seed']}. Taken on trust: {trusted:,}, of which the result rests on "
        f"{found.details['rows_used'] - searched:,}.",
        f"No fault was found, but that is not a proof; --all searches every one. {_result_in_words(found)}",
        *_method_in_words(found),
    )


def _reuse_in_words(found: Verification, own: Run) -> str:
    rows = counted(found.rows_reused, "row")
    if found.searches:
        return f"This audit took {rows} on trust from {own.path}, and searched {found.searches:,} more now."
    return f"This audit searched nothing: it took every row, {found.rows_reused:,} in all, on trust from {own.path}."


def _full_in_words(found: Verification) -> str:
    name, unit = _names(found)
    every = f"every {unit} of the {name} that states a bound"
    if found.rows_trusted:
        return paragraphs(
            f"Those rows agree with {every}, but that is a proof only if they are true. To search again, "
            f"choose a new --out. {_result_in_words(found)}"
        )
    is_vouched_for = found.complete and found.details["finished"] and found.engine == "independent"
    verdict = "Verified: two engines agree" if is_vouched_for else "No fault was found"
    how = "Proved again, now or by the stored rows" if found.rows_reused else "Searched again"
    return paragraphs(
        f"{verdict}. {_result_in_words(found)}",
        f"{how}: {every}, {found.details['rows_searched']:,} in all. "
        f"The result rests on {found.details['rows_used']:,}.",
        *_method_in_words(found),
    )


def _names(found: Verification) -> tuple[str, str]:
    """Return the words for what was checked, and for one of its entries."""
    return ("run", "row") if isinstance(found.checked, Run) else ("book", "position")


def _result_in_words(found: Verification) -> str:
    assert found.checked
    if not isinstance(run := found.checked, Run):
        return f"The book says that in {rules_in_words(run.rules)}: {value_in_words(run.rules, found.margin, None)}."
    surveys = surveys_of(run)
    first = surveys[0]
    if len(surveys) > 1:
        result = f"with perfect play, {tally_in_words(each.value(each.root).winner for each in surveys)}"
    else:
        value = value_in_words(first.game, *first.value(first.root))
        result = f"in {rules_in_words(first.game)}{after(first.root.text)}: {value}"
    return f"The run says that {result}." + ("" if run.is_finished else f" It is {run.progress_in_words()}.")


def _method_in_words(found: Verification) -> Iterator[str]:
    checked = found.checked
    derived = "its start and first moves" if isinstance(checked, Run) else "its inner positions"
    yield (
        f"Checked from the rules: what it says of {derived} ({counted(found.details['claims'], 'position')}) follows "
        "from its rows, with every legal move covered."
    )
    yield _ENGINES[found.engine if found.details.get("hints", True) else "alone"]
    if columns := found.details["unchecked_columns"]:
        yield f"Not checked: the columns that record the original searches, which are {listed(columns)}."
    if isinstance(checked, Run) and not checked.tree().has_margins:
        yield "So the counts of games and positions are taken on trust."
    if isinstance(checked, OpeningBook) and checked.rules.paces:
        yield "Not checked: whether each line, besides keeping its margin, wins soonest or loses latest."
