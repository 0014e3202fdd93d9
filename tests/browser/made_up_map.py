"""The map alone, with made-up layers and no server, for its tests and its benchmark."""

from importlib import resources

from sslviz.ui.component import WEB

ADDRESS = "http://127.0.0.1:1"
PAGE = """<!doctype html>
<link rel="stylesheet" href="/label/main.css">
<body style="margin: 0; --st-text-color: #222222; --st-background-color: #ffffff">
<div class="sslviz-tab" style="display: block">
<div class="stage" style="width: 900px; height: 560px; border: 0"></div>
"""
# Each class is a round cloud on a spiral. Node i is of class i % classes.
SHOW = """async ([count, classes]) => {
    const { PointMap } = await import("/label/map.js");
    let state = 1;
    const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
    const layout = new Float32Array(2 * count), numbers = new Uint8Array(count);
    for (let node = 0; node < count; node++) {
        const id = node % classes;
        const away = Math.sqrt(-2 * Math.log(random())), turn = 6.283 * random();
        layout[2 * node] = 4 * Math.sqrt(id) * Math.cos(2.4 * id) + away * Math.cos(turn);
        layout[2 * node + 1] = 2.5 * Math.sqrt(id) * Math.sin(2.4 * id) + away * Math.sin(turn);
        numbers[node] = id + 1;
    }
    const colour = (id) => "#" + (0x100000 + ((id + 1) * 0x9e3779) % 0xefffff).toString(16);
    const known = (_, id) => ({ id, name: `class number ${id}`, colour: colour(id), key: "" });
    window.scene = { grey: "#888888", versions: {} };
    scene.classes = Array.from({ length: classes }, known);
    window.layers = { layout, numbers, shades: new Uint8Array(count).fill(254) };
    window.heard = {};
    window.map = new PointMap({
        picked: (node) => (heard.picked = node),
        hovered: (node) => (heard.hovered = node),
        lassoed: ({ nodes }) => (heard.lassoed = nodes),
    });
    document.querySelector(".stage").append(map.root);
    map.show(layers, scene, "class");
    await map.viewport.ready;
}"""


def show_map(page, count, classes):
    """Afterwards the page has `map`, `layers`, `scene`, and what the map reported in `heard`."""

    def serve(route):
        name = route.request.url.removeprefix(f"{ADDRESS}/")
        if not name:
            return route.fulfill(body=PAGE, content_type="text/html")
        folder = resources.files("plotly") / "package_data" if name == "plotly.min.js" else WEB
        return route.fulfill(path=folder / name)

    page.route(f"{ADDRESS}/**", serve)
    page.goto(ADDRESS)
    page.evaluate(SHOW, [count, classes])
    page.wait_for_selector(".map[data-painted] .nsewdrag", state="attached")
