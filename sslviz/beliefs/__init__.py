"""One set of per-class scores, from labels, names and guesses, and how it is learned."""

from sslviz.beliefs.fit import learn
from sslviz.beliefs.model import Fit, Model, Setup
from sslviz.beliefs.prior import Knowledge
from sslviz.beliefs.scores import Beliefs, Reading, believe, left_out, propagate

__all__ = [
    "Beliefs",
    "Fit",
    "Knowledge",
    "Model",
    "Reading",
    "Setup",
    "believe",
    "learn",
    "left_out",
    "propagate",
]
