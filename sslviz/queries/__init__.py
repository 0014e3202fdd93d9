"""This package chooses the item to ask about next."""

from sslviz.queries.asking import rank_questions, spread_out, value_of_asking
from sslviz.queries.risk import expected_error
from sslviz.queries.situation import Situation
from sslviz.queries.strategies import STRATEGIES

__all__ = [
    "STRATEGIES",
    "Situation",
    "expected_error",
    "rank_questions",
    "spread_out",
    "value_of_asking",
]
