"""Small projects for the tests."""

import numpy as np
import pandas as pd

from sslviz.data import ImportOptions, prepare, read_table
from sslviz.loop import actions, label_by_name
from sslviz.project import Project, create_project
from tests.graphs import blobs

NAMES = np.array(["cat", "dog", "owl"], object)


def animals(rows=240, seed=0, spread=2.5):
    """A frame of four numbers a row, and each row's class."""
    X, y = blobs(rows, seed, spread=spread)
    return pd.DataFrame(X.round(4), columns=list("abcd")), NAMES[y]


def table_of(frame, name="animals.csv"):
    return read_table(frame.to_csv(index=False).encode(), name=name)


def project_of(frame):
    return Project(create_project(prepare(table_of(frame), ImportOptions())))


def labeled_project(labels=12, **shape):
    """With refits off, so that only the test changes anything."""
    frame, truth = animals(**shape)
    project = project_of(frame)
    project.do(actions.Configure({"refit": False}))
    label(project, range(labels), truth[:labels])
    return project, truth


def label(project, rows, names, **origin):
    """`names` is one for all rows, or one for each."""
    names = [names] * len(rows) if isinstance(names, str) else [str(name) for name in names]
    return project.do(label_by_name(list(rows), names), actions.Origin(**origin))


def id_of(project, name):
    return project.ledger.state.by_name[name].id


def given(path):
    predictions = Project(path).snapshot().predictions()
    return predictions.label[predictions.source.isin(["human", "sample", "imported"])].to_dict()
