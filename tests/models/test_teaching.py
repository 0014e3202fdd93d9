import numpy as np
import pandas as pd

import sslviz
from sslviz.cli import main
from sslviz.models import load_model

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
    assert load_model(tmp_path / "model").inferred == 60
    assert "60 inferred rows" in capsys.readouterr().err
