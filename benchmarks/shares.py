"""How often the intervals of shares hold, and how many answers they take, on real data.

    python benchmarks/shares.py DATA

The real loop runs up to its draw, a few times for each set. From those frozen strata the checks are
then replayed on arrays, with the goal's own stopping rule and a new random order in each run. To
save time the rule is asked more often as the end comes near, and after every answer at the last.

The plain sample has one stratum and the same kind of interval. ppi-python gets a plain sample and
the same frozen probabilities, and stops once its own intervals are narrow enough.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ppi_py import ppi_mean_ci

from sslviz.data import ImportOptions, load
from sslviz.experiments.fields import KnownField, Simulation
from sslviz.goals.shares import start_estimate
from sslviz.goals.survey import Survey
from sslviz.stats.sequential import ALPHA
from sslviz.stats.shares import UNSURE, Sample, Tally, intervals
from sslviz.stats.strata import KNOWN, shuffle

MARGIN = 0.03
TUNED = ["llm/stance", "llm/misinfo", "tables/hotel"]
HELD_OUT = ["tables/credit", "tables/chile", "tags/nlupp_banking"]


class Frozen(NamedTuple):
    strata: np.ndarray
    rates: np.ndarray
    chances: np.ndarray  # (n, K)
    truth: np.ndarray  # (n, K)

    def plain(self):
        return self._replace(strata=np.zeros(len(self.truth), int), rates=np.ones(1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--draws", type=int, default=2, help="runs of the real loop for each set")
    options = parser.parse_args()
    runs, rng = options.runs, np.random.default_rng(0)
    fields = {name: read(options.data / f"{name}.csv") for name in TUNED + HELD_OUT}
    stance, hotel = fields["llm/stance"], fields["tables/hotel"]
    fields["random guesses"] = with_random_guesses(stance, rng)
    fields["random labels"] = hotel._replace(answers=rng.permutation(hotel.answers))

    frozen, covered = {}, []
    for name, field in fields.items():
        frozen[name] = draws = [freeze(field, seed) for seed in range(options.draws)]
        ours = repeat(to_the_margin, draws, runs)
        plain = repeat(to_the_margin, [draws[0].plain()], runs)
        covered.append(report(name, *ours, plain[0]))
        report("  plain sample", *plain)
        if not field.has_tags:
            report("  ppi-python", *repeat(with_ppi, draws, runs), plain[0])

    first = frozen["llm/stance"][0]
    lengths = stance.dataset.table.frame["text"].str.len().rank(method="first", pct=True)
    groups = np.digitize(lengths, [0.02, 0.07, 0.2])
    skipped = (first.truth[:, 0] == 1) & (rng.random(len(groups)) < 0.05 / first.truth[:, 0].mean())
    cases = {
        "a class of 2% that nothing predicts": (to_the_margin, with_rare_class(first, rng), {}),
        "a class of 2% that is predicted": (to_the_margin, thinned(frozen["llm/misinfo"][0]), {}),
        "groups of 2%, 5%, 13% and 80%": (by_group, first, {"groups": groups}),
        "  with a class of 2%": (by_group, with_rare_class(first, rng), {"groups": groups}),
        "  each to ±10 points": (by_group, first, {"groups": groups, "margin": 0.1}),
        "  their differences": (by_group, first, {"groups": groups, "compare": True}),
        "5% skipped, all of one class": (to_the_margin, first, {"skipped": skipped}),
        "stopped after 30 checks": (stopped_early, first, {"checks": 30}),
        "stopped after 150 checks": (stopped_early, first, {"checks": 150}),
        "a look every 50 checks, to overstate": (fishing, first, {}),
    }
    for name, (run, draw, more) in cases.items():
        covered.append(report(name, *repeat(run, [draw], runs, **more)))
    every = np.concatenate(covered)
    print(
        f"All {len(every)} intervals: {every.mean():.1%} together, and {every.min():.1%} at worst"
    )


def read(path):
    if path.parent.name != "tags":
        data = load(path, ImportOptions(label_column="label"))
        return KnownField(data, data.labels)
    data = load(path, ImportOptions(roles={"tags": "ignored"}))
    cells = data.table.frame["tags"].fillna("")
    tags = (tuple(filter(None, cell.split(";"))) for cell in cells)
    return KnownField(data, np.fromiter(tags, object, len(cells)), has_tags=True)


def with_random_guesses(field, rng):
    table, columns = field.dataset.table, ["guess", "guess_confidence"]
    moved = table.frame[columns].take(rng.permutation(len(table))).set_axis(table.frame.index)
    table = replace(table, frame=table.frame.assign(**moved))
    return field._replace(dataset=replace(field.dataset, table=table))


def with_rare_class(frozen, rng):
    rare = rng.permutation(len(frozen.truth)) < 0.02 * len(frozen.truth)
    return frozen._replace(truth=np.column_stack([frozen.truth * ~rare[:, None], rare]))


def thinned(frozen):
    """Leave out rows of the first class, until it has 2% of the rest."""
    has = frozen.truth[:, 0] == 1
    kept = ~has | (has.cumsum() <= (~has).sum() / 49)
    return Frozen(frozen.strata[kept], frozen.rates, frozen.chances[kept], frozen.truth[kept])


def freeze(field, seed):
    person = Simulation([field], seed)
    [loop] = person.loops
    loop.apply(start_estimate(field.dataset, MARGIN))
    while not (draws := Survey.of(result := loop.catch_up()).draws):
        person.read()
    own = [answer if field.has_tags else (answer,) for answer in field.answers]
    names = sorted({name for each in own for name in each})
    truth = np.array([[name in each for name in names] for each in own], np.int8)
    chances = result.probabilities().reindex(columns=names).fillna(0).to_numpy()
    return Frozen(draws[0][1].strata, draws[0][1].rates, chances, truth)


def repeat(run, draws, runs, **more):
    """Return the mean number of answers, and how often each interval held."""
    found = [run(draws[seed % len(draws)], seed, **more) for seed in range(runs)]
    answers, held = zip(*found, strict=True)
    return np.mean(answers), np.mean(held, axis=0)


def report(name, answers, held, plain=None):
    ratio = f"{answers / plain:.3f} of plain" if plain else ""
    coverage = f"held {held.mean():6.1%}, at worst {held.min():6.1%}"
    print(f"{name:38} {answers:5.0f} answers  {coverage}  {ratio}", flush=True)
    return held


def holds(found, truth):
    return (found.low <= truth + 1e-12) & (truth <= found.high + 1e-12)


def check(design, rows, read, marks, margin):
    """Read on among these rows until the stopping rule says that it is enough."""
    order = rows[np.argsort(design.keys[rows])]
    while left := (sample := Sample(design, rows, read, marks)).checks_left(margin, ALPHA):
        read[order[: len(sample.members) + max(1, left // 3)]] = True
    return sample


def start(frozen, seed):
    design = shuffle(np.asarray(frozen.strata), np.asarray(frozen.rates), seed)
    return design, np.arange(len(frozen.truth)), design.strata == KNOWN


def to_the_margin(frozen, seed, skipped=False):
    marks = np.where(np.reshape(skipped, (-1, 1)), UNSURE, frozen.truth)
    sample = check(*start(frozen, seed), marks.__getitem__, MARGIN)
    return len(sample.members), holds(intervals(sample.tally, ALPHA), frozen.truth.mean(axis=0))


def by_group(frozen, seed, groups, margin=None, compare=False):
    (design, rows, read), marks = start(frozen, seed), frozen.truth.__getitem__
    parts = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    for own in parts if margin else [rows]:
        check(design, own, read, marks, margin or MARGIN)
    samples = [Sample(design, own, read, marks) for own in parts]
    found = [intervals(each.tally, ALPHA) for each in samples]
    truths = [frozen.truth[own].mean(axis=0) for own in parts]
    if compare:
        found, truths = [f.minus(found[-1]) for f in found[:-1]], np.array(truths[:-1]) - truths[-1]
    elif margin:
        found.append(intervals(Tally.of(samples), ALPHA))
        truths.append(frozen.truth.mean(axis=0))
    return read.sum(), np.concatenate([holds(*pair) for pair in zip(found, truths, strict=True)])


def look(frozen, design, checks, alpha):
    read = design.keys < np.sort(design.keys[design.keys >= 0])[checks]
    return intervals(
        Sample(design, np.arange(len(read)), read, frozen.truth.__getitem__).tally, alpha
    )


def stopped_early(frozen, seed, checks):
    found = look(frozen, start(frozen, seed)[0], checks, ALPHA / 2)
    return checks, holds(found, frozen.truth.mean(axis=0))


def fishing(frozen, seed):
    """Somebody who knows the truth keeps, for each class, the look with the highest low end."""
    (design, rows, read), truth = start(frozen, seed), frozen.truth.mean(axis=0)
    sample = check(design, rows, read, frozen.truth.__getitem__, MARGIN)
    looks = [intervals(sample.tally, ALPHA)] + [
        look(frozen, design, checks, ALPHA / (k * (k + 1)))
        for k, checks in enumerate(range(50, sample.checks, 50), 1)
    ]
    best = np.argmax([each.low for each in looks], axis=0)
    held = np.array([holds(each, truth) for each in looks])
    return len(sample.members), held[best, np.arange(len(truth))]


def with_ppi(frozen, seed):
    known, truth = np.asarray(frozen.strata) == KNOWN, frozen.truth.astype(float)
    order, count = np.random.default_rng(seed).permutation(np.flatnonzero(~known)), 100
    while True:
        asked, rest = order[:count], order[count:]
        ends = ppi_mean_ci(truth[asked], frozen.chances[asked], frozen.chances[rest], ALPHA)
        low, high = (truth[known].sum(axis=0) + len(order) * np.array(ends)) / len(truth)
        if (reach := (high - low).max() / 2) <= MARGIN or len(rest) < 100:
            shares = truth.mean(axis=0)
            return known.sum() + count, (low <= shares) & (shares <= high)
        count += int(np.clip(count * ((reach / MARGIN) ** 2 - 1) / 2, 5, len(rest) / 2))


if __name__ == "__main__":
    main()
