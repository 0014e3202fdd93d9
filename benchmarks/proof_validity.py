"""How often a proof of accuracy ends in a false claim, where that is easiest.

    python benchmarks/proof_validity.py --runs 400

Each run has three clean clusters, in which a few more rows than the target allows belong to another
class than their neighbours. No model can find those, so the true accuracy stays just below the
target until checks have corrected enough of them. The whole loop runs, and looks after every
answer. The peer is the same number of looks at an ordinary one-sided 95% bound.
"""

import argparse

import numpy as np
from scipy.stats import binomtest, hypergeom

from sslviz import Labeler
from sslviz.experiments.proving import simulate_proof
from sslviz.log.targets import Accuracy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--rows", type=int, default=120)
    parser.add_argument("--target", type=float, default=0.8)
    parser.add_argument("--refit", action="store_true", help="slower, and more cautious")
    options = parser.parse_args()
    allowed = Accuracy(options.target).allowed(options.rows)

    runs, naive = [], []
    for seed in range(options.runs):
        rng = np.random.default_rng(seed)
        cluster = rng.integers(3, size=options.rows)
        X = 8 * np.eye(3)[cluster] + rng.standard_normal((options.rows, 3))
        odd = rng.permutation(options.rows) < allowed * rng.uniform(1.02, 1.4)
        runs.append(
            simulate_proof(
                Labeler(X, seed, refit=options.refit), (cluster + odd) % 3, options.target
            )
        )
        naive.append(claims_falsely(odd, allowed))
    answers, proved, accuracy = np.transpose(runs)
    false = int(np.count_nonzero(proved * (np.round((1 - accuracy) * options.rows) > allowed)))
    low, high = binomtest(false, options.runs).proportion_ci()
    print(f"Claims: {proved.sum():.0f} of {options.runs} runs, after {answers.mean():.0f} answers")
    print(
        f"True accuracy at the claim: least {accuracy.min():.1%}, median {np.median(accuracy):.1%}"
    )
    print(f"False claims: {false}, or {false / options.runs:.1%} ({low:.1%} to {high:.1%})")
    print(f"False claims of an ordinary bound, looked at as often: {np.mean(naive):.1%}")


def claims_falsely(wrong, allowed):
    """`wrong` tells the rows in the order drawn. Each that is found is corrected."""
    found, drawn = np.cumsum(wrong), np.arange(1, len(wrong) + 1)
    claims = hypergeom.cdf(found, len(wrong), found + allowed + 1, drawn) <= 0.05
    return bool(np.any(claims & (wrong.sum() - found > allowed)))


if __name__ == "__main__":
    main()
