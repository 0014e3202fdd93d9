"""Counting, choosing and exporting rows."""

import numpy as np
import pandas as pd
import pytest

from sslviz.cli import main
from sslviz.data import load
from sslviz.goals.recall import start_search
from sslviz.log import actions
from sslviz.log.annotations import Kind
from sslviz.project import Project, create_project
from sslviz.project.search import search
from sslviz.review.tally import changes_by_answer, rows_by_class
from tests.projects import animals, id_of, label, labeled_project, project_of


def exported(tmp_path, *flags):
    assert main(["export", "animals", "-o", str(tmp_path / "out.csv"), *flags]) == 0
    return pd.read_csv(tmp_path / "out.csv")


def test_every_row_comes_out_in_order_and_the_filters_choose_among_them(tmp_path):
    labeled_project(spread=5)
    everything = exported(tmp_path)
    assert everything[list("abcd")].equals(animals(spread=5)[0])
    for flags, wanted in [
        ("--source given", "sslviz_source == 'human'"),
        ("--class owl --class cat", "sslviz_label != 'dog'"),
        ("--source inferred --min-confidence 0.4", "sslviz_confidence >= 0.4"),
    ]:
        chosen = exported(tmp_path, *flags.split())
        assert 0 < len(chosen) < len(everything)
        assert chosen.a.tolist() == everything.query(wanted).a.tolist()


def test_the_sought_class_gives_the_found_rows_and_a_guarded_cell_is_announced(tmp_path, capsys):
    project, truth = labeled_project(spread=1)
    project.do(start_search("cat", 0.9, seed=0))
    label(project, [np.flatnonzero(truth == "cat")[-1]], "cat", Kind.bulk)
    assert len(exported(tmp_path, "--class", "cat")) == sum(truth[:12] == "cat")
    said = capsys.readouterr().err
    assert "apostrophe" not in said
    every = exported(tmp_path, *said.partition("add: ")[2].split()[:4], "--class", "cat")
    assert len(every) == sum(project.settled().predictions().label == "cat")

    label(project, [0], "-ve")
    exported(tmp_path)
    assert "such as '-ve', get an apostrophe" in capsys.readouterr().err


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".jsonl"])
def test_importing_an_export_keeps_given_and_inferred_labels_apart(tmp_path, suffix):
    project, _ = labeled_project()
    project.do(actions.RenameClass(id_of(project, "cat"), "=cat"))
    out = tmp_path / f"out{suffix}"
    assert main(["export", "animals", "-o", str(out)]) == 0
    again = Project(create_project(load(out)))
    again.do(actions.Configure({"refit": False}))
    pd.testing.assert_frame_equal(
        again.settled().predictions(), project.settled().predictions(), atol=1e-4
    )


@pytest.mark.parametrize(
    ("saved", "found"),
    [({}, True), ({"sep": ";", "decimal": ","}, True), ({"float_format": "%.8f"}, True)],
    ids=["plain", "decimal commas", "rounded"],
)
def test_an_inferred_label_that_is_overwritten_comes_back_as_given(tmp_path, saved, found):
    labeled_project()
    frame = exported(tmp_path)
    other = "cat" if frame.sslviz_label[50] != "cat" else "dog"
    frame.loc[50, "sslviz_label"] = other
    frame.to_csv(tmp_path / "edited.csv", index=False, **saved)
    labels = pd.Series(load(tmp_path / "edited.csv").labels)[12:]
    assert labels.dropna().to_dict() == ({50: other} if found else {})


def test_an_unknown_project_or_class_is_named(tmp_path, capsys):
    labeled_project()
    out = ["-o", str(tmp_path / "out.csv")]
    assert (
        main(["export", "plants", *out]) == main(["export", "animals", "--class", "elk", *out]) == 2
    )
    said = capsys.readouterr().err
    assert "no project or file 'plants'" in said and "no class 'elk'" in said


def test_progress_counts_what_the_predictions_hold():
    project, truth = labeled_project(0)
    project.snapshot()
    label(project, range(12), truth[:12])
    predictions, counts = project.settled().predictions(), rows_by_class(project.snapshot())
    expected = pd.crosstab(predictions.label, predictions.source).loc[counts.index]
    assert np.array_equal(counts[["human", "inferred"]], expected[["human", "propagated"]])
    label(project, [20], ["fox"])
    project.do(actions.Undo())
    assert changes_by_answer(project.ledger, project.journal.outcomes) == [len(predictions) - 12]


def test_search_takes_words_literally_and_in_any_case():
    texts = ["The cat sat on a mat (twice)", "A dog sat on the cat", "The dog ran off with a bone"]
    dataset = project_of(pd.DataFrame({"text": texts})).dataset
    for query, rows in {"SAT dog": [1], "(twice": [0], "#3": [2], ".*": [], "": [0, 1, 2]}.items():
        assert np.flatnonzero(search(dataset, query)).tolist() == rows
