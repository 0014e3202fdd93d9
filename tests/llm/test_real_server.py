"""The command against `transformers serve` on loopback, with a small real model."""

import sys

import pandas as pd

from sslviz.cli import main
from sslviz.data import ImportOptions, Role, prepare
from sslviz.llm.record import run_records
from sslviz.log import actions, add_classes
from sslviz.project import Project, create_project
from tests.browser.driving import Server
from tests.projects import label, table_of

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SERVE = sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL
FLAGS = "--device", "cpu", "--dtype", "float32", "--host", "127.0.0.1", "--port"


def test_a_real_model_gives_guesses(home, capsys):
    words = {"positive": ["wonderful", "great"], "negative": ["terrible", "awful"]}
    things = "film", "food", "hotel"
    rows = [(f"The {t} was {w}.", name) for t in things for name in words for w in words[name]]
    frame = pd.DataFrame(rows, columns=["text", "truth"])
    dataset = prepare(table_of(frame[["text"]]), ImportOptions(roles={"text": Role.text}))
    project = Project(create_project(dataset))
    project.do(add_classes(dict.fromkeys(words, "")))
    project.do(actions.DescribeField("Is the review positive or negative?", ""))
    label(project, range(8), frame.truth[:8])

    with Server(home, (*SERVE, *FLAGS)) as server:
        command = ["ask", str(project.path), "--url", server.url("v1"), "--model", MODEL]
        assert main(command) == 0
    printed = capsys.readouterr().err
    assert "of 4 labeled rows that are not in the prompt" in printed
    [record] = run_records(project)
    assert record.kinds.total() == 8 and not record.kinds["failure"] and record.tokens > 800
    assert len(project.settled().models.by_name[MODEL].rows) == record.kinds["guess"] > 0
    assert project.ledger.state.given == 8
