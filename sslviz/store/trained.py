"""This module keeps the model that was last trained on a project in the project's file.

The folder "model" holds the model's own file. The document "training" says how it came about.
"""

import hashlib
import json
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.models import Losses, Model
from sslviz.store.file import Store


@dataclass(frozen=True)
class Training:
    given: int
    """The model learned from this many labels."""
    labels_digest: str
    model_digest: str
    losses: list[Losses]
    """Each epoch has one entry."""

    def is_current(self, labels: Array) -> bool:
        """Say whether the model learned from these `labels` (n,), which are class names or None."""
        return self.labels_digest == _labels_digest(labels)


def keep_model(store: Store, model: Model, labels: Array, losses: list[Losses]) -> None:
    """Store `model` in place of the earlier one. It learned from `labels` (n,)."""
    file = model.to_bytes()
    curve = [Losses(*map(float, epoch)) for epoch in losses]
    training = Training(int(pd.notna(labels).sum()), _labels_digest(labels), _digest(file), curve)
    store.write(
        folders={"model": {"file": file}},
        documents={"training": asdict(training)},
    )


def last_training(store: Store) -> Training | None:
    if (stored := store.document("training")) is None:
        return None
    with store.decoding():
        return Training(**stored | {"losses": [Losses(*epoch) for epoch in stored["losses"]]})


def model_file(store: Store) -> bytes:
    """Return the stored model as the file that `sslviz predict` reads."""
    return store.parts("model").get("file", b"")


def _labels_digest(labels: Array) -> str:
    rows = np.flatnonzero(pd.notna(labels))
    return _digest(json.dumps([len(labels), rows.tolist(), labels[rows].tolist()]).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
