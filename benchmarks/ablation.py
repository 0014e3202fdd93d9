"""Measure the accuracy with all parts of the model, and without each part in turn.

python benchmarks/ablation.py labels DATA/suite/vehicle.csv DATA/suite/segment.csv
python benchmarks/ablation.py names DATA/everyday/banking77.csv --embed --budgets 0,50
"""

import argparse
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from knowledge import GUESSES, NAMES, load_labeled, ours

from sslviz.experiments.simulate import blank_labeler, simulate
from sslviz.learners import left_out
from sslviz.learners.fit import LEARNERS
from sslviz.propagation import rules


def erring(data, budgets, seed):
    points = simulate(blank_labeler(data, seed), data.labels, budgets, mistakes=0.1, seed=seed)
    return [each.accuracy for each in points]


def setting(name, value):
    return partial(patch, f"sslviz.learners.{name}", value)


def without_learner(name):
    others = {other: kind for other, kind in LEARNERS.items() if other != name}
    return patch.dict(LEARNERS, others, clear=True)


GROUPS = {
    "labels": (
        ours,
        {
            "centring": partial(patch.dict, rules.RULES, centred=rules.plain),
            "distance": setting(
                "selection._Sample.learned", lambda own, prior, _: left_out(own.solve(prior))
            ),
            **{name: partial(without_learner, name) for name in LEARNERS},
        },
    ),
    "names": (
        NAMES["names"],
        {
            "rounds": setting("prior.ROUNDS", 1),
            "balance": setting("prior.BALANCE", 0),
            "smoothing": setting("prior.SWEEPS", 0),
            "whitening": setting(
                "prior._whitening", lambda gaps: np.eye(gaps.shape[1], dtype="f4")
            ),
            "first-round": setting("prior.FIRST_ROUND", 0),
            "leak": setting("prior.MOST_LEAK", 0),
        },
    ),
    "guesses": (GUESSES["scattered"], {"neighbours": setting("prior.ROUNDS", 1)}),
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
