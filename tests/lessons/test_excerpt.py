"""These tests run the lessons on the user's own project."""

from dataclasses import replace

import numpy as np
import pytest

from sslviz.data import load, load_sample
from sslviz.lessons import DEMOS, MOST_POINTS, Link, excerpt, opening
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
        clicked = link.after([{"label": (board.rows[30], board.truth[30])}, {"add": (0, 0)}])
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
        clicked = link.after([{"label": (0, 0)}, {"label": (3, 1)}])
        assert not clicked.picture(clicked.board(board)).needs_clicks


def test_clicks_stay_on_their_rows_as_answers_change_which_rows_are_shown():
    project = Project(create_project(load_sample("digits")))
    first = excerpt(project.snapshot(), project.map.layout)
    rows = first.rows[[30, -2, -1]].tolist()
    link = opening(DEMOS["what-if"]).but(data="project")
    link = link.after([{"label": (rows[0], 4)}, {"label": (rows[2], 5)}, {"focus": rows[1]}])
    old = Link.read(link.parameters() | {"v": "1", "given": "30.4_599.5_600.1", "focus": "598"})
    assert old.by_row(first) == link

    label(project, np.setdiff1d(np.arange(1797), first.rows)[:20], "0")
    snapshot, layout = project.snapshot(), project.map.layout
    assert rows[2] not in excerpt(snapshot, layout).rows
    board = link.board(excerpt(snapshot, layout, [*link.clicked, 10**6]))
    points = [board.point_of(row) for row in rows]
    np.testing.assert_array_equal(board.features[points], first.features[[30, -2, -1]])
    assert (board.given[points[0]], board.focus, board.given[points[2]]) == (4, points[1], 5)
    assert len(board.given) == MOST_POINTS
