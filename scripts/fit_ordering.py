"""Fit one of the search's move orderings, and rewrite its weights. It needs the `fit` extra.

    uv run --extra fit python scripts/fit_ordering.py sample runs/samples-1.pickle --seed 1
    uv run --extra fit python scripts/fit_ordering.py fit deep runs/samples-*.pickle

`sample` measures what moves cost in the proofs of random games, and `fit` finds the weights that choose cheap ones. The
costs depend on the present weights, so another round may improve on the last. The benchmark's games are never sampled.
"""

import argparse
import pickle
from pathlib import Path

from mijnlieff.base.stopping import StopToken
from mijnlieff.games.mijnlieff.search.layers import DEPTHS

WEIGHTS_FOLDER = Path(__file__).parent.parent / "solver/games/mijnlieff/search"


def sample(args):
    from ordering.samples import collect

    samples = StopToken().run(lambda: collect(args.nodes, range(args.sizes[0], args.sizes[1] + 1), args.seed))
    args.file.parent.mkdir(parents=True, exist_ok=True)
    args.file.write_bytes(pickle.dumps(samples))
    print(f"Wrote {len(samples):,} samples to {args.file}.")


def fit(args):
    from ordering import training
    from ordering.batches import as_arrays
    from ordering.models import Linear, Network

    samples = [each for file in args.files for each in pickle.loads(file.read_bytes())]
    cut = len(samples) - len(samples) // 20
    seen = as_arrays(samples[:cut])
    unseen = as_arrays(samples[cut:])
    model = Linear(seen) if args.ordering == "quick" else Network(args.ordering, seen)
    parameters = training.fit(model, seen, args.epochs)
    before, after = (training.wasted(model, each, unseen) for each in (model.start(), parameters))
    print(f"On samples that it has not seen, its order costs {after:.2f} times the best; it began at {before:.2f}.")
    model.write(parameters, args.out)


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    steps = parser.add_subparsers(required=True)
    step = steps.add_parser("sample", help="measure moves in random games")
    step.add_argument("file", type=Path, help="the file to write")
    step.add_argument("--nodes", type=float, default=1e9, help="how many nodes to search in all")
    step.add_argument("--sizes", type=int, nargs=2, default=(10, 14), help="the least and most plies of a search")
    step.add_argument("--seed", type=int, default=1, help="random seed")
    step.set_defaults(run=sample)
    step = steps.add_parser("fit", help="fit an ordering to samples")
    step.add_argument("ordering", choices=["quick", *DEPTHS])
    step.add_argument("files", type=Path, nargs="+", help="files from `sample`. They are pickles: use only your own")
    step.add_argument("--epochs", type=int, default=12, help="how many passes to make over the samples")
    step.add_argument("--out", type=Path, default=WEIGHTS_FOLDER, help="the folder to write the weights in")
    step.set_defaults(run=fit)
    args = parser.parse_args(argv)
    args.run(args)


if __name__ == "__main__":
    main()
