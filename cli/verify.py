"""`mijnlieff verify`: checks a certificate, or audits a run."""

import argparse
import json

from mijnlieff.cluster.checking import NotVerified, verify
from mijnlieff.core.errors import MijnlieffError
from mijnlieff.core.wording import counted, printable
from mijnlieff.games import rules_in_words
from mijnlieff.proof import check
from mijnlieff.results.compare.survey import surveys_of
from mijnlieff.results.compare.verdicts import progress_in_words, tally_in_words, value_in_words
from mijnlieff.results.data import CERTIFICATE
from mijnlieff.results.store.run import Run

from .options import add_json_argument
from .reading import standard_input
from .text import after, paragraphs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "a certificate, a run's folder or its Parquet file, or - (default: the standard game's shipped certificate)"
    parser.add_argument("path", nargs="?", default=CERTIFICATE, metavar="FILE | RUN", help=what)
    sample = "how many of a run's rows to search again (default: as many as take about half a minute)"
    parser.add_argument("--sample", type=int, metavar="N", help=sample)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="chooses those rows (default: 0)")
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    try:
        found = verify(standard_input() if args.path == "-" else args.path, sample=args.sample, seed=args.seed)
    except NotVerified as error:
        if args.json:
            print(json.dumps({"verified": False, "complete": False, "margin": None, "error": str(error)}))
        raise MijnlieffError(printable(f"NOT verified: {error}")) from None
    facts = {name: getattr(found, name) for name in ("margin", "complete", "rows_trusted", "engine")} | found.details
    if args.json:
        print(json.dumps({"verified": True, **facts}))
    else:
        print(_audit_in_words(found.run, facts) if found.run else check.in_words(facts))
        if args.path == CERTIFICATE:
            print(f"That is the shipped certificate, {CERTIFICATE}.")
    return 0


def _audit_in_words(run: Run, facts: dict[str, int]) -> str:
    searched, trusted = facts["rows_searched"], facts["rows_trusted"]
    needed = facts["rows_used"] - searched
    first, *others = surveys = surveys_of(run)
    if others:
        result = f"with perfect play, {tally_in_words(each.value(each.root).winner for each in surveys)}"
    else:
        value = value_in_words(first.game, *first.value(first.root))
        result = f"in {rules_in_words(first.game)}{after(first.root)}: {value}"
    unfinished = "" if run.is_finished else f" It is {progress_in_words(run)}."
    games = "; and the counts of games" if run.job.kind.counts_games else ""
    return paragraphs(
        f"Searched again: {searched:,} of the run's {counted(searched + trusted, 'row')}, chosen by seed "
        f"{facts['seed']}. Taken on trust: {trusted:,}, of which the result rests on {needed:,}.",
        f"No fault was found, but that is not a proof. The run says that {result}.{unfinished}",
        f"Checked from the rules: what it says of its start and first moves ({counted(facts['claims'], 'position')}) "
        "follows from its rows, with every legal move covered.",
        "Also taken on trust: this program's rules and its merging of mirror images; its search, which also made the "
        f"rows{games}.",
    )
