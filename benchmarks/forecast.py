"""How often the forecast's range holds the answers that a proof then takes.

    python benchmarks/forecast.py DATA/tables/credit.csv=0.85 DATA/suite/usps.npz=0.98

Each file comes with its target. The range is looked at after every answer from the 50th on.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from knowledge import load_labeled

from sslviz.experiments.simulate import blank_labeler

FROM = 50


def run(job, seed, embed):
    path, target = job.split("=")
    data, spans = load_labeled(Path(path), embed), []
    labeler = blank_labeler(data, seed)
    labeler.prove(float(target))
    while (row := labeler.suggest()) is not None:
        spans.append(labeler._loop.goals().leading.batch.forecast.span)
        labeler.label(row, data.labels[row])
    left = len(spans) - np.arange(FROM, len(spans))
    low, high = np.transpose(spans[FROM:])
    holds = (low <= left) & (left <= high)
    shares = {"holds": holds.mean(), "too low": np.mean(left > high), "at the 50th": holds[0]}
    return {"data": f"{Path(path).stem} {target}", "answers": len(spans), **shares}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", metavar="FILE=TARGET")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--embed", action="store_true")
    args = parser.parse_args()
    jobs = (delayed(run)(job, seed, args.embed) for job in args.jobs for seed in range(args.seeds))
    table = pd.DataFrame(Parallel(2)(jobs)).groupby("data", sort=False).mean()
    table.loc["mean"] = table.mean()
    print(table.round(2))


if __name__ == "__main__":
    main()
