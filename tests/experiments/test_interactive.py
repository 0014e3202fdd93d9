import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from sslviz.data import ImportOptions, prepare
from sslviz.experiments import interactive
from sslviz.experiments.compare import compare
from sslviz.experiments.interactive import Curves, CurvesPlan
from sslviz.experiments.methods import METHODS
from sslviz.experiments.scope import Scope
from sslviz.models import Recipe
from sslviz.progress import Cancelled
from tests.projects import animals, table_of

FRAME, TRUTH = animals(90, spread=5)
SCOPE = Scope(TRUTH)


def dataset(frame=FRAME):
    return prepare(table_of(frame), ImportOptions())


PLAN = replace(
    CurvesPlan.first(dataset(), SCOPE), labels=(6,), seeds=2, recipe=Recipe(1.0, 0.0, 0.01, True)
)


@pytest.fixture(autouse=True)
def fits(monkeypatch):
    """Nothing is remembered yet, and this lists the methods as they are fitted."""
    monkeypatch.setattr(interactive, "_FITS", interactive.SharedFits())
    fitted = []

    def noted(name, predict):
        return lambda *arguments: fitted.append(name) or predict(*arguments)

    for name, method in METHODS.items():
        monkeypatch.setitem(METHODS, name, method._replace(predict=noted(name, method.predict)))
    return fitted


def drawn(plan, frame=FRAME, **options):
    batches = Curves(dataset(frame), SCOPE, plan).scores(**options)
    return sorted(score for batch in batches for score in batch)


def test_choosing_for_each_point_gives_the_scores_of_the_command():
    plan = replace(PLAN, seeds=1).changed(per_point=True)
    assert drawn(plan) == sorted(compare(dataset().features, TRUTH, plan.comparison, jobs=1))


@pytest.mark.parametrize(
    ("change", "again"),
    [
        ({"graph_weight": 3.0}, {"ssl-mlp"}),
        ({"k": 3}, {"ssl-mlp", "laprls", "harmonic"}),
        ({"hidden_units": 5}, {"ssl-mlp", "mlp"}),
        ({"seeds": 1}, set()),
    ],
)
def test_a_change_fits_only_what_it_touches_and_equals_a_fresh_run(
    fits, monkeypatch, change, again
):
    drawn(PLAN)
    fits.clear()
    scores = drawn(PLAN.changed(**change))
    assert set(fits) == again
    monkeypatch.setattr(interactive, "_FITS", interactive.SharedFits())
    assert drawn(PLAN.changed(**change)) == scores


def test_a_classroom_that_opens_one_sample_fits_each_point_once(fits):
    with ThreadPoolExecutor(8) as pool:
        first, *others = pool.map(drawn, [PLAN] * 8)
    assert all(each == first for each in others) and len(fits) == len(first) == 12
    drawn(PLAN, FRAME * [1, 1, 1, -1])
    assert len(fits) == 24


def test_a_cancelled_fit_is_not_remembered_and_holds_nobody_up(fits):
    def cancel(share, doing):
        if fits:
            raise Cancelled

    with pytest.raises(Cancelled):
        drawn(PLAN, progress=cancel)
    assert len(drawn(PLAN)) == 12 and len(fits) == 13


def test_the_chosen_recipe_gives_the_network_that_chose_it(monkeypatch):
    curves = Curves(dataset(), SCOPE, replace(PLAN, recipe=None, seeds=1))
    assert [score.point for (score,) in curves.sketch()] == [("ssl-mlp", 6, 0)]
    curves.choose_recipe()
    remembered = curves.duel(6, 0).ssl_mlp
    monkeypatch.setattr(interactive, "_FITS", interactive.SharedFits())
    np.testing.assert_array_equal(curves.duel(6, 0).ssl_mlp, remembered)
    assert CurvesPlan.from_json(json.loads(json.dumps(curves.plan.to_json()))) == curves.plan


def test_the_map_shows_the_rows_behind_the_scores():
    accuracy = {score.point: score.accuracy for score in drawn(PLAN)}
    duel = Curves(dataset(), SCOPE, PLAN).duel(6, 1)
    assert sorted(TRUTH[duel.labeled]) == ["cat", "cat", "dog", "dog", "owl", "owl"]
    assert not SCOPE.test[duel.labeled].any()
    assert np.mean(duel.ssl_mlp == TRUTH[duel.tested]) == accuracy["ssl-mlp", 6, 1]
    assert np.mean(duel.mlp == TRUTH[duel.tested]) == accuracy["mlp", 6, 1]
    np.testing.assert_array_equal(sum(duel.outcomes.values()), duel.ssl_mlp != duel.mlp)
