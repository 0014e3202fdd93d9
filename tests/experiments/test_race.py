import pickle

import numpy as np
import pandas as pd
import pytest

from sslviz.experiments.race import Start, race
from sslviz.log import actions, add_classes
from tests.projects import animals, id_of, label, project_of, question


def guessed():
    frame, truth = animals(120, spread=8)
    project = project_of(frame.assign(guess=truth))
    project.do(actions.RenameClass(id_of(project, "owl"), "bird"))
    project.do(actions.Configure({"k": 5}))
    return project, np.where(truth == "owl", "bird", truth)


def named():
    rng = np.random.default_rng(0)
    truth = rng.choice(np.array(["refund", "delivery", "login"], object), 120)
    words = [f"word{letter}" for letter in "abcdefghijklmnopqrst"]
    texts = [f"please help with my {name} {' '.join(rng.choice(words, 9))}" for name in truth]
    project = project_of(pd.DataFrame({"text": texts}))
    project.do(add_classes(["refund", "delivery", "login"]))
    return project, truth


@pytest.mark.parametrize("make", [guessed, named])
def test_a_race_scores_what_answering_in_the_project_gives(make):
    project, truth = make()
    expected = []
    for _ in range(6):
        row = question(project).row
        label(project, [row], truth[row])
        expected.append(np.mean(project.settled().predictions().label == truth))

    snapshot = project.snapshot()
    start = Start.of(snapshot.dataset, snapshot, project.worker.contents(snapshot.ledger).encode)
    sent = pickle.loads(pickle.dumps(start))
    (scores,) = race(sent, truth, ["expected-error"], questions=6, seeds=1, jobs=1)
    assert [score.accuracy for score in scores] == expected
    assert expected[0] > 0.7
