"""This simulation runs to a proof of accuracy, with a column of known answers as the person."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.experiments.simulate import fallible
from sslviz.labeler import Labeler


class ProofRun(NamedTuple):
    answers: int
    """It counts those for learning, those about doubtful rows, and the random checks."""
    proved: bool
    accuracy: float
    """This is the truth about the labels at the end, over all rows with an answer."""


def simulate_proof(
    labeler: Labeler, answers: Array, target: float, *, mistakes: float = 0.0, seed: int = 0
) -> ProofRun:
    """Answer until nothing more is asked. Of a row whose answer is None, one cannot tell."""
    truth, names = pd.factorize(answers)
    known, rng = truth >= 0, np.random.default_rng(seed)
    if not known.any():
        raise InputError("The label column is empty, so there are no answers to simulate with.")
    labeler.prove(target)
    asked = 0
    while (row := labeler.suggest()) is not None:
        if known[row]:
            labeler.label(row, names[fallible(truth[row], len(names), mistakes, rng)])
        else:
            labeler.skip(row)
        asked += 1
    right = labeler.predictions()["label"].to_numpy() == answers
    proof = labeler.proof()
    return ProofRun(asked, bool(proof and proof.proved), float(np.mean(right[known])))
