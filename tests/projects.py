"""Small projects for the tests."""

from contextlib import contextmanager
from threading import Event

import numpy as np
import pandas as pd

from sslviz.data import ImportOptions, prepare, read_table
from sslviz.log import actions, label_by_name
from sslviz.log.annotations import Kind
from sslviz.project import Project, create_project
from sslviz.provenance import GIVEN
from tests.graphs import blobs

NAMES = np.array(["cat", "dog", "owl"], object)


def animals(rows=240, seed=0, spread=2.5):
    """A frame of four numbers a row, and each row's class."""
    X, y = blobs(rows, seed, spread=spread)
    return pd.DataFrame(X.round(4), columns=list("abcd")), NAMES[y]


def table_of(frame, name="animals.csv"):
    return read_table(frame.to_csv(index=False).encode(), name=name)


def project_of(frame):
    return Project(create_project(prepare(table_of(frame), ImportOptions())), seed=0)


def labeled_project(labels=12, **shape):
    """With refits off, so that only the test changes anything."""
    frame, truth = animals(**shape)
    project = project_of(frame)
    project.do(actions.Configure({"refit": False}))
    label(project, range(labels), truth[:labels])
    return project, truth


def label(project, rows, names, kind=Kind.answer, overrules=False, **origin):
    """`names` is one for all rows, or one for each."""
    names = [names] * len(rows) if isinstance(names, str) else [str(name) for name in names]
    intent = label_by_name(list(rows), names, kind, overrules=overrules)
    return project.do(intent, actions.Origin(**origin))


def question(project):
    return next(iter(project.settled(questions=1).questions), None)


def answer_to_the_end(project, truth):
    """Returns the questions that were asked."""
    asked = []
    while next_ := question(project):
        label(project, [next_.row], truth[next_.row])
        asked.append(next_)
    return asked


@contextmanager
def held_up(project):
    """The worker is busy during the `with` block."""
    snapshot, started, released = project.snapshot(), Event(), Event()
    project.worker.run(lambda _: (started.set(), released.wait(60)), snapshot)
    assert started.wait(60)
    try:
        yield
    finally:
        released.set()


def id_of(project, name):
    return project.ledger.state.by_name[name].id


def given(path):
    predictions = Project(path).snapshot().predictions()
    return predictions.label[predictions.source.isin(GIVEN)].to_dict()
