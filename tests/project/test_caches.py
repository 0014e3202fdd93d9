"""Under a learned distance, large data are searched once for each refit."""

from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from sslviz.cli import main
from sslviz.graph import growing, nearest
from sslviz.loop import refits
from sslviz.project import Project, caches
from sslviz.project.adding import add_rows, plan_addition
from tests.graphs import hidden_in_noise
from tests.projects import label, project_of, table_of

X, Y = hidden_in_noise()
FRAME, TRUTH = pd.DataFrame(X.round(4)).add_prefix("x"), np.array(["a", "b"])[Y]


@pytest.fixture
def searches(monkeypatch):
    monkeypatch.setattr(caches, "WORTH_KEEPING", 0)
    monkeypatch.setattr(growing, "EXACT_LIMIT", 0)
    monkeypatch.setattr(caches, "search_afresh", spy := Mock(wraps=caches.search_afresh))
    return spy


def test_reopening_and_adding_rows_do_not_search_again(searches, monkeypatch):
    project = project_of(FRAME[:290])
    label(project, range(40), TRUTH[:40])
    before = project.settled().predictions()
    assert searches.call_count == 1
    pd.testing.assert_frame_equal(Project(project.path).settled().predictions(), before)

    monkeypatch.setattr(refits.Refits, "advance", lambda *_: None)  # The next refit does search.
    add_rows(project, plan_addition(project, table_of(FRAME[290:])))
    graph = project.snapshot().setup.graph
    assert searches.call_count == 1 and graph.size == 300
    exact = nearest(graph.points, graph.points, 11).indices[:, 1:]
    assert np.mean(graph.neighbours.indices == exact) > 0.99


def test_the_neighbours_of_other_points_are_never_taken(searches):
    store, points = project_of(FRAME).store, X.astype(np.float32)
    one_moved = np.vstack([points[:-1], -points[-1:]])
    for asked, k in (points, 5), (one_moved, 5), (one_moved, 6), (points[:200], 6), (points**2, 6):
        found = caches.remembered_search(store, asked, k, 0)
        assert np.array_equal(found.indices, nearest(asked, asked, k + 1).indices[:, 1:])


def test_reopening_learns_nothing_again_and_a_damaged_fit_is_learned_anew(monkeypatch):
    label(project := project_of(FRAME), range(40), TRUTH[:40])
    before = project.settled().predictions()
    monkeypatch.setattr(refits, "learn", learn := Mock(wraps=refits.learn))
    for learned in (0, 1):
        pd.testing.assert_frame_equal(Project(project.path).settled().predictions(), before)
        assert learn.call_count == learned
        with project.store.writing() as file:
            file.database.execute("UPDATE fits SET content = x'00'")


def test_when_a_refit_fails_the_last_good_fit_serves_and_the_export_says_so(
    monkeypatch, tmp_path, capsys
):
    label(project := project_of(FRAME), range(40), TRUTH[:40])
    good = project.settled().fit
    monkeypatch.setattr(refits, "learn", Mock(side_effect=MemoryError))
    label(project, range(40, 80), TRUTH[40:80])
    now = project.settled()
    assert now.fit is good and now.state.given == 80 and "last good fit" in now.problem
    assert main(["export", str(project.path), "-o", str(tmp_path / "out.csv")]) == 0
    assert "MemoryError" in capsys.readouterr().err
