import numpy as np
import pytest

from sslviz.stats.drawing import NEVER, RandomSample, shuffled


def test_the_order_is_the_one_that_stored_projects_were_drawn_in():
    assert shuffled(8, 0, 1).tolist() == [5, 3, 0, 1, 2, 6, 7, 4]


@pytest.mark.parametrize("seed", range(10))
def test_the_draws_are_those_of_someone_who_keeps_notes(seed):
    rng, order = np.random.default_rng(seed), shuffled(40, seed)
    faulty = rng.random(40) < 0.3
    read_at = np.where(rng.random(40) < 0.2, 0, NEVER)
    notes, found, waiting = [], 0, None
    for time in range(1, 60):
        unread = [row for row in order if read_at[row] == NEVER]
        if unread and waiting not in unread:
            waiting = unread[0]
            notes.append((waiting, len(unread), found, faulty[waiting]))
        sample = RandomSample(order, read_at)
        rows, next_row, draws = sample.checked, sample.waiting, sample.draws(faulty, 3)
        listed = list(zip(rows, draws.unread, draws.found, draws.faulty, strict=True))
        assert (listed, next_row) == ((notes[:-1], waiting) if unread else (notes, None))
        lasso = rng.permutation(unread)[:3].astype(int)
        read = lasso if rng.random() < 0.3 or not unread else [waiting]
        read_at[read] = time
        found += faulty[read].sum()
