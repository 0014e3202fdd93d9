"""This package turns labels, class names and guesses into each class's probability at each node."""

from sslviz.learners.fit import Fit
from sslviz.learners.model import Model, Setup
from sslviz.learners.prior import WeakLabels
from sslviz.learners.refit import learn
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
