"""How well a split parts two classes that were labeled as one.

python benchmarks/splitting.py DATA/papers/usps.npz DATA/everyday/clinc150.csv ...

Each of the first classes is joined to the one that has most of its neighbours, and a twentieth of
the rows are labeled. The simulated person names each part for most of its examples, and unticks
the others. A split counts if the two names differ.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from sslviz.data import ImportOptions, load
from sslviz.graph import GraphSettings, build_graph
from sslviz.log import actions, label_by_name
from sslviz.loop import Loop
from sslviz.project.project import first_log
from sslviz.project.splitting import propose_parts, split_class

PAIRS = 10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    for file in parser.parse_args().files:
        dataset = load(file, ImportOptions())
        graph = build_graph(dataset.features, GraphSettings(distance=dataset.labeling_distance))
        classes, pairs = dataset.labels[graph.first_row], set()
        for one in sorted(set(classes))[:PAIRS]:
            near = classes[graph.neighbours.indices[classes == one]].ravel()
            pairs.add(tuple(sorted([one, Counter(near[near != one]).most_common(1)[0][0]])))
        made = [each for pair in sorted(pairs) if (each := split(dataset, graph, pair))]
        after, apart = np.mean(made, axis=0)
        print(
            f"{dataset.name}: {len(made)} of {len(pairs)} pairs were parted. Of their rows "
            f"{after:.1%} are right, and {apart:.1%} had they been labeled apart from the start"
        )


def split(dataset, graph, pair):
    truth, in_pair = dataset.labels, np.isin(dataset.labels, pair)
    loop = Loop(first_log(dataset).ledger(), lambda _: graph)
    loop.apply(actions.Configure({"refit": False}))
    rows = np.random.default_rng(0).permutation(len(truth))[: len(truth) // 20]

    def accuracy():
        return np.mean((loop.result().predictions().label == truth)[in_pair])

    loop.apply(label_by_name(rows, truth[rows]))
    apart = accuracy()
    loop.apply(actions.Undo())
    loop.apply(label_by_name(rows, np.where(in_pair[rows], "both", truth[rows])))
    result = loop.result()
    if not (both := result.state.by_name.get("both")):
        return None
    shown = {}
    for part in propose_parts(result, np.unique(graph.node_of[result.row_classes == both.id]), 2):
        examples = graph.first_row[part.examples]
        name = Counter(truth[examples]).most_common(1)[0][0]
        shown |= {int(row): name for row in examples if truth[row] == name}
    if set(shown.values()) != set(pair):
        return None
    loop.apply(split_class(both.id, [*shown], [*shown.values()], rows))
    return accuracy(), apart


if __name__ == "__main__":
    main()
