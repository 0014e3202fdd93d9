"""The trained model of tags on new rows, beside one logistic model for each tag.

    python benchmarks/trained_tags.py DATA/tags/nlupp_banking.csv --answers 200

The tags are in the column `tags`. A quarter of the rows is new, and the project has the rest. One
peer learns from the answers and one from the export. Each gets the best of three settings, chosen
with hindsight. The figures are micro-F1, and the project's is on the rows that it predicts.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from sslviz.data import ImportOptions, prepare, table_from_frame
from sslviz.log import actions, tag_by_name
from sslviz.log.fields import add_field
from sslviz.models import Model, learn_from
from sslviz.project import Project, create_project
from sslviz.store import Catalog
from sslviz.table.tag_cells import distinct_names, read_tags

PEERS = [{"C": 30}, {"C": 1, "class_weight": "balanced"}, {"C": 30, "class_weight": "balanced"}]


def answered(rows, truth, answers, seed):
    with tempfile.TemporaryDirectory() as home:
        catalog = Catalog(Path(home))
        dataset = prepare(table_from_frame(rows), ImportOptions())
        project = Project(create_project(dataset, catalog=catalog), seed=seed, catalog=catalog)
        project.journal.do(add_field("tags", sorted(distinct_names(truth)), tags=True))
        project.do(actions.RemoveField())
        for _ in range(answers):
            row = project.settled(questions=1).questions[0].row
            project.do(tag_by_name([row], [truth[row]]))
        result = project.settled()
        project.close()
        return result


def logistic_models(X, Y, new, **settings):
    def predicted(y):
        if y.min() == y.max():
            return np.full(new.shape[0], y[0])
        return LogisticRegression(solver="liblinear", **settings).fit(X, y).predict(new)

    return np.column_stack([predicted(y) for y in Y.T])


def run(path, seed, args):
    frame = pd.read_csv(path).sample(frac=1, random_state=seed, ignore_index=True)
    truth, cut = [tags or () for tags in read_tags(frame.pop("tags"))], len(frame) // 4
    result = answered(frame[cut:].reset_index(drop=True), truth[cut:], args.answers, seed)
    model = Model.from_bytes(learn_from(result.dataset, result, kind=args.kind).to_bytes())

    binary = MultiLabelBinarizer().fit(truth)

    def matrix(labels):
        return binary.transform([tags or () for tags in labels])

    def f1(true, found):
        return 100 * f1_score(true, found, average="micro")

    export, Y = matrix(result.predictions()["label"]), matrix(truth)
    given, X = result.state.labels >= 0, result.dataset.features
    new = result.dataset.pipeline.transform(table_from_frame(frame[:cut]))

    def peer(rows):
        return max(f1(Y[:cut], logistic_models(X[rows], export[rows], new, **s)) for s in PEERS)

    return {
        "data": path.stem,
        "kind": model.first.kind,
        "project": f1(Y[cut:][~given], export[~given]),
        "model": f1(Y[:cut], matrix(model.predict(frame[:cut])["label"])),
        "on answers": peer(given),
        "on export": peer(slice(None)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--answers", type=int, default=200)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--kind")
    args = parser.parse_args()
    runs = [run(path, seed, args) for path in args.files for seed in range(args.seeds)]
    by_data = pd.DataFrame(runs).groupby("data", sort=False)
    table = by_data.mean(numeric_only=True).round(1)
    print(table.assign(kinds=by_data["kind"].agg(" ".join)).to_string())


if __name__ == "__main__":
    main()
