"""This module runs `simulate --margin`, which counts the answers that shares take."""

import argparse
import json
import sys

import numpy as np
import pandas as pd

from sslviz.cli.simulate_fields import read_fields
from sslviz.errors import InputError
from sslviz.experiments.estimating import simulate_estimate
from sslviz.experiments.fields import Simulation
from sslviz.goals.shares import start_estimate
from sslviz.log.targets import Shares
from sslviz.phrases import points
from sslviz.review.shares import in_words


def run(args: argparse.Namespace) -> None:
    if args.margin is None:
        raise InputError("--by and --per-group are about shares. Give their --margin too.")
    if len(args.fields) > 1:
        raise InputError("--margin takes one --label-column or one --tags-column.")
    Shares(args.margin, args.by, args.per_group)  # A bad one is refused before the file is read.
    [field] = read_fields(args).values()
    goal = start_estimate(field.dataset, args.margin, args.by, args.per_group)
    by, runs = args.by and field.dataset.table.find(args.by), []
    for seed in range(args.seeds):
        person = Simulation([field], seed, mistakes=args.mistakes, strategy=args.strategy)
        runs.append(simulate_estimate(person, goal))
        print(f"Run {seed + 1} of {args.seeds} is done", file=sys.stderr)
    answers = [each.answers for each in runs]
    if args.json:
        found = {"answers": answers, "shares": [_by_class(e.table()) for _, e in runs]}
        if by:
            tables = (estimate.table(by).groupby(level=0, sort=False) for _, estimate in runs)
            found["groups"] = [{g: _by_class(t.droplevel(0)) for g, t in each} for each in tables]
        print(json.dumps(found))
        return
    print("The first run estimated:")
    for column in dict.fromkeys([None, by]):
        print(in_words(runs[0].estimate.table(column)).to_string(index=False), end="\n\n")
    print(
        f"Estimating each share to within {points(args.margin)} took {np.mean(answers):,.0f} "
        f"answers on average, of {len(field.answers):,} rows."
    )
    if any(len(estimate.unanswered) for _, estimate in runs):
        print("A row with a blank label counts as a skip, which widens the intervals.")


def _by_class(table: pd.DataFrame) -> dict[str, list[float | None]]:
    """A group with no check has no estimate between its ends."""
    triples = table[["low", "share", "high"]].iterrows()
    return {str(name): [None if np.isnan(x) else x for x in own] for name, own in triples}
