"""This package turns labels, class names and guesses into each class's probability at each node."""

from sslviz.learners.features import Features, Guess, WeakLabels
from sslviz.learners.fit import Fit
from sslviz.learners.refit import learn
from sslviz.learners.scores import Beliefs, believe, left_out, propagate
from sslviz.learners.setup import Setup, first_fit, set_up
from sslviz.learners.side import Side

__all__ = [
    "Beliefs",
    "Features",
    "Fit",
    "Guess",
    "Setup",
    "Side",
    "WeakLabels",
    "believe",
    "first_fit",
    "learn",
    "left_out",
    "propagate",
    "set_up",
]
