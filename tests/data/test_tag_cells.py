"""Cells of tags, as people write them."""

import json

import numpy as np
import pandas as pd
import pytest

from sslviz.table.tag_cells import distinct_names, looks_like_tags, read_tags

WRITERS = [*(mark.join for mark in (";", " ; ", "|", "#", ",", ", ")), json.dumps, repr, list]


def read(*cells, **options):
    return read_tags(pd.Series(cells, dtype=object), **options).tolist()


@pytest.mark.parametrize("write", WRITERS)
def test_each_way_to_write_tags_reads_back(write):
    rng, names = np.random.default_rng(0), ["card", "pin", "lost or stolen", "Gebühr", "7"]
    rows = [rng.choice(names, rng.integers(1, 4), replace=False).tolist() for _ in range(40)]
    assert read(*map(write, rows)) == list(map(tuple, rows))


def test_a_blank_is_unlabeled_and_an_empty_list_is_no_tag():
    assert read("a;b", "", None, " ", "unlabeled", "-1", unlabeled=["-1"])[1:] == [None] * 5
    assert read("a;b;a;", "[]", "[ ]", []) == [("a", "b"), (), (), ()]


def test_the_other_separators_stay_in_a_name():
    assert read("fees, rates;C#", "a|b") == [("fees, rates", "C#"), ("a|b",)]
    assert read("C#,Java", "Java", "Java,C#") == [("C#", "Java"), ("Java",), ("Java", "C#")]
    assert read("C#", "Java") == [("C#",), ("Java",)]
    assert read("fees, rates", "card", known=["fees, rates"]) == [("fees, rates",), ("card",)]
    assert read('["fees, rates", "card"]') == [("fees, rates", "card")]


def test_hashtags_numbers_and_lists_without_quotes():
    assert read("#card #pin", "#card") == [("card", "pin"), ("card",)]
    assert read("[1, 2]", 3, "[card, pin]") == [("1", "2"), ("3",), ("card", "pin")]
    assert distinct_names(read("b;a", None, "[]", "c;a")) == ["b", "a", "c"]


@pytest.mark.parametrize(
    ("cells", "are_tags"),
    [
        (["card;pin", "pin", "fee"], True),
        (["card;pin", "card"], True),
        (["a#b", "b#a"], True),
        (["card, pin", "pin", ""], True),
        (['["a", "b"]', "c"], True),
        (["[1, 5]", "[2]"], True),
        ([f"{a}|{b}" for a in "abcdef" for b in "uvwxyz"], True),
        (["hardware|printer", "hardware|screen", "hardware", "software|mail"], False),
        (["C#", "F#", "C"], False),
        (["1,5", "5", "2,5"], False),
        (["Nausea; vomiting", "Headache"], False),
        (["[0.5, 1.25]", "[0.75, 2.5]"], False),
        (['[[0, 4, "x"], [5, 9, "y"]]'], False),
        (["", ""], False),
    ],
)
def test_what_looks_like_tags(cells, are_tags):
    assert looks_like_tags(pd.Series(cells)) == are_tags
