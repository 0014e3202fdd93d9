"""Models of projects with several fields, and with tags."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import f1_score

from sslviz import load_model
from sslviz.cli import main
from sslviz.errors import InputError
from sslviz.log import actions, tag_by_name
from sslviz.log.fields import add_field
from sslviz.log.targets import Accuracy
from sslviz.models import SSLMLPClassifier, learn_from
from sslviz.models.describing import score_sentence
from sslviz.models.model_file import save_model
from sslviz.models.teaching_tags import TagTeacher, threshold_for
from sslviz.store import trained
from tests.projects import animals, label, labeled_project, project_of, question

TRAITS = {"cat": ["furry", "pet"], "dog": ["furry"], "owl": []}
SIZES = {"cat": "1", "dog": "2", "owl": "1"}


def with_fields():
    """The fields are animals, sizes, tags, and one that nobody has answered."""
    project, truth = labeled_project(24, spread=1.0)
    project.journal.do(add_field("size", tags=False))
    project.journal.do(add_field("traits", ["furry", "pet", "unused"], tags=True))
    project.journal.do(add_field("later", tags=False))
    label(project.field(1), range(24), [SIZES[name] for name in truth[:24]])
    project.field(2).do(tag_by_name(range(24), [TRAITS[name] for name in truth[:24]]))
    return project


def learned(project, kind="logistic"):
    results = list(project.settled_fields().values())
    quick = SSLMLPClassifier(hidden_units=8, epochs=60, random_state=0)
    return learn_from(results[0].dataset, *results, kind=kind, estimator=quick)


def one_of_each():
    """Return the middle of a cat, a dog and an owl, and an empty row."""
    frame, truth = animals(spread=1.0)
    return frame.groupby(truth).mean().reindex(["cat", "dog", "owl", "nothing"])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(learned(with_fields()), tmp_path / "model")
    one_of_each().assign(id=range(4)).to_parquet("new.parquet", index=False)


@pytest.mark.parametrize("kind", ["ssl-mlp", "logistic", "forest"])
def test_every_kind_predicts_every_field_through_its_file(kind, tmp_path):
    save_model(model := learned(with_fields(), kind), tmp_path / "model")
    found = load_model(tmp_path / "model").predict(one_of_each())
    assert found["label"][:3].tolist() == ["cat", "dog", "owl"]
    assert found["label_size"][:3].tolist() == ["1", "2", "1"]
    assert found["label_traits"].tolist() == [*TRAITS.values(), None]
    assert found["source_traits"].tolist() == ["model"] * 3 + ["unreached"]
    assert found["label_later"].isna().all() and set(found["source_later"]) == {"unreached"}
    assert found.equals(model.predict(one_of_each()))
    assert model.predict(one_of_each()[:0]).columns.equals(found.columns)


def test_the_command_says_what_each_field_got(tmp_path, capsys):
    project = with_fields()
    project.do(actions.RemoveField())
    assert main(["train", str(project.path), "-o", str(tmp_path / "m"), "--kind", "logistic"]) == 0
    said = capsys.readouterr().err
    assert "Training logistic regression for 'traits'" in said and "a proof about all tags" in said
    assert "later:\nThis field had too few labels" in said
    assert load_model(tmp_path / "m").predict(one_of_each())["label"].iloc[1] == "2"


@pytest.mark.parametrize("piece_rows", [1, 100])
def test_tags_are_joined_in_sheets_and_lists_elsewhere(folder, monkeypatch, piece_rows):
    monkeypatch.setattr("sslviz.io.pieces.PIECE_ROWS", piece_rows)
    for name in ("csv", "xlsx", "parquet", "jsonl"):
        assert main(["predict", "model", "new.parquet", "-o", f"out.{name}"]) == 0
    for sheet in (pd.read_csv("out.csv"), pd.read_excel("out.xlsx", engine="openpyxl")):
        assert sheet["sslviz_label_traits"].fillna("").tolist() == ["furry;pet", "furry", "[]", ""]
        assert sheet["sslviz_predicted_traits"].equals(sheet["sslviz_label_traits"])
    lines = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    for rows in (lines, pq.read_table("out.parquet").to_pylist()):
        assert [row["sslviz_label_traits"] for row in rows] == [*TRAITS.values(), None]
        assert [row["sslviz_label_size"] for row in rows] == ["1", "2", "1", None]
        assert rows[0]["sslviz_label"] == "cat"


def test_label_columns_score_their_fields_and_tags_by_micro_f1(folder, capsys):
    true = {"traits": ["furry", "furry;loud", "[]", ""], "mine": ["1", "1", "1", ""]}
    one_of_each().assign(**true, id=range(4)).to_csv("known.csv", index=False)
    command = ["predict", "model", "known.csv", "-o", "out.csv", "--label-column"]
    assert main([*command, "traits", "--label-column", "size=mine"]) == 0
    tags, sizes = capsys.readouterr().out.splitlines()
    f1 = f1_score([[1, 0, 0], [1, 0, 1], [0] * 3], [[1, 1, 0], [1, 0, 0], [0] * 3], average="micro")
    assert tags.startswith(f"traits: Micro-F1 is {f1:.1%}. All of a row's tags are right on 33.3%")
    assert "Left out 1 row" in tags and "does not know 'loud'" in tags
    assert sizes.startswith("size: Right on 66.7%")
    assert main([*command, "later=mine"]) != 0
    assert "has not learned the field 'later'" in capsys.readouterr().err


def only_tags(frame):
    project = project_of(frame)
    project.journal.do(add_field("traits", ["furry", "pet"], tags=True))
    project.do(actions.RemoveField())
    return project


def test_tags_need_rows_that_differ():
    with pytest.raises(InputError, match="rows that differ in their tags"):
        learned(only_tags(animals()[0]))


def test_a_tag_that_a_row_was_never_asked_about_is_not_taught_as_absent():
    frame, truth = animals(spread=1.0)
    project = only_tags(frame)
    project.do(tag_by_name(range(48), [TRAITS[name] for name in truth[:48]]))
    later = [TRAITS[name] + ["flies"] * (name == "owl") for name in truth[48:72]]
    project.do(tag_by_name(range(48, 72), later))
    assert learned(project).predict(one_of_each())["label"]["owl"] == ["flies"]


def test_a_lesson_without_some_rows_owes_nothing_to_their_answers():
    frame, truth = animals()
    lessons, hidden = [], np.arange(len(frame)) < 10
    for first in ([], ["furry", "pet"]):
        project = only_tags(frame)
        project.do(tag_by_name(range(30), [first] * 10 + [TRAITS[name] for name in truth[10:30]]))
        result = project.settled()
        lessons.append(TagTeacher(result.dataset, result, None).lesson(hidden, anew=True))
    np.testing.assert_array_equal(lessons[0].targets, lessons[1].targets)
    assert lessons[0].rows.min() == 10


def test_after_a_proof_the_score_holds_the_share_of_new_rows_that_are_wholly_right():
    frame, truth = animals(1500)
    project = only_tags(frame[:300])
    project.do(tag_by_name(range(30), [TRAITS[name] for name in truth[:30]]))
    assert learned(project).first.score is None
    project.do(actions.SetGoal(Accuracy(0.8)))
    while asked := question(project):
        project.do(tag_by_name([asked.row], [TRAITS[truth[asked.row]]]))
    model = learned(project)
    found = model.predict(frame[300:])["label"]
    right = np.mean([tags == TRAITS[name] for tags, name in zip(found, truth[300:], strict=True)])
    assert 0.4 < model.first.score.low < right <= model.first.score.high
    assert "expect all of a row's tags to be right on" in score_sentence(model.first)


@pytest.mark.parametrize(
    ("chances", "count", "expected"),
    [([0, 0, 1, 1], 2, 0.5), ([0, 1, 1, 1], 2, 0.5), ([0.1, 0.2, 0.4, 0.9], 2, 0.3)],
)
def test_the_threshold_lies_in_a_gap(chances, count, expected):
    assert threshold_for(np.array(chances), count) == pytest.approx(expected)


def test_a_stored_model_is_outdated_by_one_tag_on_one_row_of_a_further_field():
    project = with_fields()
    trained.keep_model(project.store, learned(project), project.log.fields, [[]] * 4)
    training = trained.last_training(project.store)
    assert training.is_current(project.log.fields) and training.given == 72
    label(project.field(2).tag(1), [100], "pet")
    assert not training.is_current(project.log.fields)
