import numpy as np

from sslviz.models.selection import _beats, brier, winner


def test_dropping_hopeless_candidates_picks_what_trying_every_fold_would():
    rng, asked = np.random.default_rng(0), []
    for _ in range(200):
        targets = np.eye(3)[rng.integers(3, size=20)]
        found = [t * targets + (1 - t) * rng.dirichlet([1] * 3, 20) for t in rng.random(5)]

        def held_out(candidate, found=found):
            for fold in np.split(found[candidate], 5):
                asked.append(candidate)
                yield fold

        baseline = min([0, 1], key=lambda each: brier(found[each], targets))
        better = [each for each in (2, 3, 4) if _beats(found[each], found[baseline], targets)]
        expected = max(better, key=lambda each: np.sum(found[each] * targets), default=baseline)
        best, p = winner([0, 1], [2, 3, 4], held_out, targets)
        assert best == expected and np.array_equal(p, found[best])
    assert len(asked) < 200 * 25
