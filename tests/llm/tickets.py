"""Texts whose classes a mock model knows, and the names of those classes tell nothing."""

import numpy as np
import pandas as pd

from sslviz.data import ImportOptions, Role, prepare
from sslviz.llm.asking import ask_model, runs_of
from sslviz.llm.prompts import prompt_for
from sslviz.llm.sending import Tally
from sslviz.llm.server import Server
from sslviz.log import add_classes
from sslviz.project import Project, create_project
from tests.projects import table_of

TOPICS = {
    "ka": "invoice refund charge payment receipt price discount bill",
    "lo": "password login account locked reset username verify token",
    "mu": "parcel delivery courier tracking shipped address warehouse late",
}
FILLERS = "please today again hello thanks really need about still quickly".split()  # noqa: SIM905


def tickets(rows=90, seed=0):
    rng, truth = np.random.default_rng(seed), np.resize(np.array([*TOPICS], object), rows)
    words = ([*rng.choice(TOPICS[name].split(), 4), *rng.choice(FILLERS, 4)] for name in truth)
    mails = [f"person{seed}-{row}@example.org" for row in range(rows)]
    return pd.DataFrame({"text": [" ".join(each) for each in words], "mail": mails}), truth


def started(frame, executor=None):
    options = ImportOptions(roles={"text": Role.text, "mail": Role.shown})
    project = Project(create_project(prepare(table_of(frame), options)), executor, seed=0)
    project.do(add_classes(dict.fromkeys(TOPICS, "")))
    return project


def topic(request):
    word = request.item["text"].split()[0]
    return next(name for name, words in TOPICS.items() if word in words.split())


def texts(mock):
    return [request.item["text"] for request in mock.requests]


def prompt_of(project, model="m"):
    return prompt_for(snapshot := project.settled(), runs_of(project, snapshot), model)


def ask(project, mock, limit=None, model="m", **options):
    tally = Tally()
    server = Server.named(mock.url, model)
    ask_model(project, server, prompt_of(project, model), limit, tally, **options)
    return tally


def labels(project):
    return project.settled().predictions().label.to_numpy()
