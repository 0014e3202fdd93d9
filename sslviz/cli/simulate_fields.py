"""This module runs `simulate` on a column of tags, or on several columns at once."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sslviz.cli.importing import load_from_flags
from sslviz.data import Dataset, Role, read_classes
from sslviz.data.labels import read_labels
from sslviz.errors import InputError
from sslviz.experiments.fields import GuessingTags, KnownField, Simulation
from sslviz.phrases import listed
from sslviz.table.tag_cells import read_tags


def run(args: argparse.Namespace) -> None:
    if args.target or args.find is not None:
        raise InputError("--target and --find take one --label-column, and no --tags-column.")
    fields = _read_fields(args)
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


def _read_fields(args: argparse.Namespace) -> dict[str, KnownField]:
    """No column of known answers is a feature, of its own field or of another."""
    columns = [*(args.label_column or ()), *args.tags_column]
    if len(set(columns)) < len(columns):
        raise InputError(f"The columns {listed(columns)} hold one twice. Name each field once.")
    lists = dict(_for_field("--classes", str(flag), columns) for flag in args.classes or ())
    guesses = [_for_field("--guess-column", flag, columns) for flag in args.guess_column]
    plain = vars(args) | {
        "label_column": None,
        "classes": None,
        "guess_column": [column for _, column in guesses],
        "role": [*args.role, *((name, Role.ignored) for name in columns)],
    }
    rows = load_from_flags(argparse.Namespace(**plain))
    owners = {rows.table.find(column): name for name, column in guesses}
    if both := [name for name in columns if rows.table.find(name) in owners]:
        raise InputError(f"{both[0]!r} cannot hold both labels and guesses.")
    fields = {}
    for name in columns:
        roles = {
            column: role
            for column, role in rows.roles.items()
            if role != Role.guess or owners.get(column, columns[0]) == name
        }
        classes = read_classes(Path(lists[name])) if name in lists else {}
        own = replace(rows, roles=roles, classes=classes, labels=np.full(len(rows), None))
        fields[name] = (_of_tags if name in args.tags_column else _of_classes)(own, name)
        if not any(fields[name].answers):
            raise InputError(f"{name!r} is empty, so there are no answers to simulate with.")
    return fields


def _for_field(flag: str, value: str, columns: list[str]) -> tuple[str, str]:
    """Split `FIELD=VALUE`. A single field need not be named."""
    for name in sorted(columns, key=len, reverse=True):
        if value.startswith(f"{name}="):
            return name, value.removeprefix(f"{name}=")
    if len(columns) > 1:
        raise InputError(f"Say which field {flag} is for, as in {flag} {columns[0]}={value}.")
    return columns[0], value


def _of_classes(dataset: Dataset, column: str) -> KnownField:
    answers = read_labels(dataset.table, column, unlabeled=dataset.unlabeled, known=dataset.classes)
    return KnownField(replace(dataset, answers=answers.names), answers.names)


def _of_tags(dataset: Dataset, column: str) -> KnownField:
    """A blank cell is a row with no tag here."""
    cells = dataset.table.frame[dataset.table.find(column)]
    tags = read_tags(cells, unlabeled=dataset.unlabeled, known=dataset.classes)
    answers = np.fromiter((own or () for own in tags), object, len(tags))
    return KnownField(GuessingTags(**vars(replace(dataset))), answers, has_tags=True)
