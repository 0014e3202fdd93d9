"""A model learns from a project's given labels, or from all that the project believes.

Class names and guesses say something about rows that no label is near, and new rows bring neither.
So where a project trusts them, the network learns the project's probabilities for its own rows.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone

from sslviz.data import Dataset
from sslviz.models.model_file import Model, model_of, train_model
from sslviz.models.recipes import Recipe
from sslviz.models.ssl_mlp import Callback, SSLMLPClassifier
from sslviz.models.training import BATCH_SIZE, FEWEST_EPOCHS, FULL_BATCH_EPOCHS
from sslviz.result import Result
from sslviz.table.cells import spread

STUDENT = Recipe(weight_decay=0.003)
"""The beliefs have been smoothed on the graph already, and no label is left that they have not seen
to choose a recipe by."""
STEPS = 1500
"""It takes three times the usual, since rows near the borders between classes are learned last."""
MOST_ROWS = 100_000
"""Of the inferred rows, so many are learned from."""


def knows_more_than_labels(result: Result) -> bool:
    prior = result.setup.prior
    return bool(prior.trust and len(prior.classes) > 1)


def can_train(result: Result) -> bool:
    labels = result.state.labels
    return knows_more_than_labels(result) or len(np.unique(labels[labels >= 0])) > 1


def learn_from(
    dataset: Dataset,
    result: Result,
    *,
    estimator: SSLMLPClassifier | None = None,
    callback: Callback | None = None,
) -> Model:
    """The same project makes the same model. `estimator` replaces the default settings."""
    if not knows_more_than_labels(result):
        return train_model(dataset, result.given_names(), estimator=estimator, callback=callback)
    beliefs, labels, inferred = result.beliefs, result.state.labels, result.inferred_rows
    given, inferred = np.flatnonzero(labels >= 0), inferred[spread(len(inferred), MOST_ROWS)]
    ids = np.union1d(beliefs.classes, labels[given])
    believed = beliefs.chance(result.graph.node_of[inferred, None], ids)
    targets = np.vstack([labels[given, None] == ids, believed]).astype(np.float32)

    usual: dict[str, Any] = {
        "hidden_units": max(50, len(ids)),
        "metric": dataset.distance,
        "random_state": 0,
    }
    student = clone(estimator) if estimator else SSLMLPClassifier(**usual)
    chosen = student.get_params()
    epochs = max(FEWEST_EPOCHS, min(FULL_BATCH_EPOCHS, STEPS * BATCH_SIZE // len(targets)))
    settings = STUDENT._asdict() | {"epochs": epochs}
    student.set_params(**{name: settings[name] for name in settings if chosen[name] == "auto"})
    student.fit(dataset.features[np.r_[given, inferred]], targets, callback=callback)
    return replace(model_of(dataset, student, result.state.names(ids)), inferred=len(inferred))
