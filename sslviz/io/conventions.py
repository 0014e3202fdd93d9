"""This module gives columns the meaning that they had in the tool that wrote them.

A tool's conventions show in the columns, so they hold whichever format the table was saved in.
"""

from sslviz.io.conversations import with_conversations
from sslviz.io.label_studio import without_bookkeeping
from sslviz.io.prodigy import with_accepted_labels
from sslviz.io.references.duplicates import with_duplicates_noted
from sslviz.io.references.screening import with_decisions
from sslviz.table.table import Table

_STEPS = (
    with_accepted_labels,
    without_bookkeeping,
    with_conversations,
    with_decisions,
    with_duplicates_noted,
)


def interpreted(table: Table) -> Table:
    for step in _STEPS:
        table = step(table)
    return table
