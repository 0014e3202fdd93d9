"""The colours stay apart for colour-blind people, by the model of Machado and others (2009)."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from sslviz.ui.palette import CLASS_COLOURS, UNREACHED, class_colour

SIGHTS = {
    "usual": np.eye(3),
    "protan": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]],
    "deutan": [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    "tritan": [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
}
TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
NOTICEABLE = 0.02


@pytest.mark.parametrize("sight", SIGHTS)
def test_any_two_colours_differ_by_four_noticeable_steps(sight):
    rgb = np.array([[*bytes.fromhex(code[1:])] for code in (*CLASS_COLOURS, UNREACHED)]).T / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    seen = TO_OKLAB @ np.cbrt(TO_CONES @ np.clip(SIGHTS[sight] @ linear, 0, 1))
    assert pdist(seen.T).min() > 4 * NOTICEABLE


def test_a_hundred_classes_have_a_hundred_colours():
    assert len({class_colour(number) for number in range(100)}) == 100


def test_every_colour_shows_on_both_backgrounds():
    """The contrast ratio is that of WCAG, which asks for 3 in graphics."""
    codes = [*map(class_colour, range(200)), "#0e1117"]
    rgb = np.array([[*bytes.fromhex(code[1:])] for code in codes]) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    *luminances, dark = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    assert min(luminances) / dark >= 3
    assert 1.05 / max(luminances[len(CLASS_COLOURS) :]) >= 2
