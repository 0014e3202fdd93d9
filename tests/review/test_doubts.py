import numpy as np
import pandas as pd

from sslviz.data import load_sample
from sslviz.graph import build_graph
from sslviz.learners import Features, set_up
from sslviz.log import actions, tag_by_name
from sslviz.log.fields import add_field
from sslviz.propagation import HarmonicSolution
from sslviz.review.doubts import correct_tag, doubts_of, find_doubts, settle, unsettled
from tests.graphs import some_labels
from tests.projects import label, labeled_project


def test_the_most_doubtful_labels_are_the_flipped_ones():
    pendigits = load_sample("pendigits")
    graph, truth = build_graph(pendigits.features[:2500]), pd.factorize(pendigits.answers[:2500])[0]
    found = []
    for rng in map(np.random.default_rng, range(3)):
        labels = some_labels(truth, 200, rng)
        flipped = rng.choice(np.flatnonzero(labels >= 0), 20, replace=False)
        labels[flipped] = (labels[flipped] + rng.integers(1, 10, 20)) % 10
        found.append(
            np.isin(
                find_doubts(HarmonicSolution(graph, labels), set_up(Features(graph))).rows[:20],
                flipped,
            ).sum()
        )
    assert np.mean(found) >= 15


def test_a_doubt_is_settled_by_keeping_or_changing_and_comes_back_with_undo():
    project, truth = labeled_project(30, spread=1)
    label(project, [3], ["cat" if truth[3] != "cat" else "dog"])
    doubts = doubts_of(project.snapshot())
    assert doubts.rows[0] == 3
    for name in (project.settled().predictions().label[3], truth[3]):
        settle(project, project.snapshot(), 3, name)
        assert 3 not in unsettled(project.ledger.state, doubts).rows
        assert project.settled().predictions().label[3] == name
        project.do(actions.Undo())
        assert 3 in unsettled(project.ledger.state, doubts).rows


def test_a_missing_and_a_spurious_tag_are_doubted_and_settled_one_by_one():
    project, truth = labeled_project(0, spread=1)
    project.journal.do(add_field("traits", ["furry", "flies", "rare"], tags=True))
    field, tags = project.field(1), [["flies" if name == "owl" else "furry"] for name in truth[:60]]
    owl = truth.tolist().index("owl")
    tags[owl], tags[59] = ["furry"], [*tags[59], "rare"]
    field.do(tag_by_name(range(60), tags))
    doubts = doubts_of(field.snapshot())
    assert sorted(zip(doubts.rows, doubts.tags, doubts.rival, strict=True)) == [
        (owl, 0, 0),
        (owl, 1, 1),
    ]
    assert doubts_of(field.tag(1).snapshot()).rows.tolist() == [owl]
    settle(field.tag(0), field.tag(0).snapshot(), owl, "furry")
    assert unsettled(field.ledger.state, doubts).tags.tolist() == [1]
    correct_tag(field, field.snapshot(), [owl], "flies", applies=True)
    assert not len(unsettled(field.ledger.state, doubts).rows)
    assert field.settled().predictions().label[owl] == ["furry", "flies"]
