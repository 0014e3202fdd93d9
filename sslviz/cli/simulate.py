"""Measure how few questions a file needs, by answering them from its label column."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from sslviz.cli import simulate_finding, simulate_proof
from sslviz.cli.flags import count, counts, target
from sslviz.cli.importing import add_import_flags, load_from_flags
from sslviz.experiments.simulate import simulate
from sslviz.labeler import Labeler
from sslviz.loop import Settings
from sslviz.queries import STRATEGIES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument(
        "--budgets",
        metavar="N,N,...",
        type=counts,
        default=(10, 20, 50),
        help="after how many answers to score (default: 10,20,50)",
    )
    goals = parser.add_mutually_exclusive_group()
    goals.add_argument(
        "--target",
        metavar="SHARE",
        type=target,
        help="instead, answer until it is proved that this share of the rows is right",
    )
    goals.add_argument("--find", metavar="CLASS", help="instead, search for the rows of this class")
    parser.add_argument(
        "--recall",
        metavar="SHARE",
        type=target,
        help=f"how many of them the search must find (default: {simulate_finding.RECALL})",
    )
    parser.add_argument(
        "--seeds", metavar="N", type=count, default=3, help="runs to average (default: 3)"
    )
    parser.add_argument(
        "--strategy",
        choices=STRATEGIES,
        default=Settings.strategy,
        help="how to choose questions (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_import_flags(parser, label_required=True)


def run(args: argparse.Namespace) -> None:
    simulate_finding.check_flags(args)
    dataset = load_from_flags(args)
    if args.find is not None:
        simulate_finding.run(args, dataset)
        return
    options = {"strategy": args.strategy, "distance": dataset.labeling_distance}
    if args.target:
        labeler_for = partial(Labeler, dataset.features, **options)
        simulate_proof.run(args, labeler_for, dataset.labels)
        return
    runs = []
    for seed in range(args.seeds):
        points = simulate(dataset.features, dataset.labels, args.budgets, seed=seed, **options)
        runs.append({point.budget: point for point in points})
        print(f"Run {seed + 1} of {args.seeds} is done", file=sys.stderr)

    means = {
        score: [float(np.mean([getattr(run[b], score) for run in runs])) for b in args.budgets]
        for score in ("accuracy", "balanced_accuracy")
    }
    found = [run[max(args.budgets)].all_found_after for run in runs]
    if args.json:
        print(json.dumps({"budgets": args.budgets, **means, "all_classes_found_after": found}))
    else:
        table = pd.DataFrame({"labels": args.budgets, **means})
        print(table.to_string(index=False, float_format="{:.1%}".format))
        each = ", ".join(str(n or f"over {max(args.budgets)}") for n in found)
        print(f"Questions until every class was found: {each}")
