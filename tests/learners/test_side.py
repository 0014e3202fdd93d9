from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sslviz.data import ImportOptions, alike, followed_by, pack, prepare, table_from_frame, unpack
from sslviz.graph import build_graph
from sslviz.learners import Fit
from sslviz.learners.side import log_evidence
from sslviz.loop import Loop
from sslviz.models.choosing import learn_from
from sslviz.models.model_file import Model
from sslviz.project.starting import starting_log

PLAIN = pd.read_csv(Path(__file__).parents[1] / "cases" / "exports" / "plain.csv")["text"]
ROWS = np.arange(len(PLAIN))
TOPICS = np.resize(["billing", "login", "delivery"], len(ROWS))


def solved(truth, **columns):
    frame = pd.DataFrame({"text": PLAIN, "label": np.where(ROWS < 24, truth, None), **columns})
    dataset = unpack(pack(prepare(table_from_frame(frame), ImportOptions(label_column="label"))))

    def graphs(settings):
        return build_graph(dataset.features, settings, empty=dataset.empty)

    return dataset, Loop(starting_log(dataset).ledger(), graphs, dataset=dataset).catch_up()


def test_the_evidence_has_the_mean_one_where_a_column_is_unrelated():
    labels = np.r_[0, 0, 0, 1, 1, np.full(15, -1)]
    mean = 0.0
    for drawn in product([0, 1], repeat=5):
        levels = np.r_[drawn, np.arange(15) < 5 - sum(drawn)].astype(int)  # A quarter are ones.
        mean += np.where(drawn, 0.25, 0.75).prod() * np.exp(log_evidence(levels, labels))
    assert mean == pytest.approx(1)


def test_unrelated_columns_change_nothing_and_a_model_does_without_them():
    rng = np.random.default_rng(0)
    dataset, result = solved(TOPICS, via=rng.choice(["Chat", "Mail"], 60), age=rng.normal(size=60))
    pd.testing.assert_frame_equal(result.predictions(), solved(TOPICS)[1].predictions())
    assert learn_from(dataset, result, kind="logistic").pipeline.columns == ["text"]


@pytest.mark.parametrize("as_number", [False, True])
def test_a_column_that_tells_the_class_helps_and_so_it_does_in_a_model(as_number):
    rng = np.random.default_rng(0)
    urgent = rng.random(60) < 0.5
    column = 9 * urgent + rng.normal(size=60) if as_number else np.where(urgent, "Gold", "Free")
    truth = np.where(urgent, "now", "later")
    dataset, result = solved(truth, plan=column, age=rng.normal(size=60))
    assert Fit.from_bytes(result.fit.to_bytes()).helpful == ("plan",)
    assert (result.predictions()["label"] == truth).mean() >= 0.95
    model = Model.from_bytes(learn_from(dataset, result, kind="logistic").to_bytes())
    rows = dataset.table.frame.assign(text=["", *PLAIN[1:]])
    predicted = model.predict(rows)
    assert predicted["source"][0] == "unreached"
    assert (predicted["label"] == truth).mean() >= 0.9


def test_added_rows_bring_their_side_columns():
    dataset, _ = solved(TOPICS, age=ROWS % 7)
    longer = followed_by(dataset, alike(dataset, table_from_frame(dataset.table.frame.head(3))))
    np.testing.assert_array_equal(longer.side, dataset.side[[*ROWS, 0, 1, 2]])
