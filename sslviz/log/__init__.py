"""The log holds what people did. This package derives the given labels from it, and infers none."""

from sslviz.log.fields import Change, Log
from sslviz.log.labeling import Labeling
from sslviz.log.ledger import Intent, Ledger, add_classes, label_by_name, tag_by_name
from sslviz.log.settings import Settings

__all__ = [
    "Change",
    "Intent",
    "Labeling",
    "Ledger",
    "Log",
    "Settings",
    "add_classes",
    "label_by_name",
    "tag_by_name",
]
