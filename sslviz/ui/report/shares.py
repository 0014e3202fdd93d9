"""This module lays out the report's tables of estimated shares."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.goals.estimate import Estimate
from sslviz.review.shares import in_words


class ShareTable(NamedTuple):
    title: str
    words: pd.DataFrame
    bars: list[tuple[float, float | None, float]]
    """Each row's low end, estimate and high end lie so far along the plot, from 0 to 1."""
    zero: float
    scale: str


def share_tables(estimate: Estimate) -> Iterator[ShareTable]:
    """Yield that of all rows, that of the goal's groups, and the difference if there are two."""
    if not estimate.survey.state.classes:
        return
    overall = estimate.table().sort_values("share", ascending=False, kind="stable")
    yield _laid_out("Shares of all rows", overall)
    if (by := estimate.survey.target.by) is None:
        return
    yield _laid_out(f"Shares by “{by}”", table := estimate.table(by))
    if len(groups := table.index.unique(0)) == 2:
        yield _laid_out("“{}” less “{}”".format(*groups), estimate.difference(by, *groups))


def _laid_out(title: str, table: pd.DataFrame) -> ShareTable:
    start, stop = min(table["low"].min(), 0), max(np.ceil(20 * table["high"].max()) / 20, 0.05)
    places = (table - start) / (stop - start)
    bars = [(low, None if pd.isna(at) else at, high) for at, low, high in places.to_numpy()]
    scale = f"{start:.0%} to {stop:.0%}" if "share" in table else "The line marks 0"
    return ShareTable(title, in_words(table), bars, -start / (stop - start), scale)
