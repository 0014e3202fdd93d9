"""The labeling loop: what people have done, and what follows from it."""

from sslviz.loop.labeling import Labeling
from sslviz.loop.ledger import Ledger, Plan, add_classes, label_by_name
from sslviz.loop.loop import Loop
from sslviz.loop.result import Question, Result
from sslviz.loop.settings import Settings

__all__ = [
    "Labeling",
    "Ledger",
    "Loop",
    "Plan",
    "Question",
    "Result",
    "Settings",
    "add_classes",
    "label_by_name",
]
