"""From a key to the repainted map, in Chromium, with a second of thought before each key.

python benchmarks/repaint.py [DATA/large/mnist.npz] [--made-up 1000000]
"""

import argparse
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from measuring import clusters, timed

from sslviz.data import ImportOptions, Table, load, load_sample, prepare
from sslviz.project import Project, create_project

sys.path.append(str(Path(__file__).parents[1]))
from tests.browser.desk import Desk
from tests.browser.driving import Server, chromium, new_page

KEYS = 30
THOUGHT = 1000  # ms

# The time from the next key until `read` gives something new and that frame has been drawn.
STOPWATCH = """(read) => {
    const now = new Function(`return ${read}`), before = now();
    window.taken = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const look = () => [before, undefined].includes(now())
            ? requestAnimationFrame(look)
            : setTimeout(() => resolve(performance.now() - timeStamp));
        requestAnimationFrame(look);
    }, { once: true, capture: true }));
}"""
OUR_MAP = "document.querySelector('.map').dataset.painted"
THEIR_MAP = "document.querySelector('.gtitle')?.textContent"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--made-up", type=int, metavar="ROWS", help="also so many made-up rows")
    args = parser.parse_args()
    datasets = [load_sample("digits")]
    datasets += [as_sample(load(file, ImportOptions(label_column="y"))) for file in args.files]
    if args.made_up:
        datasets.append(made_up(args.made_up))
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        os.environ["SSLVIZ_HOME"] = home
        print(f"st.plotly_chart on the digits: {summary(theirs(browser, home))}", flush=True)
        for dataset in datasets:
            ours(browser, home, dataset)


def as_sample(dataset):
    """Its labels become the answers. UMAP would take a core, so it gets a map of its own."""
    X = dataset.features
    layout = X @ np.random.default_rng(0).standard_normal((X.shape[1], 2), np.float32)
    unlabeled = np.full(len(dataset), None)
    return replace(dataset, labels=unlabeled, answers=dataset.labels, layout=layout)


def made_up(rows):
    X, truth = clusters(rows, 10)
    table = Table("made up", pd.DataFrame({"y": truth.astype(str)}), X)
    return as_sample(prepare(table, ImportOptions(label_column="y")))


def ours(browser, home, dataset):
    path = create_project(dataset)
    keys = {each.name: each.key for each in Project(path).ledger.state.classes}
    with Server(home) as server:
        page = new_page(browser)
        opening, desk = timed(open_desk, page, server.url(project=path))
        process, waits, memory = psutil.Process(server.process.pid), [], []
        for _ in range(KEYS):
            waits.append(press(page, keys[dataset.answers[desk.row()]], OUR_MAP))
            memory.append(process.memory_info().rss / 1e9)
        page.close()
    print(
        f"{dataset.name}, {len(dataset):,} rows: {summary(waits)}; "
        f"opened in {opening:.0f} s; the server took up to {max(memory):.2f} GB",
        flush=True,
    )


def open_desk(page, url):
    page.goto(url)
    page.locator(".map[data-painted]").wait_for(timeout=0)
    return Desk(page)


def theirs(browser, home):
    script = Path(__file__).with_name("plotly_chart_app.py")
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.headless=true"]
    with Server(home, [*command, "--server.port"]) as server:
        page = new_page(browser)
        page.goto(server.url())
        page.locator(".gtitle").wait_for()
        waits = [press(page, "1", THEIR_MAP) for _ in range(KEYS // 2)]
        page.close()
    return waits


def press(page, key, painted):
    page.wait_for_timeout(THOUGHT)
    page.evaluate(STOPWATCH, painted)
    page.keyboard.press(key)
    return page.evaluate("window.taken")


def summary(waits):
    return f"median {np.median(waits):.0f} ms, slowest {max(waits):.0f} ms"


if __name__ == "__main__":
    main()
