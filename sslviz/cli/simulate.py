"""Measure how few questions a file needs, by answering them from its label column."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from sslviz.cli import simulate_fields, simulate_finding, simulate_proof, simulate_shares
from sslviz.cli.flags import count, target
from sslviz.cli.importing import add_import_flags, load_from_flags
from sslviz.data import Role
from sslviz.errors import InputError
from sslviz.experiments.simulate import blank_labeler, simulate
from sslviz.log import Settings
from sslviz.queries import STRATEGIES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument(
        "--budgets",
        metavar="N,N,...",
        type=_budgets,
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
    goals.add_argument(
        "--margin",
        metavar="SHARE",
        type=float,
        help="instead, answer until each share of the rows is known to within this, such as 0.03",
    )
    parser.add_argument(
        "--by", metavar="COLUMN", help="break those shares down by this column, or by its months"
    )
    parser.add_argument("--per-group", action="store_true", help="reach the margin in each group")
    parser.add_argument(
        "--recall",
        metavar="SHARE",
        type=target,
        help=f"how many of them the search must find (default: {simulate_finding.RECALL})",
    )
    parser.add_argument(
        "--mistakes",
        metavar="SHARE",
        type=_chance,
        default=0.0,
        help="the chance that an answer is wrong (default: 0)",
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
    add_import_flags(parser)


def run(args: argparse.Namespace) -> None:
    simulate_finding.check_flags(args)
    if not args.fields:
        raise InputError("Name the column of known answers with --label-column or --tags-column.")
    if args.margin is not None or args.by is not None or args.per_group:
        simulate_shares.run(args)
        return
    if [role for _, role in args.fields] != [Role.label]:
        simulate_fields.run(args)
        return
    dataset = load_from_flags(args)
    if 0 in args.budgets and not (dataset.classes or dataset.guesses):
        raise InputError("A budget of 0 needs --classes or --guess-column to start from.")
    if args.find is not None:
        simulate_finding.run(args, dataset)
        return
    labeler_for = partial(blank_labeler, dataset, strategy=args.strategy)
    if args.target:
        simulate_proof.run(args, labeler_for, dataset.labels)
        return
    runs = []
    for seed in range(args.seeds):
        points = simulate(
            labeler_for(seed), dataset.labels, args.budgets, mistakes=args.mistakes, seed=seed
        )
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


def _budgets(flag: str) -> tuple[int, ...]:
    return tuple(0 if each.strip() == "0" else count(each) for each in flag.split(","))


def _chance(flag: str) -> float:
    if not 0 <= float(flag) < 1:
        raise argparse.ArgumentTypeError(f"{flag!r} is not a share from 0 to below 1, such as 0.1")
    return float(flag)
