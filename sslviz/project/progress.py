"""How far a labeling has come."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sslviz.loop import Loop
from sslviz.project.edits import AUDITED, KEPT, standing
from sslviz.project.store import Entry
from sslviz.provenance import GIVEN


def rows_by_class(loop: Loop) -> pd.DataFrame:
    """A row for each class's name, and a count for each source of given labels and "inferred"."""
    numbers, marks = loop.row_classes(), loop.ledger.marks
    reached = numbers >= 0
    counts = np.zeros((max([0, *(each.number + 1 for each in loop.classes)]), len(GIVEN) + 1), int)
    np.add.at(counts, (numbers[reached], np.where(marks >= 0, marks, len(GIVEN))[reached]), 1)
    return pd.DataFrame(
        counts[[each.number for each in loop.classes]],
        index=[each.name for each in loop.classes],
        columns=[*GIVEN, "inferred"],
    )


def changes_by_answer(history: Sequence[Entry]) -> list[int]:
    """How many inferred labels each answer changed, the earliest first.

    An audit's rows are random and mostly right already, so they would make it look settled.
    """
    return [
        entry.changed
        for entry in standing(history)
        if entry.kind == "Label"
        and entry.changed is not None
        and entry.origin not in (AUDITED, KEPT)
    ]
