"""The Label page's exchange, without a browser."""

import subprocess
import sys
from itertools import count

import numpy as np
import pytest

from sslviz.loop import actions
from sslviz.ui.label import desk as desk_module
from sslviz.ui.label.desk import Desk
from tests.projects import given, id_of, label, labeled_project


class Tab:
    """What `link.js` and `layers.js` do."""

    def __init__(self, project):
        self.desk, self.layers, self.has, self._sequence = Desk(project), {}, {}, count(1)
        self.send()

    def event(self, type, **fields):
        scene = self.scene
        where = {"project": scene["project"], "points": scene["points"], "seen": scene["position"]}
        who = {"sender": "tab", "sequence": next(self._sequence)}
        return {"type": type, "why": "question", **where, **who, **fields}

    def send(self, *events):
        scene = self.scene = self.desk.answer({"events": events, "has": self.has})
        for name in scene["versions"]:
            if f"{name}.all" in scene:
                self.layers[name] = scene[f"{name}.all"]
            elif f"{name}.at" in scene:
                self.layers[name] = self.layers[name].copy()
                self.layers[name][scene[f"{name}.at"]] = scene[f"{name}.to"]
        self.has = scene["versions"]
        return scene

    def answer(self, row, id=0, **fields):
        return self.event("label", row=row, **{"class": id}, **fields)


@pytest.fixture
def project(monkeypatch):
    monkeypatch.setattr(desk_module, "PATIENCE", 60)
    return labeled_project()[0]


def test_the_desk_needs_no_streamlit():
    check = "import sys, sslviz.ui.label.desk; sys.exit('streamlit' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_an_event_counts_once_even_after_a_restart(project):
    tab = Tab(project)
    event, before = tab.answer(50, why="click"), len(project.ledger)
    for each in (tab, tab, Tab(project)):
        assert each.send(event)["acknowledged"] == {"tab": 1}
    assert len(project.ledger) == before + 1
    assert project.ledger.entries[-1].origin.why == "click"


def test_a_refused_answer_takes_its_undo_along_and_lets_the_next_pass(project):
    tab, before = Tab(project), given(project.path)
    events = [tab.answer(50, 99), tab.event("undo", after=1), tab.answer(51, project="another")]
    scene = tab.send(*events, tab.answer(52, id_of(project, "cat")))
    assert [refusal["sequence"] for refusal in scene["refusals"]] == [1, 2, 3]
    assert given(project.path) == before | {52: "cat"}


def test_a_group_keeps_given_labels_unless_told_otherwise(project):
    tab, before = Tab(project), given(project.path)
    tab.send(tab.event("label", rows=[0, 1, 50], name="new", why="lasso"))
    assert given(project.path) == before | {50: "new"}
    assert tab.send(tab.event("label", rows=[0, 1], name="new"))["refusals"]
    tab.send(tab.event("label", rows=[0, 1], name="new", replace=True))
    assert given(project.path) == before | dict.fromkeys([0, 1, 50], "new")
    assert tab.send(tab.event("label", rows=[60], name="new", points="other"))["refusals"]


def test_a_key_is_saved_and_acknowledged_while_the_solver_is_held(project, monkeypatch):
    tab = Tab(project)
    row, position = tab.layers["questions"][0]["row"], tab.scene["position"]
    monkeypatch.setattr(desk_module, "PATIENCE", 0.01)
    with project.solving():
        scene = tab.send(tab.answer(row))
        assert row in given(project.path)
    assert (scene["acknowledged"], scene["behind"], scene["solved"]) == ({"tab": 1}, True, position)
    assert scene["answered"] == [row] and len(tab.layers["questions"]) > 1
    while scene["working"]:
        scene = tab.send()
    assert not scene["behind"]
    assert row not in [card["row"] for card in tab.layers["questions"]]


def test_layers_patched_answer_by_answer_equal_those_sent_whole(project):
    tab, patched = Tab(project), 0
    for row in range(20, 32):
        guess = int(project.snapshot().row_classes[row])
        scene = tab.send(tab.answer(row, guess))
        patched += "numbers.at" in scene
        assert "layout.all" not in scene
    assert patched > 6
    whole = Tab(project).layers
    assert all(np.array_equal(tab.layers[name], whole[name]) for name in ("numbers", "shades"))
    assert not [name for name in tab.send() if "." in name]


def test_undo_does_not_take_what_another_tab_did_unseen(project):
    tab = Tab(project)
    label(project, [50], "cat")
    assert tab.send(tab.event("undo"))["refusals"]
    assert tab.scene["undo"] == "Labeled row 51 as cat"
    assert tab.send(tab.event("undo"))["deed"]["text"] == "Undone: Labeled row 51 as cat"
    assert isinstance(project.ledger.entries[-1].action, actions.Undo)
