"""This module sums up a plot of scores in one sentence that claims no more than they show.

`scores` has the columns series, labels, seed and accuracy. Series that share a seed had the same
labels, so they are compared seed by seed. `scored` is the number of rows that each accuracy is a
share of.
"""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import t

from sslviz.experiments.methods import METHODS
from sslviz.phrases import counted

FEWEST_SEEDS = 3
"""Two seeds say next to nothing of how much a lead varies."""
FEWEST_ROWS = 6
"""A lead of fewer rows cannot pass a sign test at 5%, even if no row goes the other way."""
BASELINE_STRATEGY = "random"


class Standing(Enum):
    ahead = auto()
    behind = auto()
    unclear = auto()
    few_rows = auto()
    few_seeds = auto()


class Gap(NamedTuple):
    labels: int
    points: float
    """This is the mean lead in percentage points."""
    standing: Standing


def half_width(values: pd.Series) -> float:
    """Return half the width of Student's 95% interval for the mean, or 0 for too few values."""
    if len(values) < FEWEST_SEEDS:
        return 0.0
    return float(t.ppf(0.975, len(values) - 1) * values.sem())


def bands(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the `mean`, `low`, `high` and `count` by series and number of labels.

    What a seed does to all series alike is taken out (Cousineau 2005, Morey 2008). The width is
    such that the bands of two lone series part exactly where their paired interval excludes 0.
    """
    by_seed = scores.groupby(["labels", "seed"])["accuracy"]
    count = by_seed.transform("count")
    own = (scores["accuracy"] - by_seed.transform("mean")) * np.sqrt(
        count / (count - 1).clip(1) / 2
    )
    keys = [scores["series"], scores["labels"]]
    half = own.where(count > 1, scores["accuracy"]).groupby(keys).agg(half_width)
    points = scores["accuracy"].groupby(keys).agg(["mean", "count"])
    return points.assign(low=points["mean"] - half, high=points["mean"] + half)


def gaps(scores: pd.DataFrame, series: str, baseline: str, scored: int) -> list[Gap]:
    """Compare `series` with `baseline` at each number of labels, on the seeds that both have."""
    wide = scores.pivot(index=["labels", "seed"], columns="series", values="accuracy")
    found = []
    for labels, seeds in wide.reindex(columns=[series, baseline]).dropna().groupby("labels"):
        ours, theirs = seeds[series], seeds[baseline]
        lead = float((ours - theirs).mean())
        if len(seeds) < FEWEST_SEEDS:
            standing = Standing.few_seeds
        elif abs(lead) <= half_width(ours - theirs):
            standing = Standing.unclear
        elif round(abs(lead) * scored, 6) < FEWEST_ROWS:
            standing = Standing.few_rows
        else:
            standing = Standing.ahead if lead > 0 else Standing.behind
        found.append(Gap(int(labels), 100 * lead, standing))
    return found


def curves_verdict(scores: pd.DataFrame, scored: int) -> str:
    """Say whether the unlabeled rows helped, by comparing SSL-MLP with the supervised MLP."""
    if scores.empty:
        return "There are no scores yet."
    if not (found := gaps(scores, "ssl-mlp", "mlp", scored)):
        most = scores[scores["labels"] == scores["labels"].max()]
        means = most.groupby("series")["accuracy"].mean()
        return (
            f"{METHODS[means.idxmax()].title} reaches {means.max():.1%} at "
            f"{counted(most['labels'].max(), 'label')}, but it takes both SSL-MLP and the "
            "supervised MLP to tell whether the unlabeled rows help."
        )
    groups = {standing: [gap for gap in found if gap.standing is standing] for standing in Standing}
    clauses = [_clause(standing, group, scored) for standing, group in groups.items() if group]
    return f"{_headline({gap.standing for gap in found})}: {'; '.join(clauses)}."


def race_verdict(scores: pd.DataFrame, scored: int, titles: Mapping[str, str]) -> str:
    """Say how the strategy with the highest curve compares with asking at random."""
    rivals = sorted(set(scores["series"]) - {BASELINE_STRATEGY})
    found = {name: gaps(scores, name, BASELINE_STRATEGY, scored) for name in rivals}
    leads = {name: fmean(gap.points for gap in each) for name, each in found.items() if each}
    if not leads:
        return "No strategy can be held against asking at random yet."
    best = max(leads, key=leads.__getitem__)
    standings = [gap.standing for gap in found[best]]
    ahead, behind = standings.count(Standing.ahead), standings.count(Standing.behind)
    side = "above" if leads[best] >= 0 else "below"
    summary = f"“{titles[best]}” averages {abs(leads[best]):.1f} points {side} asking at random"
    if Standing.few_seeds in standings:
        return f"{summary}, but it takes {FEWEST_SEEDS} seeds to tell that from luck."
    if ahead and leads[best] > 0:
        setback = f" and clearly behind at {behind}" if behind else ""
        return (
            f"Choosing the questions paid off: {summary}, and is clearly ahead at {ahead} of "
            f"{counted(len(standings), 'checkpoint')}{setback}."
        )
    if behind:
        why = f"and is clearly behind at {behind} of {counted(len(standings), 'checkpoint')}"
    elif set(standings) == {Standing.unclear}:
        why = "and that may be luck at every checkpoint"
    else:
        why = f"and wherever the seeds agree, the gap is under {FEWEST_ROWS} rows"
    return f"Choosing the questions did not clearly pay off: at best, {summary}, {why}."


def _headline(standings: set[Standing]) -> str:
    helped, hurt = Standing.ahead in standings, Standing.behind in standings
    if helped and hurt:
        return "The unlabeled rows both helped and hurt"
    if helped:
        return "The unlabeled rows helped" + (" in part" if len(standings) > 1 else "")
    if hurt:
        return "The unlabeled rows did not help"
    if Standing.unclear in standings:
        return "The unlabeled rows made no clear difference"
    return "This cannot tell whether the unlabeled rows help"


def _clause(standing: Standing, group: list[Gap], scored: int) -> str:
    at = f"at {_joined(f'{gap.labels:,}' for gap in group)} labels"
    sizes = _joined(f"{abs(gap.points):.1f}" for gap in group)
    signed = _joined(f"{round(gap.points, 1) + 0:+.1f}".replace("-", "−") for gap in group)
    lead = f"(SSL-MLP {signed} points)"
    return {
        Standing.ahead: f"{at} SSL-MLP beats the supervised MLP by {sizes} points",
        Standing.behind: f"{at} SSL-MLP trails the supervised MLP by {sizes} points",
        Standing.unclear: f"{at} the gap {lead} may be luck",
        Standing.few_rows: f"{at} the gap {lead} is too small for {counted(scored, 'test row')}",
        Standing.few_seeds: f"{at} the gap {lead} rests on fewer than {FEWEST_SEEDS} seeds",
    }[standing]


def _joined(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last
