"""These counts say how far a labeling has come."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.log import Labeling, Ledger, actions
from sslviz.log.annotations import LABELS
from sslviz.log.one_tag import start_of_view
from sslviz.log.tagging import Tagging
from sslviz.provenance import GIVEN
from sslviz.result import Result
from sslviz.store import Outcome


def rows_by_class(result: Result) -> pd.DataFrame:
    """Count each class's or tag's rows by the source of their given label, or as "inferred"."""
    ids, state, classes = result.row_classes, result.state, result.state.classes
    counts = np.zeros((result.ledger.next_id, len(GIVEN) + 1), int)
    if isinstance(state, Tagging):
        for tag in classes:
            sources = _sources(state.of_tag(tag.id, start_of_view(state, tag, 0)))
            np.add.at(counts[tag.id], sources[result.has_class(tag.id)], 1)
    else:
        np.add.at(counts, (ids[ids >= 0], _sources(state)[ids >= 0]), 1)
    return pd.DataFrame(
        counts[[each.id for each in classes]],
        index=[each.name for each in classes],
        columns=[*GIVEN, "inferred"],
    )


def _sources(state: Labeling) -> Array:
    return np.where(state.labels >= 0, state.agreed["source"], len(GIVEN))


def changes_by_answer(ledger: Ledger, outcomes: Mapping[int, Outcome]) -> list[int]:
    """Return how many inferred labels each answer changed, the earliest first."""
    changes = (
        outcomes[entry.number].changed
        for entry in ledger.standing()
        if entry.number in outcomes and is_labeling(entry.action)
    )
    return [changed for changed in changes if changed is not None]


def is_labeling(action: actions.Action) -> bool:
    return isinstance(action, actions.Annotate) and any(
        each.kind in LABELS and len(each.rows) for each in action.annotations
    )
