"""What drawing the map costs in Chromium, with made-up layers and no server.

python benchmarks/map_drawing.py [--points 1797 70000 1000000] [--classes 10]

CPU ms of the page's thread for a frame. The peer sets one pixel for every point, and no more.
"""

import argparse
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
from tests.browser.driving import chromium, new_page
from tests.browser.made_up_map import show_map

FRAMES = 30
WORK = """() => {
    const { x, y } = map.viewport.ranges, { layout, numbers } = layers;
    const pan = (zoom) => (round) => {
        const shifted = (range) => range.map((end) => (end + round / 50) / zoom);
        map.viewport.ranges = { x: shifted(x), y: shifted(y) };
        map.viewport.on.moved();
    };
    const others = [numbers, numbers.map((number) => 1 + (number % scene.classes.length))];
    const recolour = (round) => {
        layers.shades[round] = 255;
        map.show({ ...layers, numbers: others[round % 2] }, scene, "class");
    };
    const context = new OffscreenCanvas(900, 560).getContext("2d");
    const plain = () => {
        const image = new ImageData(900, 560), pixels = new Uint32Array(image.data.buffer);
        const scale = 900 / (x[1] - x[0]);
        for (let node = 0; node < numbers.length; node++) {
            const across = (layout[2 * node] - x[0]) * scale;
            const down = (y[1] - layout[2 * node + 1]) * scale;
            pixels[(down | 0) * 900 + (across | 0)] = 0xff000000 | numbers[node];
        }
        context.putImageData(image, 0, 0);
    };
    window.work = {
        "peer": plain,
        "new colours": recolour,
        "moving": pan(1),
        "moving at 4x": pan(4),
        "moving at 30x": pan(30),
    };
    return Object.keys(work);
}"""
RUN = """async ([name, frames]) => {
    for (let round = 0; round < frames; round++) {
        work[name](round);
        await new Promise(requestAnimationFrame);
    }
}"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, nargs="*", default=[1797, 70_000, 1_000_000])
    parser.add_argument("--classes", type=int, default=10)
    args = parser.parse_args()
    with chromium() as browser:
        for count in args.points:
            page = new_page(browser)
            show_map(page, count, args.classes)
            times = (f"{name} {frame_cost(page, name):.1f}" for name in page.evaluate(WORK))
            print(f"{count:>9,} points: {', '.join(times)}")
            page.context.close()


def frame_cost(page, name):
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy():
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    page.evaluate(RUN, [name, 5])
    before = busy()
    page.evaluate(RUN, [name, FRAMES])
    return 1000 * (busy() - before) / FRAMES


if __name__ == "__main__":
    main()
