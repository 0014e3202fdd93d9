"""Three simulated people label one project, and one of them is wrong 30% of the time.

python benchmarks/team_votes.py [--share 0.5] [--runs 20]

Is that person singled out, is anybody else, and are the labels better than a count of heads?
"""

import argparse
from functools import cache

import numpy as np
from sklearn.datasets import load_digits

from sslviz.graph import build_graph
from sslviz.log import Ledger, Settings, actions, add_classes
from sslviz.loop import Loop
from sslviz.project.team import Leases, questions_for
from sslviz.review import team

ERRORS = {"first": 0.02, "second": 0.02, "careless": 0.3}
X, TRUTH = load_digits(return_X_y=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1.0, help="asked of a second person")
    parser.add_argument("--answers", type=int, default=200)
    parser.add_argument("--runs", type=int, default=20)
    args = parser.parse_args()
    graphs = cache(lambda settings: build_graph(X, settings))
    runs = [run(graphs, args.share, args.answers, seed) for seed in range(args.runs)]
    names = (
        "singled out",
        "looks worst",
        "another is singled out",
        "weighed votes",
        "count of heads",
    )
    for name, mean in zip(names, np.mean(runs, axis=0), strict=True):
        print(f"{name}: {mean:.1%}")


def run(graphs, share, answers, seed):
    rng, leases = np.random.default_rng(seed), Leases()
    settings = Settings(distance="picture", refit=False, second_share=share)
    loop = Loop(Ledger(len(X), settings), graphs, seed=seed)
    loop.apply(add_classes(range(10)))
    for who in rng.choice(list(ERRORS), answers).tolist():
        row = questions_for(who, {0: loop.result()}, loop.questions(), leases, 1)[0].row
        answer = (TRUTH[row] + (rng.random() < ERRORS[who]) * rng.integers(1, 10)) % 10
        action, origin = actions.label([row], [answer]), actions.Origin(who=who)
        loop.ledger = loop.ledger.doing(action, origin)
        leases.deal(who, [], 0)

    state, people = loop.ledger.state, team.people(loop.ledger)
    shared, votes = state.consensus.shared, team.shared_answers(state)
    heads = np.array([(votes == digit).sum(axis=0) for digit in range(10)])
    winners = heads == heads.max(axis=0)  # A tie is broken at random.
    by_heads = winners[TRUTH[shared], np.arange(len(shared))] / winners.sum(axis=0)
    return (
        people.stands_out["careless"],
        people.right.idxmin() == "careless",
        people.stands_out.drop("careless").any(),
        np.mean(state.labels[shared] == TRUTH[shared]),
        by_heads.mean(),
    )


if __name__ == "__main__":
    main()
