"""The map at a million points, against a look at every one of them."""

from itertools import combinations

import numpy as np

from tests.browser.made_up_map import show_map

NEAREST = """([x, y]) => {
    let best = -1, least = 8;
    for (let node = 0; node < layers.shades.length; node++) {
        const place = map.at(node), distance = Math.hypot(place[0] - x, place[1] - y);
        if (distance < least) [best, least] = [node, distance];
    }
    return best;
}"""
# By the winding angle, which owes nothing to the lasso's even-odd rule.
WRONGLY_CAUGHT = """async (corners) => {
    const { caught } = await import("/label/lasso.js");
    const { Places } = await import("/label/places.js");
    const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    const found = new Set(caught(new Places(layers.layout), xs, ys));
    let wrong = 0;
    for (let node = 0; node < layers.shades.length; node += 7) {
        const [x, y] = layers.layout.subarray(2 * node, 2 * node + 2);
        let angle = 0;
        corners.forEach((to, at) => {
            const from = corners.at(at - 1);
            const [a, b, c, d] = [from[0] - x, from[1] - y, to[0] - x, to[1] - y];
            angle += Math.atan2(a * d - b * c, a * c + b * d);
        });
        wrong += Math.abs(angle) > Math.PI !== found.has(node);
    }
    return [found.size, wrong];
}"""


def names_keep_apart(page):
    names = page.evaluate("map.names")
    for one, other in combinations(names, 2):
        assert any(
            one[start] + one[size] <= other[start] or other[start] + other[size] <= one[start]
            for start, size in (("left", "width"), ("top", "height"))
        )
    return names


def test_a_million_points_are_exact_under_the_mouse_at_any_zoom(page):
    show_map(page, 1_000_000, 150)
    whole = names_keep_apart(page)
    assert 25 < len(whole) < 150
    for name in whole[:10]:
        under = page.evaluate("({ x, y }) => layers.numbers[map.nodeAt(x, y)] - 1", name)
        assert name["text"] == f"class number {under}"

    turns = np.linspace(0, 2 * np.pi, 14, endpoint=False)
    star = np.column_stack([np.cos(turns), np.sin(turns)]) * np.resize([30, 9], 14)[:, None]
    caught, wrong = page.evaluate(WRONGLY_CAUGHT, star.tolist())
    assert caught > 100_000 and wrong == 0

    for drawn in ("density", "points"):
        while page.locator(".map").get_attribute("data-drawn") != drawn:
            page.mouse.wheel(0, -400)
        page.wait_for_timeout(200)
        for place in ([450, 280], [5, 5], [333, 222]):
            page.mouse.move(*place)
            nearest = page.evaluate(NEAREST, place)
            assert page.evaluate("heard.hovered") == nearest
            page.mouse.click(*place)
            assert nearest < 0 or page.evaluate("heard.picked") == nearest
    assert {name["text"] for name in names_keep_apart(page)} - {name["text"] for name in whole}

    named = page.evaluate("map.asPicture()")
    page.evaluate("map.showNames(false), new Promise(requestAnimationFrame)")
    assert page.evaluate("map.asPicture()") != named
