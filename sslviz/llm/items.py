"""This module writes a row as the data that a language model is shown."""

import json
import re
from weakref import WeakKeyDictionary

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Dataset, Role
from sslviz.errors import InputError
from sslviz.graph import Graph

LONGEST = 6000
"""An item's text is cut after so many characters, and each other cell after a tenth of that."""
SENT = Role.text, Role.category, Role.number
"""Columns that are only shown, such as IDs and addresses, stay on the machine."""

_ORIGINALS: WeakKeyDictionary[Graph, Array] = WeakKeyDictionary()


def item_message(dataset: Dataset, row: int, longest: int = LONGEST) -> str:
    """Return the row as one line of JSON, so that nothing in it can pass for the prompt.

    What may open a chat template's special token, such as `<|im_end|>`, is written as an escape.
    """
    item, cells = dataset.item(row), {}
    if item.text is not None:
        cells["text"] = item.text[:longest]
    for name, cell in item.fields:
        if cell and dataset.roles.get(name) in SENT:
            cells[f"{name} (column)" if name in cells else name] = cell[: longest // 10]
    line = re.sub(r"<(?=[^\s\d=])", r"\\u003c", json.dumps(cells, ensure_ascii=False))
    return line.encode(errors="replace").decode()


def check_readable(dataset: Dataset) -> None:
    item = dataset.item(0)
    if item.text is None and not any(dataset.roles.get(name) in SENT for name, _ in item.fields):
        raise InputError(
            "A language model is shown a row's text and its table's cells, and these rows have "
            "neither. Pictures, sounds and arrays are not sent."
        )


def originals(dataset: Dataset, graph: Graph) -> Array:
    """Return (n,) the first row that a model would be shown just the same as each row."""
    if graph not in _ORIGINALS:
        found, first = np.arange(len(dataset)), dict[tuple[int, str], int]()
        for row in np.flatnonzero(((graph.counts > 1) & ~graph.empty)[graph.node_of]).tolist():
            found[row] = first.setdefault((graph.node_of[row], item_message(dataset, row)), row)
        _ORIGINALS[graph] = found
    return _ORIGINALS[graph]
