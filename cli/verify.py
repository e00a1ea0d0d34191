"""`mijnlieff verify`: checks a certificate, or audits a run."""

import argparse
import json
from pathlib import Path
from typing import Any

from mijnlieff.core.errors import InputError, MijnlieffError
from mijnlieff.core.wording import counted, printable
from mijnlieff.proof import check
from mijnlieff.results.data import CERTIFICATE

from .options import add_json_argument
from .text import paragraphs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "a certificate, a run's folder or its Parquet file (default: the shipped certificate of the standard game)"
    parser.add_argument("path", nargs="?", type=Path, default=CERTIFICATE, metavar="FILE | RUN", help=what)
    sample = "how many of a run's rows to search again (default: as many as take about half a minute)"
    parser.add_argument("--sample", type=int, metavar="N", help=sample)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="chooses those rows (default: 0)")
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    path = args.path.expanduser()
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if args.sample is not None and args.sample < 0:
        raise InputError(f"--sample: {args.sample} should be a whole number from 0 up")
    try:
        facts, words = _audit(path, args.seed, args.sample) if _is_run(path) else _check(path)
    except (check.Refused, MijnlieffError) as error:
        if args.json:
            print(json.dumps({"verified": False, "margin": None, "error": str(error)}))
        raise MijnlieffError(printable(f"NOT verified: {error}")) from None
    print(json.dumps({"verified": True, **facts}) if args.json else words)
    return 0


def _is_run(path: Path) -> bool:
    if path.is_dir():
        return True
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _check(path: Path) -> tuple[dict[str, Any], str]:
    claim = check.check(str(path))
    return claim, check.in_words(claim) + f"\nThat is the shipped certificate, {path}." * (path == CERTIFICATE)


def _audit(path: Path, seed: int, sample: int | None) -> tuple[dict[str, Any], str]:
    from mijnlieff.games import rules_in_words
    from mijnlieff.results.compare.survey import surveys_of
    from mijnlieff.results.compare.verdicts import progress_in_words, tally_in_words, value_in_words
    from mijnlieff.results.store.audit import audit
    from mijnlieff.results.store.reader import read_run

    run = read_run(path)
    claims, used, searched = found = audit(run, seed, sample)
    first, *others = surveys = surveys_of(run)
    if others:
        result = f"With perfect play, {tally_in_words(each.value(each.root).winner for each in surveys)}."
    else:
        after = f", after {first.root.text}" * bool(first.root.text)
        result = f"In {rules_in_words(first.game)}{after}: {value_in_words(first.game, *first.value(first.root))}."
    trusted = [f"the other {counted(used - searched, 'row')}"] * (used > searched)
    trusted += ["this program's rules and its merging of mirror images", "its search, which also made the rows"]
    trusted += ["the counts of games"] * run.job.kind.counts_games
    words = paragraphs(
        f"The audit passed. {result}" + f" The run is {progress_in_words(run)}." * (not run.is_finished),
        f"Checked from the rules: what the run says of its start and first moves ({counted(claims, 'position')}) "
        f"follows from its rows, with every legal move covered. The result rests on {counted(used, 'row')}.",
        f"Searched again: {searched:,} of those, chosen by seed {seed}{', and all agree' * bool(searched)}.",
        f"Taken on trust: {'; '.join(trusted)}.",
    )
    value = {name: getattr(run, name) for name in ("margin", "winner", "at_least", "at_most")}
    return {**value, "finished": run.is_finished, "seed": seed, **found._asdict()}, words
