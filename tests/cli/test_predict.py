"""`sslviz predict` on files that come in pieces, here and on a cluster."""

import os
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

from sslviz.cli import main
from sslviz.data import read_table
from sslviz.io import delimited, pieces
from sslviz.models import load_model
from sslviz.models.applying import label_file

MODEL = Path(__file__).parents[1] / "models" / "version-1.sslviz-model"
ROWS = pd.DataFrame(
    {
        "id": [f"{row:04}" for row in range(300)],
        "size": np.random.default_rng(0).uniform(5, 35, 300).round(2),
        "colour": ["red", "green", "=blue,\nish"] * 100,
    }
)
ROWS.loc[40:79, ["size", "colour"]] = None


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_ROWS", 20)


@pytest.fixture
def folder(tmp_path):
    """As Spark leaves one, with a file whose `size` has a narrower type."""
    for part, rows in (("day=1", ROWS[:40]), ("day=2", ROWS[40:80]), ("day=3", ROWS[80:])):
        (tmp_path / "rows" / part).mkdir(parents=True)
        rows = rows.astype({"size": "float32"}) if part == "day=2" else rows
        rows.to_parquet(tmp_path / "rows" / part / "part.parquet", index=False, row_group_size=70)
    (tmp_path / "rows" / "_SUCCESS").touch()
    (tmp_path / "rows" / ".part.parquet").touch()
    return tmp_path / "rows"


def check(path):
    """Against the model on the whole table at once."""
    expected = load_model(MODEL).predict(read_table(ROWS.to_parquet(), name="rows.parquet"))
    found = read_table(path)
    assert found.frame["id"].tolist() == ROWS["id"].tolist()
    assert found.frame["colour"].fillna("").tolist() == ROWS["colour"].fillna("").tolist()
    assert found.frame["sslviz_label"].fillna("").tolist() == expected["label"].fillna("").tolist()
    assert found.frame["sslviz_predicted"].equals(found.frame["sslviz_label"])
    np.testing.assert_allclose(
        found.numbers("sslviz_confidence"), expected["confidence"], atol=1e-5
    )
    return found.frame


def predict(source, output):
    return main(["predict", str(MODEL), str(source), "-o", str(output)])


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".jsonl", ".xlsx"])
def test_a_folder_comes_out_whole_and_in_order(folder, tmp_path, suffix, capsys):
    assert predict(folder, tmp_path / f"out{suffix}") == 0
    frame = check(tmp_path / f"out{suffix}")
    assert "".join(map(str, frame["day"])) == "1" * 40 + "2" * 40 + "3" * 220
    assert frame["sslviz_source"][39:81].tolist() == ["model", *["unreached"] * 40, "model"]
    assert "no label to 40 empty rows" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("title", ["", "Größe and colour above the header\n"])
def test_a_large_csv_gives_the_same_as_a_small_one(tmp_path, monkeypatch, title, encoding):
    monkeypatch.setattr(pieces, "LARGE_CSV", 0)
    monkeypatch.setattr(delimited, "BLOCK", 500)
    text = title + ROWS.to_csv(index=False, sep=";", decimal=",")
    (tmp_path / "rows.csv").write_text(text, encoding)
    if encoding.startswith("utf-8"):
        monkeypatch.delattr("sslviz.models.applying.read_table")
    assert predict(tmp_path / "rows.csv", tmp_path / "out.parquet") == 0
    check(tmp_path / "out.parquet")


def test_a_bad_folder_is_named_and_leaves_the_output_as_it_was(folder, tmp_path, capsys):
    (out := tmp_path / "out.csv").write_text("earlier")
    assert predict(folder, folder / "out.parquet") == 2
    ROWS[["id", "size"]].to_parquet(folder / "day=3" / "z.parquet")
    assert predict(folder, out) == 2
    (folder / "day=3" / "z.parquet").write_text("not Parquet")
    assert predict(folder, out) == 2
    inside, narrow, damaged = capsys.readouterr().err.splitlines()
    assert "read as input" in inside
    assert "z.parquet has the column 'colour'" in narrow
    assert "z.parquet" in damaged
    assert out.read_text() == "earlier"


def test_every_row_comes_out_once_when_a_worker_is_killed(folder, tmp_path):
    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        processes, killed = client.run(os.getpid), []

        def kill_the_busiest(rows):
            if rows == 100:
                held, running = client.has_what(), client.processing()
                killed.append(max(held, key=lambda name: len(held[name]) + len(running[name])))
                os.kill(processes[killed[0]], signal.SIGKILL)

        address, out = cluster.scheduler_address, tmp_path / "out.parquet"
        label_file(load_model(MODEL), folder, out, scheduler=address, on_rows=kill_the_busiest)
        assert killed[0] not in client.nthreads()
    check(out)
