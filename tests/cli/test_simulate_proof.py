import json

import pytest

from sslviz.cli import main
from tests.projects import animals


def simulated(tmp_path, capsys, flags, blank=0):
    frame, truth = animals(100, spread=1)
    truth[:blank] = None
    frame.assign(label=truth).to_csv(path := tmp_path / "animals.csv", index=False)
    assert main(["simulate", str(path), "--label-column", "label", *flags.split()]) == 0
    return capsys.readouterr().out


def test_each_seed_reports_its_answers_and_the_truth(tmp_path, capsys):
    found = json.loads(simulated(tmp_path, capsys, "--target 0.8 --seeds 2 --json"))
    assert list(found) == ["answers", "proved", "accuracy"]
    assert (found["proved"], found["accuracy"]) == ([True, True], [1, 1])
    # Fewer than 13 clean draws cannot rule out 21 wrong rows among 100.
    assert all(13 < answers < 60 for answers in found["answers"])


def test_a_proof_cannot_see_the_persons_own_mistakes(tmp_path, capsys):
    found = json.loads(simulated(tmp_path, capsys, "--target 0.6 --mistakes 0.2 --seeds 1 --json"))
    assert found["proved"] == [True] and found["accuracy"][0] < 1


def test_too_many_blank_labels_end_the_run_without_a_claim(tmp_path, capsys):
    printed = simulated(tmp_path, capsys, "--target 0.9 --seeds 1", blank=40)
    assert "False" in printed and "counts as wrong" in printed


@pytest.mark.parametrize("target", ["98", "0", "1", "nan", "high"])
def test_a_target_is_a_share(tmp_path, capsys, target):
    with pytest.raises(SystemExit):
        simulated(tmp_path, capsys, f"--target {target}")
    assert "--target" in capsys.readouterr().err
