"""The wait for a key with many people on one server, beside that of one alone.

python benchmarks/crowd.py team        ten guests on one project
python benchmarks/crowd.py classroom   thirty sandboxes

Each visitor speaks to a real server as a browser does, and answers about the digits every two
seconds. The wait runs from the key to the next question, without the browser's drawing.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from sslviz.data import load_sample
from sslviz.hosting.invitations import Invitations
from sslviz.project import create_project
from sslviz.store import Catalog
from tests.browser.driving import Server
from tests.browser.visiting import Visitor

APP = sys.executable, "-m", "sslviz", "--no-browser"
DIGITS = load_sample("digits")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["team", "classroom"])
    parser.add_argument("--people", type=int)
    parser.add_argument("--answers", type=int, default=20)
    parser.add_argument("--pace", type=float, default=2.0, help="seconds from answer to answer")
    args = parser.parse_args()
    people = args.people or {"team": 10, "classroom": 30}[args.mode]
    with tempfile.TemporaryDirectory() as home:
        catalog, links = Catalog(Path(home)), [[""], [""] * people]
        if args.mode == "team":
            invitations = Invitations(catalog.folder)
            for group in links:
                project = create_project(DIGITS, catalog=catalog).stem
                group[:] = [invitations.invite(f"Guest {n}", project) for n in range(len(group))]
        flags = ["--classroom"] if args.mode == "classroom" else []
        with Server(catalog.folder, (*APP, *flags, "--port")) as server:
            alone, together = (waits(server, group, args.answers, args.pace) for group in links)
            memory = psutil.Process(server.process.pid).memory_info().rss
    for name, measure in (("Median", np.median), ("9 in 10", lambda w: np.quantile(w, 0.9))):
        one, many = measure(alone), measure(together)
        print(f"{name}: {one:.3f} s alone, {many:.3f} s among {people}: {many / one:.1f} times")
    print(f"The server holds {memory / 1e9:.2f} GB")


def waits(server, links, answers, pace):
    visitors = [Visitor(server, link) for link in links]
    for visitor in visitors:
        visitor.sit_down()

    def work(place):
        visitor, found = visitors[place], []
        due = time.perf_counter() + pace * place / len(visitors)
        question = visitor.questions[0]
        for _ in range(answers):
            time.sleep(max(0, due - time.perf_counter()))
            start = time.perf_counter()
            question = visitor.answer(question, DIGITS.answers[question["row"]])
            found.append(time.perf_counter() - start)
            due = start + pace
        return found

    with ThreadPoolExecutor(len(visitors)) as pool:
        found = np.concatenate(list(pool.map(work, range(len(visitors)))))
    for visitor in visitors:
        visitor.open_socket.close()
    return found


if __name__ == "__main__":
    main()
