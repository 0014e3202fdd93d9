"""Under a learned distance, large data are searched once for each refit."""

from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from sslviz.graph import growing, nearest
from sslviz.project import Project, remembering
from sslviz.project.adding import add_rows, plan_addition
from tests.graphs import hidden_in_noise
from tests.projects import label, project_of, table_of

X, Y = hidden_in_noise()
FRAME, TRUTH = pd.DataFrame(X.round(4)).add_prefix("x"), np.array(["a", "b"])[Y]


@pytest.fixture
def searches(monkeypatch):
    monkeypatch.setattr(remembering, "WORTH_KEEPING", 0)
    monkeypatch.setattr(growing, "EXACT_LIMIT", 0)
    monkeypatch.setattr(remembering, "search_afresh", spy := Mock(wraps=remembering.search_afresh))
    return spy


def test_reopening_and_adding_rows_do_not_search_again(searches):
    project = project_of(FRAME[:290])
    label(project, range(40), TRUTH[:40])
    before = project.settled().predictions()
    assert searches.call_count == 1
    pd.testing.assert_frame_equal(Project(project.path).settled().predictions(), before)

    add_rows(project, plan_addition(project, table_of(FRAME[290:])))
    graph = project.snapshot().learned_graph
    assert searches.call_count == 1 and graph.size == 300
    exact = nearest(graph.points, graph.points, 11).indices[:, 1:]
    assert np.mean(graph.neighbours.indices == exact) > 0.99


def test_the_neighbours_of_other_points_are_never_taken(searches):
    store, points = project_of(FRAME).store, X.astype(np.float32)
    one_moved = np.vstack([points[:-1], -points[-1:]])
    for asked, k in (points, 5), (one_moved, 5), (one_moved, 6), (points[:200], 6), (points**2, 6):
        found = remembering.remembered_search(store, asked, k, 0)
        assert np.array_equal(found.indices, nearest(asked, asked, k + 1).indices[:, 1:])
