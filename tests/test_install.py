"""An install from a git URL has only what is committed. `browser/test_wheel.py` tries the wheel."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="This is no git checkout.")
def test_an_install_from_git_labels_a_file_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", site]
    subprocess.run([*pip, f"git+{ROOT.as_uri()}"], cwd=tmp_path, check=True)
    assert (site / "sslviz" / "ui" / "web" / "notebook" / "widget.js").is_file()
    assert any((site / "sslviz" / "_bundled" / "sample_data").iterdir())

    job = [site / "bin" / "sslviz", "propagate", ROOT / "tests" / "cases" / "island.csv"]
    job += ["--label-column", "label", "-o", "out.csv"]
    subprocess.run(job, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, check=True)
    found = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)["sslviz_label"]
    assert found.tolist() == ["cat"] * 30 + ["dog"] * 30 + [""] * 30
