"""This module sums up a plot of scores in sentences that claim no more than they show.

`scores` has the columns series, labels, seed and accuracy. Series that share a seed had the same
labels, so they are compared seed by seed. `scored` is the number of rows that each accuracy is a
share of.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import t

from sslviz.experiments.methods import METHODS
from sslviz.phrases import counted

RISK = 0.05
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
    points: float
    """This is the mean lead in percentage points."""
    standing: Standing
    wins: int
    """So many of the seeds show a lead."""
    seeds: int

    @classmethod
    def of(cls, leads: pd.Series, scored: int, rivals: int = 1) -> "Gap":
        """Judge a lead for each seed. The risk is shared among the `rivals` that it was best of."""
        lead = float(leads.mean())
        if len(leads) < FEWEST_SEEDS:
            standing = Standing.few_seeds
        elif abs(lead) <= half_width(leads, RISK / rivals):
            standing = Standing.unclear
        elif round(abs(lead) * scored, 6) < FEWEST_ROWS:
            standing = Standing.few_rows
        else:
            standing = Standing.ahead if lead > 0 else Standing.behind
        return cls(100 * lead, standing, int((leads > 0).sum()), len(leads))


def half_width(values: pd.Series, risk: float = RISK) -> float:
    """Return half the width of Student's interval for the mean, or 0 for too few values."""
    if len(values) < FEWEST_SEEDS:
        return 0.0
    return float(t.ppf(1 - risk / 2, len(values) - 1) * values.sem())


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


def gaps(scores: pd.DataFrame, series: str, baseline: str, scored: int) -> dict[int, Gap]:
    """Compare `series` with `baseline` at each number of labels, on the seeds that both have."""
    wide = _by_series(scores).reindex(columns=[series, baseline]).dropna()
    leads = (wide[series] - wide[baseline]).groupby("labels")
    return {int(labels): Gap.of(each, scored) for labels, each in leads}


def best_against_best(
    scores: pd.DataFrame, ours: Sequence[str], theirs: Sequence[str], scored: int
) -> tuple[str, str, Gap] | None:
    """Compare the highest curve among `ours` with the highest among `theirs`, by their averages.

    Only seeds for which every curve is whole are used. With none of those, return None.
    """
    wide = _by_series(scores)
    ours, theirs = ([name for name in names if name in wide] for names in (ours, theirs))
    by_seed = wide.dropna().groupby("seed")
    means = by_seed.mean()[by_seed.size() == scores["labels"].nunique()]
    if not (ours and theirs and len(means)):
        return None
    best, baseline = (means[names].mean().idxmax() for names in (ours, theirs))
    return best, baseline, Gap.of(means[best] - means[baseline], scored, len(ours))


def curves_verdict(scores: pd.DataFrame, scored: int, *, switched_off: bool = False) -> str:
    """Say whether the unlabeled rows helped any method, and then how the two networks compare.

    If SSL-MLP's terms on unlabeled rows were `switched_off`, it is no evidence about them.
    """
    semi = [name for name, method in METHODS.items() if method.uses_graph]
    supervised = [name for name in METHODS if name not in semi]
    if switched_off:
        semi.remove("ssl-mlp")
    found = best_against_best(scores, semi, supervised, scored)
    sentences = []
    if found:
        best, baseline, gap = found
        sentences = [
            _headline("The unlabeled rows", "help", gap),
            f"The best method that uses them is {METHODS[best].phrase}.",
            f"On average it is {_amount(gap)} {METHODS[baseline].phrase}, the best that does not.",
            _doubt(gap, scored),
        ]
    by_labels = gaps(scores, "ssl-mlp", "mlp", scored)
    if switched_off:
        sentences.append("SSL-MLP does not use the unlabeled rows here, since γ and κ are 0.")
        by_labels = {}
    for standing in Standing:
        if group := {n: gap for n, gap in by_labels.items() if gap.standing is standing}:
            sentences.append(_networks(standing, group, scored))
    return " ".join(filter(None, sentences)) or "There are not yet enough results to compare."


def race_verdict(scores: pd.DataFrame, scored: int, titles: Mapping[str, str]) -> str:
    """Say how the strategy with the highest curve compares with asking at random."""
    rivals = sorted(set(scores["series"]) - {BASELINE_STRATEGY})
    if not (found := best_against_best(scores, rivals, [BASELINE_STRATEGY], scored)):
        return "There are not yet enough results to compare."
    best, _, gap = found
    name = f"“{titles[best]}”"
    subject = f"The best strategy is {name}. On average it" if rivals[1:] else f"On average {name}"
    return (
        f"{_headline('Chosen questions', 'pay off', gap)} "
        f"{subject} is {_amount(gap)} asking at random, and it "
        f"is ahead with {gap.wins} of {counted(gap.seeds, 'seed')}. {_doubt(gap, scored)}"
    ).strip()


def _by_series(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.pivot(index=["labels", "seed"], columns="series", values="accuracy")


def _headline(subject: str, verb: str, gap: Gap) -> str:
    if gap.standing is Standing.ahead:
        return f"**{subject} {verb} here.**"
    if gap.standing is Standing.few_rows:
        return f"**{subject} make little difference here.**"
    if gap.standing is Standing.behind:
        return f"**{subject} do not {verb} here.**"
    if round(gap.points, 1) > 0:
        return f"**{subject} may {verb} here.**"
    return f"**{subject} do not seem to {verb} here.**"


def _amount(gap: Gap) -> str:
    if not round(gap.points, 1):
        return "level with"
    return f"{abs(gap.points):.1f} points {'above' if gap.points > 0 else 'below'}"


def _doubt(gap: Gap, scored: int) -> str:
    doubts = {
        Standing.unclear: "That may be luck. More seeds give a firmer answer.",
        Standing.few_rows: f"That is fewer than {FEWEST_ROWS} of the {scored:,} scored rows.",
        Standing.few_seeds: f"It takes {FEWEST_SEEDS} seeds to tell that from luck.",
    }
    return doubts.get(gap.standing, "") if round(gap.points, 1) else ""


def _networks(standing: Standing, group: Mapping[int, Gap], scored: int) -> str:
    at = f"At {_joined(f'{labels:,}' for labels in group)} labels"
    sizes = _joined(f"{abs(gap.points):.1f}" for gap in group.values())
    signed = _joined(f"{round(g.points, 1) + 0:+.1f}".replace("-", "−") for g in group.values())
    differs = f"{at}, SSL-MLP differs from the supervised MLP by {signed} points"
    return {
        Standing.ahead: f"{at}, SSL-MLP beats the supervised MLP by {sizes} points.",
        Standing.behind: f"{at}, SSL-MLP trails the supervised MLP by {sizes} points.",
        Standing.unclear: f"{differs}, which may be luck.",
        Standing.few_rows: f"{differs}, which is too little for {counted(scored, 'test row')}.",
        Standing.few_seeds: f"{differs}.",
    }[standing]


def _joined(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last
