"""This module runs `simulate` on a column of tags, or on several columns at once."""

import argparse
import json
import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from sslviz.cli.importing import load_from_flags
from sslviz.errors import InputError
from sslviz.experiments.fields import KnownField, Simulation


def run(args: argparse.Namespace) -> None:
    if args.target or args.find is not None:
        raise InputError("--target and --find take one --label-column, and no --tags-column.")
    fields = read_fields(args)
    if 0 in args.budgets and not any(
        f.dataset.classes or f.dataset.guesses for f in fields.values()
    ):
        raise InputError("A budget of 0 needs --classes or --guess-column to start from.")
    runs = []
    for seed in range(args.seeds):
        person = Simulation(
            [*fields.values()], seed, mistakes=args.mistakes, strategy=args.strategy
        )
        runs.append(dict(person.run(args.budgets)))
        print(f"Run {seed + 1} of {args.seeds} is done", file=sys.stderr)
    means = {
        name: pd.DataFrame(
            [pd.DataFrame([run[budget][place] for run in runs]).mean() for budget in args.budgets],
            pd.Index(args.budgets, name="answers"),
        )
        for place, name in enumerate(fields)
    }
    if args.json:
        overall = pd.concat(means.values()).groupby("answers").mean().loc[list(args.budgets)]
        by_field = {name: each.to_dict("list") for name, each in means.items()}
        print(json.dumps({"budgets": args.budgets, **overall.to_dict("list"), "fields": by_field}))
        return
    for name, table in means.items():
        print(f"{name}\n{table.reset_index().to_string(index=False, float_format='{:.1%}'.format)}")


def read_fields(args: argparse.Namespace) -> dict[str, KnownField]:
    """A blank cell of tags is a row with no tag here."""
    dataset, fields = load_from_flags(args), {}
    for (name, _), own in zip(args.fields, map(dataset.of_field, dataset.field_ids), strict=True):
        answers = own.labels
        if not any(answers):
            raise InputError(f"{name!r} is empty, so there are no answers to simulate with.")
        if own.has_tags:
            answers = np.fromiter((tags or () for tags in answers), object, len(answers))
        hidden = replace(own, labels=np.full(len(own), None), answers=answers)
        fields[name] = KnownField(hidden, answers, own.has_tags)
    return fields
