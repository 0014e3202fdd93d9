"""How often a proof ends in a false claim, where that is easiest. Refits are on.

    python benchmarks/proof_validity.py [--runs 400] [--cases alone,import,bulk,team,team-search]

In the proofs of accuracy, the rows lie in three clean clusters, and about twice as many as the
target allows belong to another class than their neighbours. No model can find those, so the truth
stays below the target until checks have corrected enough of them. In the search, the features are
noise. The whole loop runs, and looks after every answer. The peer is an ordinary one-sided 95%
bound that is looked at as often.

- import: the file brings a label for 80% of the rows, which is that of the row's cluster.
- bulk: after 15 answers, every other row is given its prediction in bulk.
- team: three people answer at once, and take a fifth as long over the first class.
"""

import argparse
import heapq

import numpy as np
from joblib import Parallel, delayed
from scipy.stats import binomtest, hypergeom

from sslviz.goals import Stage
from sslviz.graph import build_graph
from sslviz.log import Ledger, Settings, actions, add_classes
from sslviz.log.annotations import Kind
from sslviz.log.targets import Accuracy, Recall
from sslviz.loop import Loop
from sslviz.project.team import Leases, questions_for

ROWS, TARGET = 100, 0.85
CASES = "alone,import,bulk,team,team-search"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--cases", default=CASES)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    for case in args.cases.split(","):
        runs = Parallel(args.jobs)(delayed(run)(case, seed) for seed in range(args.runs))
        proved, truth, answers, naive = np.transpose(runs)
        false = int(np.count_nonzero(proved * (truth < TARGET - 1e-9)))
        low, high = binomtest(false, args.runs).proportion_ci()
        print(
            f"{case}: {false} false claims in {args.runs} runs ({low:.1%} to {high:.1%}), and "
            f"{naive.sum():.0f} by the ordinary bound. {proved.sum():.0f} ended in a claim, after "
            f"{answers.mean():.0f} answers, at a median truth of {np.median(truth):.1%}.",
            flush=True,
        )


def run(case, seed):
    rng, searching = np.random.default_rng(seed), case == "team-search"
    cluster, allowed = rng.integers(3, size=ROWS), Accuracy(TARGET).allowed(ROWS)
    odd = rng.permutation(ROWS) < allowed * rng.uniform(1.5, 2.5)
    X = 8 * np.eye(3)[cluster] * (not searching) + rng.standard_normal((ROWS, 3))
    truth, graph = (cluster + odd) % 3, build_graph(X)
    loop = Loop(Ledger(ROWS, Settings()), lambda _: graph, seed=seed)
    loop.apply(add_classes(range(3)))
    if case == "import":
        rows = np.flatnonzero(rng.random(ROWS) < 0.8)
        loop.apply(actions.label(rows, cluster[rows], Kind.imported))
    if case == "bulk":
        work(loop, truth, ["owner"], most=15)
        rows = loop.catch_up().inferred_rows
        loop.apply(actions.label(rows, loop.result().row_classes[rows], Kind.bulk))
    loop.apply(actions.SetGoal(Recall(TARGET, 0, seed) if searching else Accuracy(TARGET)))
    work(loop, truth, ["owner", "second", "third"] if "team" in case else ["owner"])

    result, hits = loop.catch_up(), truth == 0
    share = np.mean(result.state.labels[hits] == 0 if searching else result.row_classes == truth)
    proved = loop.goals().status().stage == Stage.proved
    faults = rng.permutation(hits if searching else odd)
    spare = int((1 - TARGET) * hits.sum()) if searching else allowed
    return proved, share, result.state.answered.sum(), claims_falsely(faults, spare)


def work(loop, truth, people, most=10 * ROWS):
    """It stops at the first claim, and drops the answers that are then on their way."""
    leases, busy, idle, now = Leases(), [], list(people), 0
    for _ in range(most):
        result, status = loop.catch_up(), loop.goals().status()
        if status and status.stage == Stage.proved:
            return
        for who in idle[:]:
            offers = loop.questions(len(people))
            for question in questions_for(who, {0: result}, offers, leases, 1):
                heapq.heappush(busy, (now + (5 if truth[question.row] else 1), who, question.row))
                idle.remove(who)
        if not busy:
            return
        now, who, row = heapq.heappop(busy)
        loop.ledger = loop.ledger.doing(actions.label([row], [truth[row]]), actions.Origin(who=who))
        leases.deal(who, [], 0)
        idle.append(who)


def claims_falsely(wrong, allowed):
    """`wrong` tells the rows in the order drawn. Each that is found is corrected."""
    found, drawn = np.cumsum(wrong), np.arange(1, len(wrong) + 1)
    claims = hypergeom.cdf(found, len(wrong), found + allowed + 1, drawn) <= 0.05
    return bool(np.any(claims & (wrong.sum() - found > allowed)))


if __name__ == "__main__":
    main()
