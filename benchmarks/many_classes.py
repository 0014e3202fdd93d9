"""A key's work on the server, with 150 classes against ten: the save, the labels and the questions.

    python benchmarks/many_classes.py [--rows 4500]

Both projects have a column of guesses, so that every class is in play from the first key.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import clusters, timed

from sslviz.data import ImportOptions, Table, prepare
from sslviz.log import actions, label_by_name
from sslviz.project import Project, create_project
from sslviz.store import Catalog

KEYS = 45


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=4500)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as home:
        projects = [start(rows, classes, Catalog(Path(home))) for classes in (10, 150)]
        # They take turns, so that whatever else the machine does falls on both.
        waits = [[wait(*each) for each in projects] for _ in range(KEYS)]
    few, many = 1000 * np.median(waits, axis=0)
    print(f"10 classes: {few:.1f} ms; 150 classes: {many:.1f} ms; {many / few:.2f} times as long")


def start(rows, classes, catalog):
    X, truth = clusters(rows, classes)
    guesses = (truth + (np.arange(rows) % 10 < 3)) % classes
    table = Table("made up", pd.DataFrame({"guess": guesses.astype(str)}), X)
    dataset = prepare(table, ImportOptions(guess_columns=("guess",)))
    return Project(create_project(dataset, catalog=catalog)), truth


def wait(project, truth):
    """Refits run in the background of the app, and so are left out."""
    project.settled()
    row = questions(project)[0].row
    return timed(answer, project, row, str(truth[row]))[0]


def answer(project, row, name):
    project.do(label_by_name([row], [name]), actions.Origin("question"))
    project.snapshot()
    questions(project)


def questions(project):
    return project.worker.snapshot(3).questions


if __name__ == "__main__":
    main()
