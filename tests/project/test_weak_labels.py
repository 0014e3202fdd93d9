"""Listed classes and columns of guesses, from the import to the export."""

import json

import numpy as np
import pandas as pd
import pytest

from sslviz.cli import main
from sslviz.data import Dataset, ImportOptions, prepare
from sslviz.errors import InputError
from sslviz.log import actions, add_classes
from sslviz.project import Project, create_project
from sslviz.project.adding import add_rows, plan_addition
from sslviz.review.guesses import judge_guesses
from tests.projects import animals, id_of, label, table_of

TOPICS = {
    "rain": "rain cloud storm umbrella wet thunder",
    "bread": "bread flour oven yeast crust dough",
    "train": "train rail ticket platform station carriage",
}


def texts():
    rng, truth = np.random.default_rng(0), np.resize(list(TOPICS), 90)
    written = [" ".join(rng.choice(TOPICS[name].split(), 5)) + " it is so" for name in truth]
    return pd.DataFrame({"text": written}), truth


def started(frame, **options):
    return Project(create_project(prepare(table_of(frame), ImportOptions(**options))))


def accuracy(project, truth):
    return np.mean(project.settled().predictions().label == truth)


def with_guesses():
    frame, truth = animals(150, spread=1)
    mistaken = (truth == "owl") & (np.arange(150) % 3 == 0)
    return frame.assign(old=np.where(mistaken, "cat", truth)), truth, np.flatnonzero(mistaken)


def test_pasted_names_label_every_text_and_a_description_changes_the_guesses():
    frame, truth = texts()
    project = started(frame)
    assert accuracy(project, truth) == 0
    project.do(add_classes(["rain", "bread", "xyz"]))
    truth = np.where(truth == "train", "xyz", truth)
    assert 0.5 < accuracy(project, truth) < 0.7
    project.do(actions.DescribeClasses([id_of(project, "xyz")], ["by train or rail"]))
    assert accuracy(project, truth) > 0.95
    assert set(project.snapshot().predictions().source) == {"propagated"}


def test_names_that_are_typed_as_answers_are_no_list():
    frame, truth = texts()
    label(project := started(frame), [0, 1], truth[:2])
    assert project.snapshot().setup.prior is None


def test_a_project_reopens_with_its_names_when_the_model_is_gone(monkeypatch):
    frame, truth = texts()
    project = started(frame, classes=list(TOPICS), embed="default")
    before = project.settled().predictions()
    assert np.mean(before.label == truth) > 0.95
    monkeypatch.setattr(Dataset, "encode_texts", lambda *_: pytest.fail("It needed the model."))
    pd.testing.assert_frame_equal(Project(project.path).settled().predictions(), before)


def test_guesses_become_classes_follow_renames_and_merges_and_are_judged():
    frame, truth, mistaken = with_guesses()
    project = started(frame, guess_columns=("old",))
    assert project.ledger.state.given == 0 and len(project.ledger.state.classes) == 3
    label(project, rows := [*mistaken[:6], *range(100, 108)], truth[rows])
    report = judge_guesses(project.settled())["column", "old"]
    assert sorted(report.disagreements) == mistaken.tolist()
    assert report.by_class.loc["cat", "instead"] == "owl"
    assert report.by_class.loc["cat", "trust"] < 0.85 < report.by_class.loc["dog", "trust"]

    project.do(actions.RenameClass(id_of(project, "dog"), "hound"))
    project.do(actions.MergeClasses([id_of(project, "cat")], id_of(project, "owl")))
    assert set(project.snapshot().predictions().label) == {"hound", "owl"}
    assert accuracy(project, np.where(truth == "dog", "hound", "owl")) == 1
    assert not len(judge_guesses(project.settled())["column", "old"].disagreements)


def test_rows_follow_a_rename_or_a_merge_of_a_class_that_has_no_label():
    frame, truth = texts()
    project = started(frame, classes=list(TOPICS))
    before = project.settled().row_classes
    project.do(actions.RenameClass(id_of(project, "rain"), "C13"))
    assert np.array_equal(project.settled().row_classes, before)
    project.do(actions.MergeClasses([id_of(project, "bread")], id_of(project, "C13")))
    assert accuracy(project, np.where(truth == "train", "train", "C13")) > 0.95


def test_added_rows_whose_guesses_name_a_new_class_are_as_if_imported_together():
    frame, truth = animals(150, spread=1)
    frame = frame.assign(old=truth).iloc[np.argsort(truth == "owl", kind="stable")]
    project = started(frame[:100], guess_columns=("old",))
    add_rows(project, plan_addition(project, table_of(frame[100:])))
    assert accuracy(project, frame.old.to_numpy()) == 1


def test_a_guess_keeps_its_class_when_two_classes_swap_names():
    frame, truth = animals(150, spread=1)
    project = started(frame.assign(old=truth), guess_columns=("old",))
    for old, new in (("dog", "wolf"), ("cat", "dog")):
        project.do(actions.RenameClass(id_of(project, old), new))
    assert accuracy(project, pd.Series(truth).replace({"dog": "wolf", "cat": "dog"})) == 1


def test_with_no_answer_the_export_is_the_column_also_where_copies_were_guessed_apart():
    frame, _, _ = with_guesses()
    frame = pd.concat([frame, frame[:9].assign(old="owl")], ignore_index=True)
    assert (
        started(frame, guess_columns=("old",)).settled().predictions().label.tolist()
        == frame.old.tolist()
    )


@pytest.mark.parametrize(
    ("names", "options"),
    [
        (("guess", "guess_confidence"), {}),
        (("gpt_label", "gpt_score"), {}),
        (("prediction", "confidence"), {}),
        (("old", "sure"), {"confidence_columns": {"old": "sure"}}),
        (("old", "sure"), {"guess_columns": ["old"], "roles": {"sure": "confidence"}}),
    ],
)
def test_a_stated_confidence_is_no_feature_is_not_shown_and_is_stored(names, options):
    frame, _, mistaken = with_guesses()
    sure = np.where(np.isin(np.arange(150), mistaken), 55, 90)
    plain = frame.rename(columns={"old": names[0]})
    project = started(plain.assign(**{names[1]: sure}), **options)
    reopened = Project(project.path).settled()
    assert reopened.dataset.confidences == dict([names])
    assert reopened.dataset.feature_names == list(frame.columns.drop("old"))
    assert names[1] not in dict(reopened.dataset.item(0).fields)
    assert sorted(reopened.least_sure(len(mistaken))) == mistaken.tolist()


@pytest.mark.parametrize(("low", "high", "read"), [("Low", "high", True), ("hm", "yes", False)])
def test_a_confidence_in_words_is_no_feature_and_is_read_or_said_not_to_be(low, high, read):
    frame, _, mistaken = with_guesses()
    doubted = np.isin(np.arange(150), mistaken)
    frame = frame.rename(columns={"old": "guess"})
    dataset = prepare(table_of(frame.assign(guess_confidence=np.where(doubted, low, high))))
    assert dataset.roles["guess_confidence"] == "confidence"
    assert np.array_equal(dataset.confidence_ranks("guess") < 0.5, doubted & read)
    assert any("all guesses count alike" in note for note in dataset.notes) != read


def test_a_score_that_is_no_confidence_stays_a_feature_and_a_lone_confidence_is_refused():
    frame, _, _ = with_guesses()
    table = table_of(frame.rename(columns={"old": "guess"}).assign(credit_score=np.arange(150) % 7))
    assert "credit_score" in prepare(table).feature_names
    with pytest.raises(InputError, match="no column of guesses is left"):
        prepare(table, ImportOptions({"guess": "ignored", "credit_score": "confidence"}))


def test_the_commands_start_from_no_label(tmp_path, capsys):
    frame, truth, _ = with_guesses()
    frame.to_csv(blank := tmp_path / "blank.csv", index=False)
    main(["propagate", str(blank), "--guess-column", "old", "-o", str(out := tmp_path / "out.csv")])
    labeled = np.mean(pd.read_csv(out).sslviz_label == truth)
    assert labeled >= np.mean(frame.old == truth)

    frame.assign(label=truth).to_csv(known := tmp_path / "known.csv", index=False)
    flags = "--label-column label --guess-column old --budgets 0,5 --seeds 1 --json --mistakes"
    capsys.readouterr()
    main(["simulate", str(known), *flags.split(), "0.99"])
    start, misled = json.loads(capsys.readouterr().out)["accuracy"]
    assert start == labeled and misled <= 145 / 150
