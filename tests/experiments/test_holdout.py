import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sslviz.errors import InputError
from sslviz.experiments.holdout import hold_out, reveal

Y = np.repeat([-1, 0, 1, 2, 3], [9, 40, 20, 4, 1])


def test_a_quarter_of_each_known_class_is_held_out():
    assert np.bincount(Y[hold_out(Y)] + 1, minlength=5).tolist() == [0, 10, 5, 1, 0]


def test_a_short_class_gives_all_it_has():
    assert np.bincount(reveal(Y, 25, 0) + 1)[1:].tolist() == [10, 10, 4, 1]


@given(st.integers(1, 64), st.integers(0, 1000))
def test_draws_are_true_even_and_nested(count, seed):
    drawn, more = reveal(Y, count, seed), reveal(Y, count + 1, seed)
    shown = drawn >= 0
    assert shown.sum() == count
    assert np.array_equal(drawn[shown], Y[shown])
    assert np.array_equal(more[shown], Y[shown])
    counts = np.bincount(drawn[shown], minlength=4)
    assert np.all((counts >= counts.max() - 1) | (counts == [40, 20, 4, 1]))


def test_more_labels_than_exist_are_refused():
    with pytest.raises(InputError, match="only 65 training rows"):
        reveal(Y, 66, 0)
