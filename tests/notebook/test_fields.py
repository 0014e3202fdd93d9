"""Several fields, and tags, in a session."""

import gc

import pandas as pd
import pytest

import sslviz
from sslviz.log import actions
from sslviz.project import Project
from tests.projects import animals

FRAME, TRUTH = animals(90, spread=1)
FRAME.index = [f"r{row}" for row in range(90)]
TRAITS = pd.Series(TRUTH, FRAME.index).map({"cat": ["furry", 7], "dog": ["furry"], "owl": []})


def tagged():
    return sslviz.open(FRAME.assign(traits=TRAITS[:12]), tags_column="traits", seed=0)


def answer_to_the_end(session):
    while (row := session.suggest()) is not None:
        session.label(row, TRAITS[row])


def test_running_a_notebook_again_resumes_every_field(tmp_path):
    def run(*more):
        session = sslviz.open(FRAME, classes=["1", "2"], project=tmp_path / "a.sslviz")
        flies = session.add_field("flies", classes=[0, 1])
        return session, flies, session.add_field("traits", ["furry", *more], tags=True)

    session, flies, traits = run()
    session.label("r0", "1")
    flies.label("r0", 1)
    traits.label("r0", ["furry", 7])
    traits.label("r1", [])
    Project(tmp_path / "a.sslviz").field(1).do(actions.RenameField("wings"))
    session, flies, traits = run("wild")
    assert len(Project(tmp_path / "a.sslviz").log.fields) == 3
    assert [each.predictions().label["r0"] for each in (session, flies)] == ["1", 1]
    assert session.field("traits").predictions().label[:2].tolist() == [["furry", 7], []]
    assert list(traits.probabilities()) == ["furry", 7, "wild"]
    with pytest.raises(ValueError, match="tags=True"):
        session.add_field("traits")
    with pytest.raises(ValueError, match="'label', 'wings', 'traits'"):
        session.field("size")
    with pytest.raises(ValueError, match="cannot name a class"):
        flies.label("r1", [0, 1])


def test_a_field_outlives_the_name_of_its_session():
    frame = FRAME.assign(kind=TRUTH, traits=TRAITS[:12])
    traits = sslviz.open(frame, label_column="kind", tags_column="traits").field("traits")
    gc.collect()
    traits.label(["r20", "r21"], TRAITS["r20"])
    assert traits.predictions().source[["r0", "r20"]].tolist() == ["imported", "bulk"]
    traits.undo()
    assert traits.predictions().label[:12].tolist() == TRAITS[:12].tolist()
    assert traits.predictions().source["r20"] == "propagated"
    assert traits.field("kind").predictions().label.tolist() == TRUTH.tolist()


@pytest.mark.parametrize(("tag", "words"), [(None, "all their tags"), (7, "about the tag")])
def test_a_proof_is_about_whole_rows_or_one_tag(tag, words):
    session = tagged()
    session.prove(0.8, tag)
    answer_to_the_end(session)
    assert session.proof().proved and words in session.proof().message
    with pytest.raises(ValueError, match="no tag 'scaly'"):
        session.prove(0.8, "scaly")


def test_a_tag_is_found():
    session = tagged()
    session.find(7, 0.9)
    answer_to_the_end(session)
    given = session.predictions().query("source != 'propagated'").label
    assert session.proof().proved
    assert sum(7 in tags for tags in given) >= 0.9 * sum(TRUTH == "cat")
    session.find("scaly")
    assert "scaly" in session.probabilities() and not session.proof().proved
