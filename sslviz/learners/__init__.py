"""One set of per-class scores, from labels, names and guesses, and how it is learned."""

from sslviz.learners.fit import learn
from sslviz.learners.model import Fit, Model, Setup
from sslviz.learners.prior import WeakLabels
from sslviz.learners.scores import Beliefs, Reading, believe, left_out, propagate

__all__ = [
    "Beliefs",
    "Fit",
    "Model",
    "Reading",
    "Setup",
    "WeakLabels",
    "believe",
    "learn",
    "left_out",
    "propagate",
]
