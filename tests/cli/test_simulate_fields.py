"""`simulate` with tags, and with several fields."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, f1_score

from sslviz.cli import main
from sslviz.experiments.fields import score_tags
from tests.projects import animals

TRAITS = {"cat": "furry|pet", "dog": "furry", "owl": ""}


@pytest.fixture
def simulate(tmp_path, capsys, monkeypatch):
    frame, truth = animals(90, spread=1)
    coin = np.random.default_rng(0).choice(["heads", "tails"], 90)
    traits = pd.Series(truth).map(TRAITS)
    frame = frame.assign(label=truth, traits=traits, coin=coin, model=traits.replace("", "[]"))
    monkeypatch.chdir(tmp_path)
    frame.to_csv("animals.csv", index=False)

    def run(flags):
        plain = "simulate animals.csv --seeds 1 --json --role model=ignored"
        code, printed = main([*plain.split(), *flags.split()]), capsys.readouterr()
        return printed.err if code else json.loads(printed.out)

    return run


def test_scores_are_scikit_learns():
    true, said = np.random.default_rng(0).random((2, 50, 4)) < 0.3
    lists = [np.fromiter((tuple(np.flatnonzero(r)) for r in m), object) for m in (said, true)]
    wanted = {f"{kind}_f1": f1_score(true, said, average=kind) for kind in ("micro", "macro")}
    assert score_tags(*lists) == pytest.approx(wanted | {"accuracy": accuracy_score(true, said)})


def test_tags_are_scored_by_budget_and_a_blank_is_no_tag(simulate):
    found = simulate("--tags-column traits --budgets 15,1")
    assert found["budgets"] == [15, 1]
    assert all(found[key][0] == 1 > found[key][1] for key in ("micro_f1", "macro_f1", "accuracy"))
    assert simulate("--tags-column traits --budgets 30 --mistakes 0.5")["accuracy"][0] < 0.95


def test_fields_are_answered_together_and_none_is_a_feature(simulate):
    flags = "--label-column label --label-column coin --tags-column traits"
    fields = simulate(f"{flags} --guess-column traits=model --budgets 0,15")["fields"]
    assert fields["traits"]["micro_f1"] == [1, 1] and fields["label"]["accuracy"] == [0, 1]
    assert 0.4 < fields["coin"]["accuracy"][1] < 0.8


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "--label-column or --tags-column"),
        ("--tags-column trait", "trait"),
        ("--tags-column traits --label-column traits", "Name each field once"),
        ("--tags-column traits --label-column label --classes a.txt", "traits=a.txt"),
        ("--tags-column traits --guess-column traits", "both labels and guesses"),
        ("--tags-column traits --target 0.9", "no --tags-column"),
        ("--tags-column traits --budgets 0", "needs --classes"),
    ],
)
def test_flags_that_cannot_work_are_refused(simulate, flags, message):
    assert message in simulate(flags)
