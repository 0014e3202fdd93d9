"""How soon does the Compare page draw its curves on the digits?

All times are CPU seconds on one thread, without imports. The first whole curve of SSL-MLP should
take at most five fits of scikit-learn's default `MLPClassifier` on all training rows. With
`--earlier`, a folder that holds another version of sslviz, the page's first run should take at most
a fifth of that version's `sslviz compare`. Exits 1 if either takes longer.
"""

import argparse
import subprocess
import sys
import time
import warnings
from dataclasses import replace
from pathlib import Path
from statistics import median

from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from sslviz.data import load_sample
from sslviz.experiments.interactive import Curves, CurvesPlan
from sslviz.experiments.scope import Scope

MOST_FITS, MOST_SHARE = 5, 0.2
COMMAND = """
import time
from sslviz.data import load_sample
from sslviz.experiments.compare import compare
digits, plan = load_sample("digits"), compare.__annotations__["plan"]()  # Whatever it is called.
start = time.process_time()
list(compare(digits.features, digits.answers, plan, distance=digits.distance, jobs=1))
print(time.process_time() - start)
"""


def one_fit(dataset, scope, seed):
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        model = MLPClassifier(random_state=seed)
        model.fit(dataset.features[~scope.test], scope.classes[~scope.test])
    return time.process_time() - start


def draw(dataset, scope, plan):
    """Return the seconds until SSL-MLP has a whole curve and until the end, and the final plan."""
    start, first, drawn = time.process_time(), None, set()
    curves = Curves(dataset, scope, plan)

    def as_on_the_page():
        if plan.awaits_recipe:
            yield from curves.sketch()
            curves.choose_recipe()
        yield from curves.scores()

    for scores in as_on_the_page():
        drawn |= {score.labels for score in scores if score.series == "ssl-mlp"}
        if first is None and drawn == set(plan.labels):
            first = time.process_time() - start
    return first, time.process_time() - start, curves.plan


def command_seconds(folder):
    """Time the default run of `sslviz compare` in `folder`."""
    ran = subprocess.run(
        [sys.executable, "-c", COMMAND], cwd=folder, capture_output=True, check=True
    )
    return float(ran.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--earlier", metavar="FOLDER", type=Path)
    args = parser.parse_args()
    threadpool_limits(1)
    dataset = load_sample("digits")
    scope = Scope(dataset.answers)

    fit = median(one_fit(dataset, scope, seed) for seed in range(5))
    first, whole, plan = draw(dataset, scope, CurvesPlan.first(dataset, scope))
    moved = replace(plan, recipe=plan.recipe._replace(graph_weight=1.0))
    redrawn, refined, _ = draw(dataset, scope, moved)
    print(f"One MLPClassifier          {fit:6.2f} s")
    for title, seconds in [
        ("The first whole curve", first),
        ("The page's first run", whole),
        ("After moving γ, one seed", redrawn),
        ("After moving γ, all seeds", refined),
    ]:
        print(f"{title:27}{seconds:6.2f} s  {seconds / fit:5.1f} fits")
    holds = first <= MOST_FITS * fit
    if args.earlier:
        earlier, command = map(command_seconds, (args.earlier, Path(__file__).parents[1]))
        print(f"The earlier version        {earlier:6.2f} s")
        print(f"The page's first run takes {whole / earlier:.3f} of that.")
        print(f"`sslviz compare`, which chooses γ for each point, takes {command / earlier:.3f}.")
        holds &= whole <= MOST_SHARE * earlier
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
