"""What undo and a key in a team cost after 20,000 entries, against the same after 100.

    python benchmarks/long_log.py [--rows 25000] [--entries 100,20000]

Three people have answered one row in each entry, and a tenth of the entries are second opinions.
"Saving" is the write alone. "Whole" is the server's reply, with new questions and colours. Every
key follows one by somebody else that its person has not seen.
"""

import argparse
import itertools
import os
import tempfile

import numpy as np
from measuring import clusters, timed
from repaint import from_arrays

from sslviz.log import actions
from sslviz.project import Project, create_project
from sslviz.project.starting import starting_log
from sslviz.ui.label import tab as tab_module

PEOPLE = ["owner", "second", "third"]
KEYS = 40


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=25_000)
    parser.add_argument("--entries", default="100,20000")
    args = parser.parse_args()
    X, truth = clusters(args.rows, 10)
    tab_module.SPREAD_SECONDS = 60
    with tempfile.TemporaryDirectory() as home:
        os.environ["SSLVIZ_HOME"] = home
        counts = [int(count) for count in args.entries.split(",")]
        found = [measure(from_arrays(X, truth), truth, count) for count in counts]
    for name in found[0]:
        first, last = found[0][name], found[-1][name]
        print(f"{name}: {1000 * first:.1f} ms, then {1000 * last:.1f} ms: {last / first:.2f} times")


def measure(dataset, truth, count):
    log = starting_log(dataset).doing(actions.Configure({"refit": False, "second_share": 0.1}))
    rows = [number - number // 10 - (number % 10 == 9) for number in range(count)]
    answers = zip(itertools.count(log.position + 1), rows, itertools.cycle(PEOPLE))
    log = log.then(
        *(
            actions.Entry(number, actions.label([row], [truth[row]]), actions.Origin(who=who))
            for number, row, who in answers
        )
    )
    project = Project(create_project(dataset, log=log))
    tabs = {who: tab_module.LabelTab(project, who) for who in PEOPLE[:2]}
    scenes = {who: tab.answer({}) for who, tab in tabs.items()}
    times, fresh = {}, iter(range(len(truth) - 1, 0, -1))

    def save(name, action, who, seen):
        took, _ = timed(lambda: project.do(action, actions.Origin(who=who), seen=seen))
        times.setdefault(name, []).append(took)

    def send(name, who, sequence, **event):
        scene = scenes[who]
        event |= {key: scene[key] for key in ("project", "points")}
        event |= {"seen": scene["position"], "sender": who, "sequence": sequence, "who": who}
        took, scenes[who] = timed(tabs[who].answer, {"events": [event], "has": scene["versions"]})
        assert not scenes[who]["refusals"] and not scenes[who]["behind"], scenes[who]["refusals"]
        times.setdefault(name, []).append(took)

    for turn in range(KEYS):
        for who in tabs:
            row = next(fresh)
            answer = {"type": "label", "row": row, "class": int(truth[row])}
            send("A key in a team, whole", who, 2 * turn + 1, **answer)
        send("Undo, whole", "owner", 2 * turn + 2, type="undo")
    for _ in range(KEYS):
        seen = project.ledger.position
        for who, row in zip(tabs, fresh, strict=False):
            save("A key in a team, saving", actions.label([row], [truth[row]]), who, seen)
        save("Undo, saving", actions.Undo(), "owner", project.ledger.position)
    return {name: np.median(each) for name, each in times.items()}


if __name__ == "__main__":
    main()
