"""A key's processor time on the server with 50 tags and with three fields, against ten classes.

    python benchmarks/tags_speed.py DATA/tags/nlupp_banking.csv

All three projects have the same embedded texts, and their classes are clusters of those. An item
with three fields takes three keys. The times are medians, which leaves the refits out.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from tags import read_field

from sslviz.log import actions, add_classes
from sslviz.log.fields import add_field
from sslviz.project import Project, create_project
from sslviz.store import Catalog
from sslviz.ui.label import tab

SPANS = (20, 60), (60, 120), (120, 200)
CLASSES = [str(number) for number in range(10)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    dataset, answers, _ = read_field(parser.parse_args().file)
    tab.SPREAD_SECONDS = 600  # Every reply is to wait for its predictions.
    texts, listed = dataset.table.frame["text"], dataset.classes | {"long": "", "question": ""}
    held = [[name in own for own in answers] for name in dataset.classes]
    held = np.array([*held, texts.str.len() > 80, texts.str.endswith("?")]).T
    clusters = [KMeans(10, random_state=seed).fit_predict(dataset.features) for seed in range(3)]

    def tags(row):
        chosen, every = np.flatnonzero(held[row]).tolist(), list(range(len(listed)))
        return [{"type": "tags", "field": 0, "classes": chosen, "names": [], "about": every}]

    def classes(count):
        return lambda row: [
            {"type": "label", "field": id, "class": int(clusters[id][row])} for id in range(count)
        ]

    with tempfile.TemporaryDirectory() as home:
        blank = replace(dataset, classes={}, layout=dataset.features[:, :2])
        one, tagged, three = (
            Project(create_project(blank, catalog=Catalog(Path(home, name))), seed=0)
            for name in "abc"
        )
        tagged.do(actions.OpenField("tags", True))
        for project, names in (one, CLASSES), (tagged, listed), (three, CLASSES):
            project.do(add_classes(names))
        for name in "second", "third":
            three.journal.do(add_field(name, CLASSES, tags=False))
        people = typing(one, classes(1)), typing(tagged, tags), typing(three, classes(3))
        # They take turns, so that whatever else the machine does falls on all.
        waits = np.array([[next(each) for each in people] for _ in range(SPANS[-1][1])])
    for start, stop in SPANS:
        ten, fifty, fields = 1000 * np.median(waits[start:stop], axis=0) / [1, 1, 3]
        print(
            f"Answers {start} to {stop}: ten classes {ten:.1f} ms; {len(listed)} tags "
            f"{fifty / ten:.2f} times that; three fields {fields / ten:.2f} times"
        )


def typing(project, answers):
    """Answer each question as the browser would, and yield the seconds until the reply."""
    page = tab.LabelTab(project)
    scene = page.answer({})
    for sequence in range(1, 10**6):
        row = scene["questions.all"][0]["row"]
        event = {"type": "answers", "answers": answers(row), "row": row, "why": "question"}
        event |= {name: scene[name] for name in ("project", "points", "who")}
        event |= {"seen": scene["position"], "sender": "tab", "sequence": sequence}
        start = time.process_time()
        scene = page.answer({"events": [event], "has": scene["versions"]})
        seconds = time.process_time() - start
        assert scene["given"] == sequence
        time.sleep(0.01)  # The person reads, while the server prepares for their answer.
        for id in project.log.fields:
            project.field(id).settled()
        yield seconds


if __name__ == "__main__":
    main()
