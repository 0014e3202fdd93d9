"""`simulate`, `compare`, `train` and `app`, as a script sees them."""

import json
import socket

import pandas as pd
import pytest
from PIL import Image

from sslviz import paths
from sslviz.cli import main
from sslviz.store import Catalog
from tests.projects import animals, labeled_project


@pytest.fixture
def file(tmp_path):
    frame, truth = animals(120, spread=1)
    frame.assign(label=truth).to_csv(tmp_path / "animals.csv", index=False)
    return tmp_path / "animals.csv"


def printed(capsys, command, file, flags):
    assert main([command, str(file), *flags.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_twenty_chosen_digits_are_worth_far_more_than_twenty_random_ones(capsys):
    digits = paths.BUNDLED / "sample_data" / "digits.npz"
    flags = "--label-column label --budgets 20 --seeds 3"
    (chosen,) = printed(capsys, "simulate", digits, flags)["accuracy"]
    (random,) = printed(capsys, "simulate", digits, f"{flags} --strategy random")["accuracy"]
    assert chosen >= max(0.95, random + 0.08)


def test_simulate_counts_unreached_rows_as_wrong_and_keeps_the_order_of_budgets(capsys, file):
    found = printed(capsys, "simulate", file, "--label-column label --budgets 500,1 --seeds 2")
    assert found["budgets"] == [500, 1]
    assert found["accuracy"] == found["balanced_accuracy"] == pytest.approx([1, 1 / 3])
    assert found["all_classes_found_after"] == [3, 3]


def test_compare_scores_on_the_rows_that_the_split_column_names(capsys, file):
    frame = pd.read_csv(file).assign(part=["train"] * 100 + ["test"] * 20)
    frame.loc[115:, "label"] = frame.label[115:].map({"cat": "dog", "dog": "owl", "owl": "cat"})
    frame.to_csv(file, index=False)
    flags = "--label-column label --split-column part --labels 9 --seeds 1 --methods harmonic,mlp"
    found = printed(capsys, "compare", file, flags)
    assert (found["labels"], found["accuracy"]) == ([9], {"harmonic": [0.75], "mlp": [0.75]})


def test_a_trained_model_labels_a_new_file_or_names_its_missing_column(capsys, tmp_path):
    labeled_project(spread=1)
    model, new, out = (str(tmp_path / name) for name in ("model", "new.csv", "out.csv"))
    assert main(["train", "animals", "-o", model]) == 0
    frame, truth = animals(60, spread=1)
    frame[list("dcba")].to_csv(new, index=False)
    assert main(["predict", model, new, "-o", out]) == 0
    assert pd.read_csv(out).sslviz_label.tolist() == truth.tolist()

    frame.drop(columns="b").to_csv(new, index=False)
    assert main(["predict", model, new, "-o", out]) == 2
    assert "'b'" in capsys.readouterr().err


def test_opening_the_same_file_again_leads_to_the_same_project(file, monkeypatch):
    opened = []
    monkeypatch.setattr("sslviz.ui.server.serve", lambda _, **k: opened.append(k["first_project"]))
    for flags in ([], [], ["--role", "a=ignored"]):
        assert main([str(file), *flags]) == 0
    assert opened[0] == opened[1] != opened[2]
    assert len(Catalog().listings()) == 2


def test_a_file_leads_to_the_project_that_an_earlier_release_made_of_it(file, monkeypatch):
    opened = []
    monkeypatch.setattr("sslviz.ui.server.serve", lambda _, **k: opened.append(k["first_project"]))
    with monkeypatch.context() as formerly:
        formerly.setattr("sslviz.features.pipeline.VERSION", 1)
        assert main([str(file)]) == 0
    for flags in ([], ["--same-unit"]):
        assert main([str(file), *flags]) == 0
    assert opened[0] == opened[1] != opened[2]


def test_photos_lead_to_the_project_that_kept_smaller_copies(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("sslviz.ui.server.serve", lambda _, **k: opened.append(k["first_project"]))
    (photos := tmp_path / "photos").mkdir()
    for turn in range(3):
        Image.linear_gradient("L").resize((600, 600)).rotate(40 * turn).save(photos / f"{turn}.jpg")
    with monkeypatch.context() as formerly:
        formerly.setattr("sslviz.features.pipeline.VERSION", 1)
        formerly.setattr("sslviz.table.thumbnails.SIDE", 320)
        formerly.setattr("sslviz.table.originals.Original.of", lambda *_: None)
        assert main([str(photos)]) == 0
    assert main([str(photos)]) == 0
    Image.new("L", (600, 600)).save(photos / "0.jpg")
    assert main([str(photos)]) == 0
    assert opened[0] == opened[1] != opened[2]


def test_a_port_that_is_taken_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert main(["--port", port]) == 2
    assert port in capsys.readouterr().err
