"""The readings that several fields need when they are answered together, against a project each.

    python benchmarks/fields_together.py DATA/tables/hotel.csv label customer_type meal

None of the columns is a feature. Accuracies are means over the seeds.
"""

import argparse
from pathlib import Path

import numpy as np

from sslviz.data import ImportOptions, Role, load
from sslviz.data.labels import read_labels
from sslviz.experiments.fields import KnownField, Simulation

BUDGETS, TOGETHER = (50, 100), range(10, 201, 10)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("columns", nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    dataset = load(args.file, ImportOptions(roles=dict.fromkeys(args.columns, Role.ignored)))
    fields = [KnownField(dataset, read_labels(dataset.table, name).names) for name in args.columns]
    apart = np.hstack([accuracies([field], BUDGETS, args.seeds) for field in fields])
    together = accuracies(fields, TOGETHER, args.seeds)
    for budget, wanted in zip(BUDGETS, apart, strict=True):
        readings, same = budget * len(fields), together[TOGETHER.index(budget)]
        print(f"At {budget} answers each: apart {wanted.round(3)}, together {same.round(3)}")
        for what, reached in [
            ("the mean accuracy", together.mean(axis=1) >= wanted.mean()),
            ("every field's accuracy", (together >= wanted).all(axis=1)),
        ]:
            count = TOGETHER[reached.argmax()] if reached.any() else np.inf
            print(f"  {what} takes {count} readings of {readings}: {count / readings:.0%}")


def accuracies(fields, budgets, seeds):
    """(budgets, fields)"""
    runs = [Simulation(fields, seed).run(budgets) for seed in range(seeds)]
    return np.mean([[[s["accuracy"] for s in each] for _, each in run] for run in runs], axis=0)


if __name__ == "__main__":
    main()
