"""This module says what carries the predictions: which learners, and which columns or words."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from sslviz.features.words import Words, fit_words
from sslviz.learners import Setup
from sslviz.learners.fit import LEARNERS
from sslviz.learners.judging import judge
from sslviz.learners.kernel_ridge import KernelRidge, Penalty
from sslviz.learners.learner import Evidence
from sslviz.learners.tags import WeakTags
from sslviz.loop.refits import labels_up_to, thresholds
from sslviz.phrases import listed
from sslviz.progress import Progress, silent
from sslviz.project import Snapshot
from sslviz.table.cells import spread

WORTH_NAMING = 0.25
MOST_REFITS = 10
MOST_WORDS = 8
NEGATIONS = {"no", "not", "never", "cannot"}


def carried_by(setup: Setup) -> str:
    """Say in one line which learners have the most weight, and which prior they start from."""
    weights, trusts = _heaviest(setup.weights), _heaviest(setup.trusts)
    if not weights:
        return "Nothing is predicted until the first answer."
    if isinstance(setup.features.weak, WeakTags):
        weights = [title.replace("class names", "tags' names") for title in weights]
    if sum(setup.trusts.values()) < WORTH_NAMING or weights[0] == trusts[0]:
        mainly = "mainly " * (sum(weight > 0 for weight in setup.weights.values()) > len(weights))
        line = f"Predictions are based {mainly}on {' and '.join(weights)}."
    else:
        line = f"Predictions start from {trusts[0]}, and are corrected by {weights[0]}."
    helpful = setup.features.helpful
    return f"{line} Your answers show a use for {listed(helpful, 3)}." if helpful else line


def _heaviest(weights: Mapping[str, float]) -> list[str]:
    first, *others = sorted(weights, key=weights.__getitem__, reverse=True) or [""]
    named = [first, *(name for name in others[:1] if weights[name] >= WORTH_NAMING)]
    return [LEARNERS[name].title for name in named if name]


def weights_by_answers(
    snapshot: Snapshot, progress: Progress = silent
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the learners' weights and their trusts, by the number of labels at each refit.

    No fit is kept for long, so the learners are judged again from today's labels in their order.
    """
    state, features = snapshot.state, snapshot.setup.features
    counts = np.array(thresholds(state.given, len(features.weak.classes) > 0), int)
    counts = counts[spread(len(counts), MOST_REFITS)]
    weights: dict[int, dict[str, float]] = {}
    trusts: dict[int, dict[str, float]] = {}
    for place, count in enumerate(counts):
        progress(place / len(counts), "Weighing the learners")
        labels = features.graph.spreading(labels_up_to(state, count)[0])
        # Labels that came in one step pass several thresholds at once.
        is_new = (given := int(np.count_nonzero(labels >= 0))) not in weights
        if is_new and len(np.unique(features.graph.node_of[labels >= 0])) > 1:
            verdict = judge(features, labels, 0)
            weights[given], trusts[given] = verdict.weights, verdict.trusts
    return pd.DataFrame(weights).T.fillna(0), pd.DataFrame(trusts).T.fillna(0)


def column_shares(snapshot: Snapshot) -> pd.Series:
    """Return each column's share in what the learners rely on, the largest first.

    It is empty where the features are no columns, as with pictures or texts alone.
    """
    dataset, setup = snapshot.dataset, snapshot.setup
    if dataset.picture_shape is not None or setup.features.helpful:
        return pd.Series(dtype=float)
    owners = dataset.pipeline.feature_columns
    if setup.features.columns.shape[1] != len(owners) or len(set(owners)) < 2:
        return pd.Series(dtype=float)
    evidence, total = _evidence(snapshot), np.zeros(len(owners))
    weighted = [(setup.learners[n], w) for n, w in setup.weights.items() if n in setup.learners]
    for learner, weight in weighted or [(_ridge(setup), 1.0)]:
        if (found := learner.importances(evidence)) is not None and found.any():
            total += weight * found / found.sum()
    shares = pd.Series(total / (total.sum() or 1)).groupby(owners).sum()
    return shares[shares > 0].sort_values(ascending=False)


def telling_words(snapshot: Snapshot) -> dict[int, list[str]]:
    """Return by class ID the words that raise its score most, if the rows have texts."""
    dataset, evidence = snapshot.dataset, _evidence(snapshot)
    if not (block := dataset.pipeline.text_block):
        return {}
    if isinstance(encoder := block[0], Words):
        values = dataset.features[:, block[1]]
    else:
        encoder, values, _ = fit_words(dataset.clean_table, list(encoder.columns), silent)  # type: ignore[assignment]
    assert isinstance(encoder, Words)
    words, features = list(encoder.words), snapshot.setup.features
    # "Not" may decide a class, but most such words are only noise in a few dozen texts.
    tells = np.array([word not in ENGLISH_STOP_WORDS or word in NEGATIONS for word in words])
    ridge = _ridge(snapshot.setup)
    slopes = ridge.slopes(evidence, values[features.graph.first_row][:, : len(words)]) * tells
    return {
        id: [words[each] for each in np.argsort(-own)[:MOST_WORDS] if own[each] > 0]
        for id, own in zip(evidence.classes.tolist(), slopes, strict=True)
    }


def _ridge(setup: Setup) -> KernelRidge:
    """The setup of a tag has no learners of classes, so a new one stands in."""
    ridge = setup.learners.get("kernel-ridge") or KernelRidge(setup.features, Penalty())
    assert isinstance(ridge, KernelRidge)
    return ridge


def _evidence(snapshot: Snapshot) -> Evidence:
    """It has no prior, since the question is what tells the classes apart."""
    graph = snapshot.graph
    return Evidence(graph, graph.spreading(snapshot.state.labels))
