"""Measure whether the unlabeled rows help, on a file whose answers are known."""

import argparse
import json
import sys
from pathlib import Path

from sslviz.cli.flags import count, counts
from sslviz.cli.importing import add_import_flags, load_from_flags
from sslviz.data import Role
from sslviz.errors import InputError
from sslviz.experiments.compare import ComparisonPlan, compare, mean_accuracies
from sslviz.experiments.holdout import read_split
from sslviz.store.runs import score_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument(
        "--split-column",
        metavar="NAME",
        help="the column that says train or test; without it, a quarter of the rows is held out",
    )
    parser.add_argument(
        "--labels",
        metavar="N,N,...",
        type=counts,
        default=ComparisonPlan.labels,
        help="how many labels to draw from the training rows (default: 20,40,100)",
    )
    parser.add_argument(
        "--seeds",
        metavar="N",
        type=count,
        default=ComparisonPlan.seeds,
        help="draws to average (default: 3)",
    )
    parser.add_argument(
        "--methods",
        metavar="NAME,...",
        type=_names,
        default=ComparisonPlan.methods,
        help=f"any of {','.join(ComparisonPlan.methods)} (default: all)",
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask cluster (needs Dask)"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_import_flags(parser, label_required=True)


def run(args: argparse.Namespace) -> None:
    plan = ComparisonPlan(args.labels, args.seeds, args.methods)
    if [role for _, role in args.fields] != [Role.label]:
        raise InputError("compare takes one --label-column. For tags, use the Compare page.")
    dataset = load_from_flags(args)
    test = None if args.split_column is None else read_split(dataset.table, args.split_column)
    scores = []
    for done in compare(
        dataset.features,
        dataset.labels,
        plan,
        test=test,
        distance=dataset.distance,
        scheduler=args.scheduler,
    ):
        scores.append(done)
        print(
            f"{len(scores)}/{len(plan.points)} {done.series}, {done.labels} labels, "
            f"seed {done.seed}: {done.accuracy:.1%}",
            file=sys.stderr,
        )

    means = mean_accuracies(scores).loc[list(plan.labels), list(plan.methods)]
    if args.json:
        every = score_table(scores).rename(columns={"series": "method"}).to_dict("records")
        print(json.dumps({"labels": plan.labels, "accuracy": means.to_dict("list"), "runs": every}))
    else:
        print(means.reset_index().to_string(index=False, float_format="{:.1%}".format))


def _names(flag: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.strip() for name in flag.split(",")))
