"""The Label page's exchange, without a browser."""

import subprocess
import sys
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from PIL import Image

from sslviz.data import ImportOptions, load, prepare
from sslviz.log import actions
from sslviz.project import Project, create_project
from sslviz.ui.exchange import Fields
from sslviz.ui.label import tab as tab_module
from sslviz.ui.label.tab import LabelTab
from tests.projects import animals, given, held_up, id_of, label, table_of


class Tab:
    """What `link.js` and `layers.js` do."""

    def __init__(self, project, who="owner"):
        self.tab, self.layers, self.has, self._sequence = LabelTab(project, who), {}, {}, count(1)
        self.send()

    def event(self, type, **fields):
        scene = self.scene
        where = {"project": scene["project"], "points": scene["points"], "seen": scene["position"]}
        who = {"who": scene["who"], "sender": "tab", "sequence": next(self._sequence)}
        return {"type": type, "why": "question", **where, **who, **fields}

    def send(self, *events):
        scene = self.scene = self.tab.answer({"events": events, "has": self.has})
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


def mapped(dataset):
    return Project(create_project(replace(dataset, layout=dataset.features[:, :2])))


@pytest.fixture
def project(monkeypatch):
    monkeypatch.setattr(tab_module, "SPREAD_SECONDS", 60)
    frame, truth = animals()
    project = mapped(prepare(table_of(frame), ImportOptions()))
    project.do(actions.Configure({"refit": False}))
    label(project, range(12), truth[:12])
    return project


def test_the_tab_needs_no_streamlit():
    check = "import sys, sslviz.ui.label.tab; sys.exit('streamlit' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_an_event_counts_once_even_after_a_restart(project):
    tab = Tab(project)
    event, before = tab.answer(50, why="click", picked=True), project.ledger.position
    for each in (tab, tab, Tab(project)):
        assert each.send(event)["acknowledged"] == {"tab": 1}
    assert project.ledger.position == before + 1
    assert project.ledger.entries[-1].origin.why == "click"


def test_a_refused_answer_takes_its_undo_along_and_lets_the_next_pass(project):
    tab, before = Tab(project), given(project.path)
    events = [tab.answer(50, 99), tab.event("undo", after=1), tab.answer(51, project="another")]
    scene = tab.send(*events, tab.answer(52, id_of(project, "cat")))
    assert [refusal["sequence"] for refusal in scene["refusals"]] == [1, 2, 3]
    assert given(project.path) == before | {52: "cat"}


def test_an_answer_about_other_rows_is_refused(project):
    tab = Tab(project)
    assert tab.send(tab.answer(60, points="120-7"))["refusals"]
    assert 60 not in given(project.path)


def test_an_event_without_a_field_or_about_no_row_is_refused_and_the_next_passes(project):
    tab, before = Tab(project), given(project.path)
    names = ["type", "row", "class", "points", "project", "seen"]
    events = [{n: v for n, v in tab.answer(50).items() if n != name} for name in names]
    events += [tab.answer(row, why="click") for row in (-1, 10**6, "7", None)]
    scene = tab.send(*events, tab.answer(52, id_of(project, "cat")))
    assert len(scene["refusals"]) == len(events)
    assert given(project.path) == before | {52: "cat"}


@pytest.mark.parametrize("message", [{"events": 5}, {"has": []}, {"wants": 1, "showing": "x"}])
def test_a_message_with_fields_of_the_wrong_type_gets_the_plain_scene(project, message):
    assert LabelTab(project).answer(Fields(message))["given"] == 12


def test_a_card_has_the_likeliest_classes_and_what_a_column_guessed():
    frame, truth = animals()
    frame["model"] = np.where(np.arange(len(truth)) == 7, "owl", truth)
    project = mapped(prepare(table_of(frame), ImportOptions(guess_columns=["model"])))
    owl = id_of(project, "owl")
    project.do(actions.RenameClass(owl, "bird"))
    tab = Tab(project)
    card = tab.tab.reply("card", {"row": 7, "points": tab.scene["points"]})

    [ask] = card["asks"]
    assert ask["guesses"] == [{"by": "column model", "ids": [owl]}]
    assert "model" not in dict(card["fields"])
    expected = project.settled().probabilities().iloc[7].sort_values(ascending=False)
    ids, chances = zip(*(each.values() for each in ask["likeliest"]), strict=True)
    assert list(ids) == [id_of(project, name) for name in expected.index]
    assert chances == pytest.approx(tuple(expected), 1e-4)


def test_a_photo_gets_room_and_no_name_gives_its_hidden_label_away(tmp_path):
    for number in range(12):
        folder = tmp_path / "photos" / ["glass", "paper"][number % 2]
        folder.mkdir(parents=True, exist_ok=True)
        photo = Image.new("RGB", (320, 240), (20 * number, 90, 40))
        photo.save(folder / f"{folder.name}{number}.jpg")
    layers = Tab(mapped(replace(load(tmp_path / "photos"), labels=np.full(12, None)))).layers
    card = layers["questions"][0]
    assert layers["roomy"] and card["picture"]
    assert (card["line"], card["text"], card["fields"]) == ("", None, [])


def test_a_key_is_saved_and_acknowledged_while_the_solver_is_held(project, monkeypatch):
    tab = Tab(project)
    row, position = tab.layers["questions"][0]["row"], tab.scene["position"]
    monkeypatch.setattr(tab_module, "SPREAD_SECONDS", 0.01)
    with held_up(project):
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
    assert tab.send(tab.event("undo"))["last"]["text"] == "Undone: Labeled row 51 as cat"
    assert isinstance(project.ledger.entries[-1].action, actions.Undo)


def test_a_guest_takes_back_their_own_answer_and_is_told_if_they_have_none(project):
    guest = Tab(project, "Ann")
    [refusal] = guest.send(guest.event("unlabel", row=0, picked=True))["refusals"]
    assert "somebody else's" in refusal["message"]
    guest.send(guest.answer(0))
    scene = guest.send(guest.event("unlabel", row=0, picked=True))
    assert scene["last"]["text"] == "Removed your answer about row 1"
    assert 0 in given(project.path)
