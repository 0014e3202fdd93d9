import numpy as np
import pandas as pd
import pytest

import sslviz
from sslviz.cli import main
from sslviz.models import learn_from, load_model
from sslviz.models.score import Stratum, random_checks, score_of
from sslviz.review import auditing
from tests.goals.test_audit import answer_all
from tests.learners.learning import by_one_column, overlapping
from tests.projects import labeled_project

SUBJECTS = {"pizza": ["cheese", "oven", "crust"], "football": ["goal", "referee", "league"]}


def test_a_model_learns_from_class_names_before_any_answer(tmp_path, monkeypatch, capsys):
    """The new texts hold no class's name, only words that stood beside one."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    texts = [
        f"{name * (row % 2)} {' '.join(rng.choice(words, 3))}"
        for name, words in SUBJECTS.items()
        for row in range(30)
    ]
    frame = pd.DataFrame({"text": [*texts, ""]})
    sslviz.open(frame, classes=list(SUBJECTS), roles={"text": "text"}).save("p.sslviz")
    pd.DataFrame({"text": ["referee goal", "crust in the oven"]}).to_parquet("new.parquet")
    assert main(["train", "p.sslviz", "-o", "model"]) == 0
    assert main(["predict", "model", "new.parquet", "-o", "out.csv"]) == 0
    assert pd.read_csv("out.csv")["sslviz_label"].tolist() == ["football", "pizza"]
    assert load_model(tmp_path / "model").first.inferred == 60
    assert "60 predicted rows" in capsys.readouterr().err


def answered(X, truth, count):
    session = sslviz.open(pd.DataFrame(X).add_prefix("x"), seed=0)
    for _ in range(count):
        session.label(row := session.suggest(), str(truth[row]))
    return session


def test_a_forest_is_taken_where_it_is_clearly_better_and_scored_on_a_labeled_file(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    X, truth = by_one_column(700, 30)
    answered(X[:400], truth, 50).save("p.sslviz")
    new = pd.DataFrame(X[400:]).add_prefix("x").assign(truth=truth[400:].astype(str))
    new.loc[:1, "truth"] = ["", "other"]
    new.to_csv("new.csv", index=False)
    assert main(["train", "p.sslviz", "-o", "model"]) == 0
    said = capsys.readouterr().err
    assert "The model is a random forest" in said and "accuracy on new rows is not known" in said

    assert main(["predict", "model", "new.csv", "-o", "out.csv", "--label-column", "truth"]) == 0
    right = np.mean((sslviz.load_model("model").predict(new)["label"] == new["truth"])[1:])
    said = capsys.readouterr().out
    assert right > 0.95 and f"Right on {right:.1%}" in said and "299 rows" in said
    assert "does not know 'other'" in said
    assert main(["train", "p.sslviz", "-o", "model", "--kind", "ssl-mlp"]) == 0
    assert load_model("model").first.kind == "ssl-mlp"


def test_after_a_proof_the_score_holds_the_accuracy_on_new_rows():
    X, truth = overlapping(2400)
    X += truth[:, None] * 0.5
    session = answered(X[:400], truth, 20)
    session.prove(0.75)
    while (row := session.suggest()) is not None:
        session.label(row, str(truth[row]))
    snapshot = session._project.settled()
    model = learn_from(snapshot.dataset, snapshot)
    found = model.predict(pd.DataFrame(X[400:]).add_prefix("x"))["label"]
    assert (
        model.first.score.low < np.mean(found == truth[400:].astype(str)) < model.first.score.high
    )


def test_an_audit_gives_its_rows_as_the_checks_and_earlier_answers_as_the_rest():
    project, truth = labeled_project(spread=5)
    before = project.ledger.state.answered.copy()
    assert random_checks(project.settled()) is None
    auditing.start_audit(project, 30)
    audit = answer_all(project, truth)
    checks = random_checks(project.settled())
    assert checks.rows.tolist() == audit.asked and checks.population == np.sum(~before)
    assert np.array_equal(checks.answered, np.flatnonzero(before))


@pytest.mark.parametrize("accuracies", [(0.97, 0.5), (0.7, 0.7)])
def test_the_interval_of_two_strata_covers_their_weighted_mean(accuracies):
    rng, truth = np.random.default_rng(0), np.average(accuracies, weights=[900, 100])
    draws = rng.binomial([60, 15], accuracies, (200, 2))
    scores = [score_of(Stratum(900, a, 60), Stratum(100, b, 15)) for a, b in draws.tolist()]
    assert np.mean([each.low <= truth <= each.high for each in scores]) >= 0.95
    assert np.mean([each.accuracy for each in scores]) == pytest.approx(truth, abs=0.01)
