"""From a key to the next question and to the repainted map, in Chromium, after some thought.

python benchmarks/repaint.py [DATA/large/mnist.npz [--copies 1000000]] [--thoughts 1,3]
python benchmarks/repaint.py --classes 10,150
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
from measuring import clusters, shifted_copies, timed

from sslviz.data import ImportOptions, Table, load, load_sample, prepare
from sslviz.log import actions, label_by_name
from sslviz.project import Project, create_project

sys.path.append(str(Path(__file__).parents[1]))
from tests.browser.driving import Server, chromium, new_page
from tests.browser.tab import VIEW, LabelTab

KEYS = 30
CLASS_ROWS, CLASS_LABELS = 4500, 300
CAP = 8 * 10**9  # Bytes. Past this the server fails, instead of the machine.

# The times from the next key until each of `reads` gives something new and that frame is drawn.
STOPWATCH = """(reads) => {
    window.taken = Promise.all(reads.map((read) => new Promise((resolve) => {
        const now = new Function(`return ${read}`), before = now();
        addEventListener("keydown", ({ timeStamp }) => {
            const look = () => [before, undefined].includes(now())
                ? requestAnimationFrame(look)
                : setTimeout(() => resolve(performance.now() - timeStamp));
            requestAnimationFrame(look);
        }, { once: true, capture: true });
    })));
}"""
# The time that the page's own code takes for a scene and for the frame that shows it.
BUSY_WATCH = f"""() => {{
    window.busy = 0;
    const timed = (work) => (...given) => {{
        const start = performance.now();
        work(...given);
        document.body.offsetHeight;
        window.busy += performance.now() - start;
    }};
    const [view, frame] = [{VIEW}, requestAnimationFrame];
    view.update = timed(view.update.bind(view));
    view.post = timed(view.post.bind(view));
    window.requestAnimationFrame = (draw) => frame(timed(draw));
}}"""
QUESTION = "document.querySelector('.subject[data-answered=false]')?.dataset.row"
OUR_MAP = "document.querySelector('.map').dataset.painted"
THEIR_MAP = "document.querySelector('.gtitle')?.textContent"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--copies", type=int, metavar="ROWS", help="so many of its rows, shifted")
    parser.add_argument(
        "--classes", metavar="K,K", help="instead, the same rows in so many classes"
    )
    parser.add_argument("--keys", type=int, default=KEYS)
    parser.add_argument("--thoughts", default="1", help="the seconds before each key, in turn")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        os.environ["SSLVIZ_HOME"] = home
        if args.classes:
            counts = [int(count) for count in args.classes.split(",")]
            by_classes(browser, home, counts, args.keys)
        else:
            by_size(browser, home, args)


def by_size(browser, home, args):
    datasets = [load_sample("digits")]
    if args.copies:
        datasets.append(from_arrays(*shifted_copies(args.file, args.copies)))
    elif args.file:
        datasets.append(as_sample(load(args.file, ImportOptions(label_column="y"))))
    print(f"st.plotly_chart on the digits: {summary(theirs(browser, home))}", flush=True)
    for dataset in datasets:
        ours(browser, home, dataset, args.keys, map(float, args.thoughts.split(",")))


def by_classes(browser, home, counts, keys):
    """Each key is Enter, on a project in which every class has labels and no refit runs."""
    medians = []
    for count in counts:
        dataset = from_arrays(*clusters(CLASS_ROWS, count))
        project = Project(create_project(dataset))
        firsts = np.unique(dataset.answers, return_index=True)[1]
        labeled = list(dict.fromkeys([*firsts.tolist(), *range(CLASS_ROWS)]))[:CLASS_LABELS]
        project.do(actions.Configure({"refit": False}))
        project.do(label_by_name(labeled, dataset.answers[labeled].tolist()))
        with Server(home) as server:
            page = new_page(browser)
            tab, waits, busy = open_tab(page, server.url(project=project.path)), [], []
            page.evaluate(BUSY_WATCH)
            for _ in range(keys):
                tab.row()
                page.evaluate("window.busy = 0")
                waits.append(press(page, "Enter", OUR_MAP)[0])
                busy.append(page.evaluate("window.busy"))
            page.close()
        medians.append([np.median(waits), np.median(busy)])
        print(f"{count} classes: {summary(waits)}; the browser's part: {summary(busy)}", flush=True)
    whole, browsers = np.divide(medians[-1], medians[0])
    print(f"{counts[-1]} classes take {whole:.2f} times as long, in the browser {browsers:.2f}")


def as_sample(dataset):
    """Its labels become the answers. UMAP would take a core, so it gets a map of its own."""
    X = dataset.features
    layout = X @ np.random.default_rng(0).standard_normal((X.shape[1], 2), np.float32)
    unlabeled = np.full(len(dataset), None)
    return replace(dataset, labels=unlabeled, answers=dataset.labels, layout=layout)


def from_arrays(X, truth):
    table = Table("rows", pd.DataFrame({"y": truth.astype(str)}), X)
    return as_sample(prepare(table, ImportOptions(label_column="y")))


def ours(browser, home, dataset, count, thoughts):
    path = create_project(dataset)
    keys = {each.name: each.key for each in Project(path).ledger.state.classes}
    with Server(home) as server:
        page = new_page(browser)
        process, memory = psutil.Process(server.process.pid), []
        process.rlimit(psutil.RLIMIT_DATA, (CAP, CAP))
        opening, tab = timed(open_tab, page, server.url(project=path))
        whole = opening + timed(wait_for_all_rows, page)[0]
        print(f"{len(dataset):,} rows: first question in {opening:.1f} s, all in {whole:.1f} s")

        def answer(*reads, thought=1):
            memory.append(process.memory_info().rss / 1e9)
            return press(page, keys[dataset.answers[tab.row()]], *reads, thought=thought)

        for thought in thoughts:
            waits = np.array([answer(QUESTION, OUR_MAP, thought=thought) for _ in range(count)])
            questions, colours = map(summary, waits.T)
            print(f"  After {thought:g} s, the next question: {questions}; the colours: {colours}")
        steady = np.ravel([answer(QUESTION) for _ in range(2 * count)])
        print(f"  The next question, for one who never waits for the colours: {summary(steady)}")
        print(f"  The server took up to {max(memory):.2f} GB", flush=True)
        page.close()


def open_tab(page, url):
    page.goto(url)
    page.locator(".map[data-painted]").wait_for(timeout=0)
    return LabelTab(page)


def wait_for_all_rows(page):
    page.locator(".tally", has_not_text="waiting").wait_for(timeout=0)
    LabelTab(page)


def theirs(browser, home):
    script = Path(__file__).with_name("plotly_chart_app.py")
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.headless=true"]
    with Server(home, [*command, "--server.port"]) as server:
        page = new_page(browser)
        page.goto(server.url())
        page.locator(".gtitle").wait_for()
        waits = [press(page, "1", THEIR_MAP)[0] for _ in range(KEYS // 2)]
        page.close()
    return waits


def press(page, key, *reads, thought=1):
    page.wait_for_timeout(1000 * thought)
    page.evaluate(STOPWATCH, list(reads))
    page.keyboard.press(key)
    return page.evaluate("window.taken")


def summary(waits):
    return f"median {np.median(waits):.0f} ms, slowest {max(waits):.0f} ms"


if __name__ == "__main__":
    main()
