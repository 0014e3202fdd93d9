import numpy as np
import pytest

from sslviz.data import ImportOptions, Role, case_groups, choose_roles, detect_roles, prepare
from sslviz.errors import InputError
from tests.data.making import table_of

N = 40
MEASURES = np.random.default_rng(0).normal(size=N).round(3)
SHUFFLED = np.random.default_rng(0).permutation(N)


def cycle(*cells):
    return [cells[row % len(cells)] for row in range(N)]


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("width", MEASURES, "number"),
        ("paid", cycle(10, 25, 3), "number"),
        ("mass", cycle("1,5", "2,25", "NA", ""), "number"),
        ("island", cycle("Dream", "Biscoe"), "category"),
        ("stage", cycle("Adult, 1 Egg Stage", "Adult, 2 Egg Stage"), "category"),
        ("zip", cycle("01234", "98101"), "category"),
        ("about", [f"this is remark {n}" for n in range(N)], "text"),
        ("内容", [f"这个产品非常好用{n}" for n in range(N)], "text"),
        ("id", MEASURES, "shown"),
        ("customerID", cycle(1, 2, 3), "shown"),
        ("Sample Number", cycle(1, 2, 3), "shown"),
        ("userid", SHUFFLED * 37, "shown"),
        ("token", [f"N{n}A" for n in range(N)], "shown"),
        ("laid", cycle("2007-11-11", "2007-11-16"), "shown"),
        ("comments", ["Not enough blood to test"] + [""] * (N - 1), "shown"),
        ("n", SHUFFLED + 1, "ignored"),
        ("Unnamed: 0", SHUFFLED * 3, "ignored"),
        ("split", cycle(0, 1), "ignored"),
        ("set", cycle("Train", "Test"), "ignored"),
        ("Label", cycle("", "", "cat"), "label"),
        ("target", cycle(0, 1), "label"),
        ("Species", cycle("Adelie", "Gentoo"), "label"),
        ("target", MEASURES, "ignored"),
        ("y", cycle(0, 1), "number"),
    ],
)
def test_guess(name, cells, role):
    assert detect_roles(table_of(x=MEASURES[::-1], **{name: cells})) == {"x": "number", name: role}


def test_a_second_label_is_neither_a_feature_nor_shown():
    table = table_of(x=MEASURES, label_text=cycle("cat", "dog"), label=cycle(0, 1))
    assert detect_roles(table) == {"x": "number", "label_text": "ignored", "label": "label"}
    assert prepare(table).item(0).fields == [("x", str(MEASURES[0]))]


def test_short_names_are_text_when_there_is_nothing_else():
    assert detect_roles(table_of(product=[f"bolt{n}" for n in range(N)])) == {"product": "text"}


def test_choices_replace_guesses():
    table = table_of(id=SHUFFLED, x=MEASURES, kind=cycle("a", "b"), label=cycle("c", "d"))
    roles = choose_roles(table, ImportOptions({"ID": Role.number, "x": Role.shown}, "kind"))
    assert roles == {"id": "number", "x": "shown", "kind": "label", "label": "ignored"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (ImportOptions(label_column="lable"), "no column 'lable'. Its columns are 'label', 'x'"),
        (ImportOptions(label_column="label", fields={"Label": Role.tags}), "each field once"),
        (ImportOptions({"x": "digit"}), "Unknown role 'digit'"),
        (ImportOptions({"x": Role.ignored}), "no column by which to compare"),
    ],
)
def test_choices_that_cannot_work(options, cause):
    with pytest.raises(InputError, match=cause):
        prepare(table_of(x=MEASURES, label=cycle("a", "b")), options)


def test_labels_are_trimmed_and_keep_their_case():
    dataset = prepare(table_of(x=range(5), label=[" cat ", "Cat", " ", "Cafe\u0301", "Café"]))
    assert dataset.labels.tolist() == ["cat", "Cat", None, "Café", "Café"]
    assert case_groups(dataset.labels) == [["cat", "Cat"]]
    assert dataset.notes == ["The classes 'cat', 'Cat' differ only by case, and are kept apart."]
