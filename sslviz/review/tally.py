"""These counts say how far a labeling has come."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from sslviz.log import Ledger, actions
from sslviz.provenance import GIVEN
from sslviz.result import Result
from sslviz.store import Outcome


def rows_by_class(result: Result) -> pd.DataFrame:
    """Count each class's rows by the source of their given label, or as "inferred"."""
    ids, state, classes = result.row_classes, result.state, result.state.classes
    sources = np.where(state.labels >= 0, state.agreed["source"], len(GIVEN))
    reached = ids >= 0
    counts = np.zeros((result.ledger.next_id, len(GIVEN) + 1), int)
    np.add.at(counts, (ids[reached], sources[reached]), 1)
    return pd.DataFrame(
        counts[[each.id for each in classes]],
        index=[each.name for each in classes],
        columns=[*GIVEN, "inferred"],
    )


def changes_by_answer(ledger: Ledger, outcomes: Mapping[int, Outcome]) -> list[int]:
    """Return how many inferred labels each answer changed, the earliest first."""
    changes = (
        outcomes[entry.number].changed
        for entry in ledger.standing()
        if entry.number in outcomes and is_labeling(entry.action)
    )
    return [changed for changed in changes if changed is not None]


def is_labeling(action: actions.Action) -> bool:
    return isinstance(action, actions.Annotate) and len(action.annotations[0].values) > 0
