"""These columns of an export hold the sample behind the shares, for an analysis of one's own."""

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.goals.estimate import Estimate
from sslviz.goals.survey import Survey
from sslviz.io.exports import TAGS
from sslviz.log.tag_values import members
from sslviz.provenance import CHECK, FROZEN
from sslviz.result import Result
from sslviz.stats.shares import Sample
from sslviz.stats.strata import KNOWN
from sslviz.table.cells import TEXT


def has_checks(result: Result) -> bool:
    return bool(Survey.of(result).draws)


def check_columns(result: Result) -> pd.DataFrame:
    """Return them for every row. They are blank for rows that were added after the estimate.

    Before the checks have ended, the sample is the one that stopping now would use.
    """
    survey = Survey.of(result).checked()
    look = survey.next_look()
    estimate = Estimate(survey, look) if look else Estimate.latest(survey)
    assert estimate
    design, size = survey.design, estimate.look.size
    kinds, chances = np.full(size, None), np.zeros(size)
    for sample in estimate.samples:
        own = design.strata[sample.rows]
        chances[sample.rows] = pd.Series(sample.is_member).groupby(own).transform("mean")
    kinds[estimate.members] = np.where(design.strata[estimate.members] == KNOWN, "before", "random")
    columns = {
        CHECK: pd.array(kinds, TEXT),
        FROZEN: pd.Series(
            _frozen_names(survey)[:size], dtype=TAGS if survey.state.has_tags else TEXT
        ),
        f"{CHECK}_chance": chances,
        **_weighting(survey, estimate.samples, size, ""),
    }
    if (by := survey.target.by) is not None:
        columns |= _weighting(survey, [*estimate.samples_by(by).values()], size, "_in_group")
    return pd.DataFrame(columns).reindex(range(survey.state.size))


def _weighting(survey: Survey, samples: list[Sample], size: int, ending: str) -> dict[str, object]:
    """Return the strata after small ones were joined, and the rows that each answer stands for."""
    strata, weights, first = np.zeros(size, np.intp), np.full(size, np.nan), 0
    for sample in samples:
        strata[sample.rows], first = first + sample.strata, first + sample.strata.max() + 1
        answered = survey.answered[sample.members]
        own, held = sample.strata[sample.is_member][answered], sample.weights[answered]
        scale = np.bincount(sample.strata)[own] / np.bincount(own, held)[own]
        weights[sample.members[answered]] = held * scale
    return {
        f"{CHECK}_stratum{ending}": pd.array(strata, "Int64"),
        f"{CHECK}_weight{ending}": weights,
    }


def _frozen_names(survey: Survey) -> Array:
    """Each has the name that its class had at the draw. A set of tags is a list."""
    names: list[object] = []
    for number, draw, count in survey.draws:
        then = survey.ledger.schema_at(number)
        for label in draw.labels[:count]:
            if label >= 0 and then.has_tags:
                names.append([then.by_id[id].name for id in members(int(label))])
            else:
                names.append(then.by_id[label].name if label >= 0 else None)
    return np.fromiter(names, object, len(names))
