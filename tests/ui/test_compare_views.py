"""What the Compare page measures against, for one tag."""

from dataclasses import replace

import pandas as pd

from sslviz.experiments.race import Start, race
from sslviz.log import actions, tag_by_name
from sslviz.log.fields import add_field
from sslviz.ui.compare.runs import scope_of
from tests.projects import animals, project_of

TRAITS = {"cat": ("furry", "pet"), "dog": ("furry",), "owl": ()}


def tagged():
    frame, truth = animals(spread=1.0)
    project = project_of(frame)
    project.journal.do(add_field("traits", ["furry", "pet", "mine"], tags=True))
    project.field(1).do(tag_by_name(range(120), [TRAITS[name] for name in truth[:120]]))
    return project.field(1), truth


def test_a_sample_gives_the_hidden_answers_of_a_renamed_tag_but_not_of_an_added_one():
    field, truth = tagged()
    field.do(actions.RenameClass(1, "tame"))
    answers = pd.Series([TRAITS[name] for name in truth]).to_numpy()

    def scope(tag):
        snapshot = field.tag(tag).snapshot()
        dataset = replace(snapshot.dataset, answers=answers)
        return scope_of(field.tag(tag), replace(snapshot, dataset=dataset))

    assert scope(1).hidden
    assert scope(1).answers.tolist() == ["tame" if n == "cat" else "not tame" for n in truth]
    assert not scope(2).hidden and scope(2).known == 120


def test_a_race_labels_one_tag_again():
    view = tagged()[0].tag(1)
    snapshot = view.snapshot()
    start = Start.of(snapshot.dataset, snapshot, view.worker.contents(snapshot.ledger).encode)
    answers = scope_of(view, snapshot).answers
    [scores] = race(start, answers, ["expected-error"], questions=10, seeds=1, jobs=1)
    assert scores[-1].accuracy > 0.95
