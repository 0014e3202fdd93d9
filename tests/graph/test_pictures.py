import numpy as np
import pytest
from sklearn.datasets import load_digits

from sslviz import Labeler
from sslviz.errors import InputError
from sslviz.features.edges import DIRECTIONS
from sslviz.graph import GraphSettings, build_graph, usual_distance
from sslviz.graph.pictures import CELLS, describe_pictures


def strokes(colours):
    """Return thin lines, of which every other is upright. Two of one kind share no pixel."""
    pictures = np.zeros((40, 30, 30, colours))
    for number, picture in enumerate(pictures):
        (picture.swapaxes(0, 1) if number % 2 else picture)[5 + number // 2, 3:-3] = 200
    return pictures.reshape(40, -1), np.arange(40) % 2


@pytest.mark.parametrize("colours", [1, 3])
def test_a_shifted_stroke_is_a_neighbour_by_its_edges_but_not_by_its_pixels(colours):
    X, upright = strokes(colours)

    def alike(distance):
        graph = build_graph(X, GraphSettings(k=2, distance=distance))
        return np.mean(upright[graph.neighbours.indices] == upright[:, None])

    assert alike("picture") == 1
    assert alike("euclidean") < 0.5


def test_a_ramp_has_all_its_edges_in_the_direction_of_its_slope():
    ramp = np.tile(np.arange(12.0), (12, 1))
    X = np.reshape([ramp, ramp.T, ramp[:, ::-1], ramp.T[::-1]], (4, -1))
    edges = describe_pictures(X)[:, : DIRECTIONS * CELLS**2].reshape(4, DIRECTIONS, -1).sum(axis=2)
    assert edges / edges.max() == pytest.approx(np.eye(DIRECTIONS)[::2], abs=1e-3)


@pytest.mark.parametrize("unit", [1e-30, 255, 1e30])
def test_the_unit_of_the_pixels_does_not_matter(unit):
    X = load_digits().data[:50]
    assert describe_pictures(X * unit) == pytest.approx(describe_pictures(X), abs=2e-3)


def test_it_is_the_usual_distance_only_for_rows_that_look_like_pictures():
    X = load_digits().data
    assert usual_distance(X) == "picture"
    assert usual_distance(np.random.default_rng(0).standard_normal(X.shape)) == "euclidean"
    with pytest.raises(InputError, match="square pictures"):
        Labeler(X[:, 1:], distance="picture")
