"""A whole run to a proof of accuracy, with the person played by a column of known answers."""

from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.labeler import Labeler


class ProofRun(NamedTuple):
    answers: int
    """Of every kind: for learning, about doubtful rows, and random checks."""
    proved: bool
    accuracy: float
    """The truth about the labels at the end, over all rows."""
