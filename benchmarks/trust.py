"""Do the Review page's two checks work? Both run on a file whose every row has a known class.

python benchmarks/trust.py DATA/papers/pendigits.csv
"""

import argparse
import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sslviz.data import ImportOptions, load
from sslviz.goals.audit import next_audit
from sslviz.log import actions, label_by_name
from sslviz.project import Project, create_project
from sslviz.review.doubts import doubts_of
from sslviz.stats.interval import share_right

AUDITS, AUDITED_ROWS = 500, 50
LABELS, FLIPPED, SEEDS = 200, 20, 20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    data = load(parser.parse_args().file, ImportOptions(label_column="label"))
    with tempfile.TemporaryDirectory() as home:
        os.environ["SSLVIZ_HOME"] = home
        project = Project(create_project(replace(data, labels=np.full(len(data), None))))
        for count in (10, 50, 200):
            accuracy, covered = coverage(project, data.labels, count)
            print(f"{count} labels, {accuracy:.1%} right: the interval covers {covered:.1%}")
        caught = [flips_caught(project, data.labels, seed) for seed in range(SEEDS)]
    print(f"Flips among the {FLIPPED} most doubtful: {np.mean(caught):.1f}, least {min(caught)}")


def coverage(project, truth, count):
    rows = np.random.default_rng(0).choice(len(truth), count, replace=False)
    project.do(label_by_name(rows, truth[rows].tolist()))
    right = project.settled().predictions().label.to_numpy() == truth
    accuracy, covered = right[project.snapshot().inferred_rows].mean(), []
    for seed in range(AUDITS):
        draw = next_audit(project.snapshot(), AUDITED_ROWS, seed)
        found = int(right[draw.rows[:AUDITED_ROWS]].sum())
        low, high = share_right(found, 0, AUDITED_ROWS, draw.population)
        covered.append(low <= accuracy <= high)
    project.do(actions.Undo())
    return accuracy, np.mean(covered)


def flips_caught(project, truth, seed):
    rng, (numbers, names) = np.random.default_rng(seed), pd.factorize(truth)
    rows = rng.choice(len(truth), LABELS, replace=False)
    given = numbers[rows]
    given[:FLIPPED] = (given[:FLIPPED] + rng.integers(1, len(names), FLIPPED)) % len(names)
    project.do(label_by_name(rows, names[given].tolist()))
    doubted = doubts_of(project.settled()).rows[:FLIPPED]
    project.do(actions.Undo())
    return int(np.isin(doubted, rows[:FLIPPED]).sum())


if __name__ == "__main__":
    main()
