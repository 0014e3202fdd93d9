"""Digits 1 against 2 with 92 random labels, before and after learning a length scale per pixel.

python benchmarks/length_scales.py DATA/papers/usps.npz [--trials 10] [--picture scales.png]
"""

import argparse

import numpy as np
from PIL import Image

from sslviz.learners.entropy import descend

LABELS = 92


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--picture", help="where to draw 1/σ; a bright pixel matters")
    options = parser.parse_args()

    with np.load(options.file) as data:
        digits = data["y"].astype(int)
        kept = np.isin(digits, (1, 2))
        X, truth = data["X"][kept].reshape(kept.sum(), -1), digits[kept] - 1

    results, relevance = [], []
    for seed in range(options.trials):
        free = np.random.default_rng(seed).permutation(len(X)) >= LABELS
        steps = list(descend(X, np.where(free, -1, truth), steps=options.steps))
        relevance.append(1 / steps[-1].scales)
        results.append([scores(step, truth, free) for step in (steps[0], steps[-1])])

    print(f"{len(X)} rows, {LABELS} labels, {options.trials} trials")
    print("| | Entropy, bits | Plain rule, % | Class mass, % |\n|---|---|---|---|")
    for name, trials in zip(("Start", "End"), np.swapaxes(results, 0, 1), strict=True):
        print(f"| {name} |", *(f"{each.mean():.2f} ± {each.std():.2f} |" for each in trials.T))
    if options.picture:
        draw(np.mean(relevance, axis=0), options.picture)


def scores(step, truth, free):
    right = ((rule.argmax(axis=1) == truth)[free] for rule in (step.values, step.shares))
    return step.entropy, *(100 * each.mean() for each in right)


def draw(relevance, path):
    side = round(len(relevance) ** 0.5)
    grey = (255 * relevance / relevance.max()).astype(np.uint8).reshape(side, side)
    Image.fromarray(grey).resize((256, 256), Image.Resampling.NEAREST).save(path)


if __name__ == "__main__":
    main()
