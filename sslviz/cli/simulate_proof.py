"""`simulate --target`: how many answers it takes to prove an accuracy."""

import argparse
import json
import sys
from collections.abc import Callable

import pandas as pd

from sslviz.arrays import Array
from sslviz.experiments.proving import ProofRun, simulate_proof
from sslviz.labeler import Labeler
from sslviz.phrases import percent


def run(args: argparse.Namespace, labeler_for: Callable[[int], Labeler], answers: Array) -> None:
    runs = []
    for seed in range(args.seeds):
        person = {"mistakes": args.mistakes, "seed": seed}
        runs.append(simulate_proof(labeler_for(seed), answers, args.target, **person))
        print(f"Run {seed + 1} of {args.seeds} is done", file=sys.stderr)
    table = pd.DataFrame(runs, columns=ProofRun._fields)
    if args.json:
        print(json.dumps(table.to_dict("list")))
        return
    print(
        table.rename_axis("seed").reset_index().to_string(index=False, float_format="{:.2%}".format)
    )
    if table["proved"].all():
        print(
            f"Proving {percent(args.target)} of {len(answers):,} rows took "
            f"{table['answers'].mean():,.0f} answers on average."
        )
    else:
        print("A row with a blank label counts as wrong, and there are too many for this target.")
