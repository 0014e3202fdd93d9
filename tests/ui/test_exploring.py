"""Groups, searches and splits, through the messages that the browser sends."""

import base64
from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from sslviz.data import ImportOptions, prepare
from sslviz.errors import InputError
from sslviz.goals import audit
from sslviz.log import actions
from sslviz.project import Project, create_project
from sslviz.review import auditing
from sslviz.ui.label.tab import LabelTab
from tests.projects import animals, given, id_of, label, table_of

SUBJECTS = ["card payment declined", "exchange rate euro", "password reset login"]
ENDINGS = ["today", "again", "please", "urgent", "yesterday", "abroad", "online", "twice"]


class Tab:
    def __init__(self, project):
        self.project, self.sequence = project, count(1)
        self.open()

    def open(self):
        self.tab = LabelTab(self.project)
        self.scene = self.tab.answer({})

    def ask(self, name, **request):
        return self.tab.reply(name, {"points": self.scene["points"], **request})

    def rows(self, **request):
        return numbers(self.ask("group", **request)["rows"])

    def send(self, **event):
        """Gives the refusals."""
        event |= {"sender": "tab", "sequence": next(self.sequence), "project": self.project.id}
        event |= {"points": self.scene["points"], "seen": self.scene["position"]}
        event |= {"who": self.scene["who"]}
        scene = self.tab.answer({"events": [event]})
        self.open()
        return [each["message"] for each in scene["refusals"]]


def numbers(text):
    return np.frombuffer(base64.b64decode(text), "<u4").tolist()


def bits(chosen):
    return base64.b64encode(np.packbits(np.isin(np.arange(1000), list(chosen)))).decode()


def laid_out(frame, layout):
    project = Project(
        create_project(replace(prepare(table_of(frame), ImportOptions()), layout=layout))
    )
    project.do(actions.Configure({"refit": False}))
    return project


@pytest.fixture
def zoo():
    """Cats and dogs are both labeled pet. The last ten rows are copies of row 20."""
    frame, truth = animals(spread=1.0)
    frame.iloc[-10:], truth[-10:] = frame.iloc[20], truth[20]
    project = laid_out(frame, frame[["a", "b"]].to_numpy(np.float32))
    label(project, range(20), np.where(truth[:20] == "owl", "owl", "pet"))
    return project, truth


@pytest.fixture
def tickets():
    texts = [f"{s} {a} {b}" for s in SUBJECTS for a in ENDINGS for b in ENDINGS if a < b]
    places = np.random.default_rng(0).normal(size=(len(texts), 2))
    places[:, 0] += 50 * (np.arange(len(texts)) // 28)
    return laid_out(pd.DataFrame({"text": texts}), places.astype(np.float32)), texts


def test_a_class_is_listed_least_sure_first_with_its_given_rows_last(zoo):
    project, _ = zoo
    predictions = project.snapshot().predictions()
    group = Tab(project).ask("group", **{"class": id_of(project, "pet")})
    rows = numbers(group["rows"])
    assert sorted(rows) == np.flatnonzero(predictions.label == "pet").tolist()
    assert predictions.confidence[rows].fillna(2).is_monotonic_increasing
    nodes = np.repeat(numbers(group["nodes"]), numbers(group["copies"]))
    assert np.array_equal(project.snapshot().graph.node_of[rows], nodes)


def test_more_like_this_finds_the_nearest_items_and_all_their_copies(zoo):
    project, _ = zoo
    X = project.dataset.features
    nearest = np.argsort(np.linalg.norm(X[:-10] - X[20], axis=1))[:15]
    assert sorted(Tab(project).rows(like=20, count=15)) == sorted([*nearest, *range(230, 240)])


def test_texts_are_found_by_words_and_by_their_cosine(tickets):
    project, texts = tickets
    tab, dataset = Tab(project), project.dataset
    holding = [row for row, text in enumerate(texts) if "euro" in text and "again" in text]
    assert tab.rows(words="AGAIN euro") == holding
    cosines = cosine_similarity(dataset.features, dataset.encode_texts(["pasword urgent"]))[:, 0]
    found = tab.rows(meaning="pasword urgent", count=10)
    assert np.allclose(cosines[found], np.sort(cosines)[:-11:-1])
    assert tab.rows(words="zebra") == tab.rows(meaning="§§§", count=10) == []


def test_a_table_has_no_meaning_to_search_and_no_typical_words(zoo):
    tab = Tab(zoo[0])
    assert not tab.scene["findsBy"] and tab.ask("regions") == []
    with pytest.raises(InputError, match="needs texts"):
        tab.rows(meaning="cat", count=5)


def test_a_region_is_named_by_the_words_that_set_it_apart(tickets):
    regions = Tab(tickets[0]).ask("regions")
    assert {region["node"] // 28 for region in regions} == {0, 1, 2}
    assert all(set(r["words"]) & set(SUBJECTS[r["node"] // 28].split()) for r in regions)


def test_given_labels_stay_unless_they_were_ticked_even_those_given_meanwhile(zoo):
    project, _ = zoo
    tab = Tab(project)
    label(project, [31], "owl", sender="other", sequence=1)
    before = given(project.path)
    ticked = {"rows": bits([0, 1, 30, 31]), "replace": bits([1]), "shown": bits([0, 1])}
    assert not tab.send(type="ticked", **ticked, name="odd")
    assert project.snapshot().predictions().source[[1, 30]].tolist() == ["human", "bulk"]
    assert given(project.path) == before | {1: "odd", 30: "odd"}
    assert tab.send(type="ticked", rows=bits([0]), replace="", shown="", name="odd")


def test_nothing_gives_away_or_labels_a_row_that_an_audit_waits_for(zoo):
    project, _ = zoo
    auditing.start_audit(project, 30)
    tab, waiting = Tab(project), set(audit.under_way(project.ledger).waiting)
    pets = {"class": id_of(project, "pet")}

    everything = tab.ask("group", lasso=bits(range(240)))
    assert everything["held"] >= 30 and not waiting & set(numbers(everything["rows"]))
    assert not waiting & set(tab.rows(**pets)) and tab.ask("group", **pets)["held"] == 0
    assert tab.ask("items", rows=[min(waiting)]) == [None]
    nodes = [
        n for part in tab.ask("parts", count=2, **pets)["parts"] for n in numbers(part["nodes"])
    ]
    assert not set(project.snapshot().graph.node_of[list(waiting)]) & set(nodes)
    with pytest.raises(InputError, match="held back"):
        tab.rows(like=min(waiting), count=5)
    assert not tab.send(type="ticked", rows=bits(range(240)), replace="", shown="", name="all")
    assert not waiting & set(given(project.path))


def split_event(tab, names):
    pets = {"class": id_of(tab.project, "pet")}
    parts = tab.ask("parts", count=2, **pets)["parts"]
    shown = {e["row"]: n for part, n in zip(parts, names, strict=True) for e in part["examples"]}
    renamed = [part for part, name in zip(parts, names, strict=True) if name != "pet"]
    opened = bits(row for part in renamed for row in numbers(part["given"]))
    return shown, pets | {"rows": [*shown], "names": [*shown.values()], "opened": opened}


@pytest.mark.parametrize("names", [["pet", "other"], ["one", "other"]])
def test_a_split_labels_only_its_examples_and_is_one_step_for_undo(zoo, names):
    project, truth = zoo
    label(project, np.flatnonzero(truth != "owl")[:60], "pet")
    tab, before = Tab(project), project.snapshot().predictions()
    shown, event = split_event(tab, names)
    assert not tab.send(type="split", **event)

    reopened = Project(project.path)
    after = reopened.snapshot().predictions()
    assert set(reopened.ledger.state.by_name) == {"owl", *names}
    assert len(set(zip(after.label, truth, strict=True))) == 3
    changed = (after.source == "human") & (
        (before.source != "human") | (after.label != before.label)
    )
    assert set(after.index[changed]) <= set(shown) and len(shown) == 12
    assert set(after.index[(after.source == "human") & (after.label == "other")]) <= set(shown)
    assert tab.scene["last"]["text"] == "Split pet into 2 parts, by 12 rows"

    tab.send(type="undo")
    assert project.snapshot().predictions()[["label", "source"]].equals(before[["label", "source"]])


def test_a_split_is_refused_if_its_class_got_a_label_meanwhile_or_its_names_are_the_same(zoo):
    project, truth = zoo
    tab = Tab(project)
    assert "different names" in tab.send(type="split", **split_event(tab, ["a", "a"])[1])[0]
    _, event = split_event(tab, ["a", "b"])
    label(project, np.flatnonzero(truth == "cat")[20:21], "pet", sender="other", sequence=1)
    assert "changed meanwhile" in tab.send(type="split", **event)[0]
    assert set(project.ledger.state.by_name) == {"owl", "pet"}


def test_a_class_of_one_item_cannot_be_split(tickets):
    project, _ = tickets
    label(project, range(84), ["lone", *["rest"] * 83])
    with pytest.raises(InputError, match="too few"):
        Tab(project).ask("parts", count=2, **{"class": id_of(project, "lone")})
