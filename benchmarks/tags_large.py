"""Tags on many rows: processor time and memory for answers, and for many imported rows.

    python benchmarks/tags_large.py DATA/tags/nlupp_banking.csv [--rows 100000] [--imported 20000]

A row joins two of the file's texts, and has the tags of both. Its embedding is the mean of theirs.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import peak_gigabytes
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize
from tags import one_tag, read_field

from sslviz.data import Table
from sslviz.experiments.fields import KnownField, Simulation
from sslviz.log import add_classes, tag_by_name
from sslviz.log.annotations import Kind

ANSWERS = 8


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--imported", type=int, default=20_000)
    args = parser.parse_args()
    field, given = in_pairs(read_field(args.file), args.rows), np.arange(args.imported)
    person = Simulation([field], 0)
    [loop] = person.loops
    report("The graph", lambda: loop.graph)
    report("The first question", loop.questions)
    report("An answer", lambda: (person.read(), loop.questions()), ANSWERS)
    loop.apply(tag_by_name(given, field.answers[given], Kind.imported))
    report(f"{len(given):,} imported rows", loop.questions)
    report("An answer", lambda: (person.read(), loop.questions()), ANSWERS)
    ours, rest = loop.result().row_tags, loop.ledger.state.is_open
    loop.apply(add_classes(["appeal"]))
    report("A new tag", loop.questions)
    report("An answer", lambda: (person.read(), loop.questions()), ANSWERS)
    truth = np.array([[name in own for name in field.dataset.classes] for own in field.answers])
    peer = np.transpose([one_tag(field.dataset.features, given, t[given]) > 0.5 for t in truth.T])
    for name, held in ("sslviz", ours), ("logistic models", peer):
        print(f"Micro-F1, {name}: {f1_score(truth[rest], held[rest], average='micro'):.3f}")


def in_pairs(field, rows):
    dataset, answers, _ = field
    first, second = np.random.default_rng(0).integers(len(dataset), size=(2, rows))
    texts = dataset.table.frame["text"].to_numpy()
    table = Table("pairs", pd.DataFrame({"text": texts[first] + " " + texts[second]}))
    features = normalize(dataset.features[first] + dataset.features[second])
    joined = replace(dataset, table=table, features=features, labels=np.full(rows, None))
    return KnownField(joined, answers[first] + answers[second], has_tags=True)


def report(name, work, times=1):
    start = time.process_time()
    for _ in range(times):
        work()
    seconds = (time.process_time() - start) / times
    print(f"{name}: {seconds:.2f} s, and at most {peak_gigabytes():.1f} GB so far", flush=True)


if __name__ == "__main__":
    main()
