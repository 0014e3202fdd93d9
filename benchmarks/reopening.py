"""How long a large project takes to reopen, against the digits, in Chromium.

    python benchmarks/reopening.py DATA/large/mnist.npz [--rows 1000000]

Each project has 40 answers from an earlier sitting. The time runs until the first question and the
whole coloured map are on screen: from the start of the server, and from opening the page.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from joblib import Parallel, delayed
from measuring import cap_memory, shifted_copies
from repaint import CAP, Server, chromium, from_arrays, new_page, open_tab

from sslviz.data import load_sample
from sslviz.log import label_by_name
from sslviz.project import Project, create_project

ANSWERS, REPEATS = 40, 3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SSLVIZ_HOME"] = home
        # In another process, whose memory is free again afterwards.
        sittings = (delayed(first_sitting)(args.file, rows) for rows in (0, args.rows))
        with Parallel(2, backend="multiprocessing") as parallel:
            paths = parallel(sittings)
        with chromium() as browser:
            small, large = (
                np.median([reopen(browser, home, path) for _ in range(REPEATS)], axis=0)
                for path in paths
            )
    titles = "From the server's start", "From opening the page", "Until answers spread again"
    for title, digits, rows in zip(titles, small, large, strict=True):
        print(f"{title}: {digits:.1f} s, then {rows:.1f} s: {rows / digits:.1f} times")


def first_sitting(file, rows):
    cap_memory()
    dataset = from_arrays(*shifted_copies(file, rows)) if rows else load_sample("digits")
    project = Project(create_project(dataset))
    project.do(label_by_name(range(ANSWERS), dataset.answers[:ANSWERS].tolist()))
    project.settled(questions=7)
    project.settled()
    return project.path


def reopen(browser, home, path):
    page, start = new_page(browser), time.perf_counter()
    with Server(home) as server:
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_DATA, (CAP, CAP))
        serving = time.perf_counter()
        open_tab(page, server.url(project=path)).row()
        asking = time.perf_counter()
        assert "waiting" not in page.locator(".tally").inner_text()
        page.locator(".notice", has_text="last open").wait_for(state="hidden", timeout=0)
        spreading = time.perf_counter()
        page.close()
    return asking - start, asking - serving, spreading - start


if __name__ == "__main__":
    main()
