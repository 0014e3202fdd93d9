"""This module runs `simulate --find`, which counts the rows read to find and prove one class."""

import argparse
import json
import sys

import pandas as pd

from sslviz.data import Dataset
from sslviz.errors import InputError
from sslviz.experiments.finding import FindingRun, hits_of, simulate_finding
from sslviz.graph import GraphSettings, build_graph
from sslviz.phrases import counted, percent

RECALL = 0.95


def check_flags(args: argparse.Namespace) -> None:
    if args.recall and args.find is None:
        raise InputError("--recall is the goal of a search. Name its class with --find.")
    if args.find is not None and args.mistakes:
        raise InputError("A search takes every answer as right, so leave out --mistakes.")


def run(args: argparse.Namespace, dataset: Dataset) -> None:
    is_hit, target, rows = hits_of(dataset.labels, args.find), args.recall or RECALL, len(dataset)
    graph = build_graph(dataset.features, GraphSettings(distance=dataset.labeling_distance))
    runs, description = [], dataset.classes.get(args.find, "")
    for seed in range(args.seeds):
        runs.append(simulate_finding(graph, dataset, is_hit, target, seed, description))
        print(f"Run {seed + 1} of {args.seeds} is done", file=sys.stderr)
    table = pd.DataFrame(runs, columns=FindingRun._fields)
    if args.json:
        print(json.dumps({**table.to_dict("list"), "rows": rows}))
        return
    by_seed = table.rename_axis("seed").reset_index()
    print(by_seed.to_string(index=False, float_format="{:.1%}".format))
    print(
        f"Finding {percent(target)} of the {counted(int(is_hit.sum()), 'hit')} took "
        f"{table['read_to_reach'].mean() / rows:.1%} of the {rows:,} rows on average, "
        f"and proving it {table['read_to_stop'].mean() / rows:.1%}."
    )
