"""How far a labeling has come."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from sslviz.loop import Ledger, Result, actions
from sslviz.provenance import GIVEN
from sslviz.store import Outcome


def rows_by_class(result: Result) -> pd.DataFrame:
    """A row for each class's name, and a count for each source of given labels and "inferred"."""
    ids, marks, classes = result.row_classes, result.state.marks, result.state.classes
    reached = ids >= 0
    counts = np.zeros((result.ledger.next_id, len(GIVEN) + 1), int)
    np.add.at(counts, (ids[reached], np.where(marks >= 0, marks, len(GIVEN))[reached]), 1)
    return pd.DataFrame(
        counts[[each.id for each in classes]],
        index=[each.name for each in classes],
        columns=[*GIVEN, "inferred"],
    )


def changes_by_answer(ledger: Ledger, outcomes: Mapping[int, Outcome]) -> list[int]:
    """How many inferred labels each answer changed, the earliest first.

    An audit's rows are random and mostly right already, so they are left out.
    """
    changes = (
        outcomes[entry.number].changed
        for entry in ledger.standing
        if isinstance(entry.action, actions.Label)
        and entry.number in outcomes
        and entry.origin.why not in (actions.AUDIT, actions.KEPT)
    )
    return [changed for changed in changes if changed is not None]
