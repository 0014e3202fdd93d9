"""These tests run the lessons on the user's own project."""

from dataclasses import replace

import numpy as np
import pytest

from sslviz.data import load, load_sample
from sslviz.lessons import DEMOS, MOST_POINTS, excerpt, opening
from sslviz.project import Project, create_project
from tests.projects import label

LINKS = [opening(demo).but(data="project") for demo in DEMOS.values() if demo.project_task]


def test_a_sample_lends_labels_and_its_file_is_left_as_it_was():
    project = Project(create_project(load_sample("digits")))
    before = project.path.read_bytes()
    board = excerpt(project.snapshot(), project.map.layout)
    assert len(board.given) == MOST_POINTS
    assert sorted(board.names[number] for number in board.given if number >= 0) == list(
        "0123456789"
    )
    for link in LINKS:
        clicked = link.after([{"label": (30, board.truth[30])}, {"add": (0, 0)}])
        plane = clicked.picture(clicked.board(board)).films[-1][-1]
        assert len(plane.shares) == MOST_POINTS
        assert not link.demo.needs_labels or plane.accuracy > 0.6
    assert project.path.read_bytes() == before
    assert Project(project.path).ledger.state.given == 0


@pytest.mark.parametrize("labels", [{}, {0: "pet"}, {0: "pet", 3: "car"}])
def test_a_few_texts_with_copies_keep_their_own_labels(tmp_path, labels):
    texts = ["the cat sat on a mat", "the cat ran up a tree", "the cat sat on a mat"]
    texts += ["a red car drove far away", "my red car broke down here", "an old van drove far off"]
    (tmp_path / "notes.csv").write_text("\n".join(["text", *texts]))
    layout = np.random.default_rng(0).random((6, 2))
    project = Project(create_project(replace(load(tmp_path / "notes.csv"), layout=layout)))
    for row, name in labels.items():
        label(project, [row], [name])
    board = excerpt(project.snapshot(), project.map.layout)
    assert len(board.given) == 5
    assert {board.names[number] for number in board.given if number >= 0} == set(labels.values())
    for link in LINKS:
        plane = link.picture(link.board(board)).films[-1][-1]
        assert plane.accuracy is None
        assert ("two classes" in plane.title) == (link.demo.needs_labels and len(labels) < 2)
