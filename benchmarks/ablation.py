"""Measure the accuracy with all parts of the model, and without each part in turn.

python benchmarks/ablation.py labels DATA/suite/vehicle.csv DATA/tables/loans.csv
python benchmarks/ablation.py names DATA/everyday/banking77.csv --embed --budgets 0,50
python benchmarks/ablation.py guesses DATA/llm/stance.csv --embed --budgets 50,200
"""

import argparse
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from knowledge import GUESSES, NAMES, load_labeled, ours

from sslviz.data import Dataset
from sslviz.experiments.simulate import blank_labeler, simulate
from sslviz.learners.fit import LEARNERS, WEAK
from sslviz.learners.harmonic import Distance, Harmonic
from sslviz.propagation import rules


def erring(data, budgets, seed):
    points = simulate(blank_labeler(data, seed), data.labels, budgets, mistakes=0.1, seed=seed)
    return [each.accuracy for each in points]


def setting(name, value):
    return partial(patch, f"sslviz.learners.{name}", value)


def without(name):
    """Harmonic propagation always runs, so it is left with a weight that counts for nothing."""
    method, least = "usual_trust" if name in WEAK else "usual_weight", 1e-12 * (name == "harmonic")
    return partial(patch.object, LEARNERS[name], method, lambda *_: least)


GROUPS = {
    "labels": (
        ours,
        {
            "centring": partial(patch.dict, rules.RULES, centred=rules.plain),
            "distance": partial(patch.object, Harmonic, "fit", lambda *_: Distance()),
            **{name: without(name) for name in LEARNERS if name not in WEAK},
            "words": partial(patch, "sslviz.loop.features._words", lambda *_: None),
        },
    ),
    "names": (
        NAMES["names"],
        {
            "names": without("names"),
            "rounds": setting("names.ROUNDS", 1),
            "balance": setting("names.BALANCE", 0),
            "smoothing": setting("names.SWEEPS", 0),
            "whitening": setting(
                "names._whitening", lambda gaps: np.eye(gaps.shape[1], dtype="f4")
            ),
            "first-round": setting("names.FIRST_ROUND", 0),
            "leak": setting("learner.MOST_LEAK", 0),
        },
    ),
    "guesses": (
        ours,
        {
            "confidence": partial(patch.object, Dataset, "confidence_ranks", lambda *_: None),
            "kernel-ridge": without("kernel-ridge"),
        },
    ),
    "scattered": (GUESSES["scattered"], {"neighbours": without("neighbours-guesses")}),
    "mistakes": (erring, {"label-errors": setting("refit.LIKELY_ERROR", np.inf)}),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--embed", action="store_true")
    parser.add_argument("--budgets", default="10,20,50,100,200")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--parts", help="those to leave out, by default all")
    args = parser.parse_args()
    budgets, (run, parts) = sorted(map(int, args.budgets.split(","))), GROUPS[args.group]
    sets = [load_labeled(path, args.embed) for path in args.files]
    print(f"{'without':12}", *(f"{budget:5}" for budget in budgets), " mean")
    for part in ["nothing", *(args.parts.split(",") if args.parts else parts)]:
        with parts.get(part, nullcontext)():
            runs = [run(data, budgets, seed) for data in sets for seed in range(args.seeds)]
        means = 100 * np.mean(runs, axis=0)
        print(f"{part:12}", *(f"{each:5.1f}" for each in (*means, means.mean())), flush=True)


if __name__ == "__main__":
    main()
