"""This module keeps the model that was last trained on a project in the project's file.

The folder "model" holds the model's own file. The document "training" says how it came about.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from sslviz.log import Labeling, Ledger
from sslviz.log.tagging import Tagging
from sslviz.models import Losses, Model
from sslviz.store.file import Store


@dataclass(frozen=True)
class Training:
    given: int
    """The model learned from this many labels."""
    labels_digest: str
    model_digest: str
    losses: dict[int, list[Losses]]
    """By its ID and in the model's order, each field has an entry for each epoch of its network."""

    def is_current(self, fields: Mapping[int, Ledger]) -> bool:
        """Say whether the model learned from the labels that these fields now have."""
        return self.labels_digest == _fields_digest(fields)


def keep_model(
    store: Store, model: Model, fields: Mapping[int, Ledger], losses: Sequence[Sequence[Losses]]
) -> None:
    """Store `model` in place of the earlier one. Each of the `fields` has its `losses`."""
    file, given = model.to_bytes(), sum(each.state.given for each in fields.values())
    curves = ([Losses(*map(float, epoch)) for epoch in own] for own in losses)
    by_field = dict(zip(fields, curves, strict=True))
    training = Training(given, _fields_digest(fields), _digest(file), by_field)
    store.write(
        folders={"model": {"file": file}},
        documents={"training": asdict(training)},
    )


def last_training(store: Store) -> Training | None:
    if (stored := store.document("training")) is None:
        return None
    with store.decoding():
        # A project of an earlier format has one field, whose losses stand alone.
        curves = stored["losses"] if isinstance(stored["losses"], dict) else {0: stored["losses"]}
        losses = {int(id): [Losses(*each) for each in curves[id]] for id in sorted(curves, key=int)}
        return Training(**stored | {"losses": losses})


def model_file(store: Store) -> bytes:
    """Return the stored model as the file that `sslviz predict` reads."""
    return store.parts("model").get("file", b"")


def _fields_digest(fields: Mapping[int, Ledger]) -> str:
    """The names of the further fields count too, since the model's columns bear them."""
    names = [each.schema.title for each in fields.values()]
    return " ".join([_labels_digest(each.state) for each in fields.values()] + names[1:])


def _labels_digest(state: Labeling) -> str:
    if isinstance(state, Tagging):
        rows = state.pairs.rows
        said = [[state.by_id[id].name for id in state.tags], state.pairs.labels.tolist()]
    else:
        rows = np.flatnonzero(state.labels >= 0)
        said = state.names(state.labels[rows]).tolist()
    return _digest(json.dumps([state.size, rows.tolist(), said]).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
