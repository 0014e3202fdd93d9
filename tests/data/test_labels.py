"""How people write a label, no label, a guess and a list of classes."""

import numpy as np
import pandas as pd
import pytest

from sslviz.data import (
    ImportOptions,
    alike,
    choose_fields,
    choose_roles,
    followed_by,
    pack,
    parse_classes,
    prepare,
    read_classes,
    table_from_frame,
    unpack,
)
from sslviz.errors import InputError
from tests.data.making import read_text, saved, table_of


def labels_of(cells, **options):
    table, options = (
        table_of(x=range(len(cells)), label=cells),
        ImportOptions({}, "label", **options),
    )
    return choose_fields(table, choose_roles(table, options), options)[1][0]


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (['["a"]', "['a']", "[]", "[1]", '["a", "a"]'], ["a", "a", None, "1", "a"]),
        (["[urgent]", "(1, 5]", "a, b"], ["[urgent]", "(1, 5]", "a, b"]),
        (["1.0", "1", "2.0", "1.1", "1.10"], ["1", "1", "2.0", "1.1", "1.10"]),
        (["Unlabelled", "_unlabeled", "no label", "labeled"], [None, None, None, "labeled"]),
    ],
)
def test_ways_to_write_a_label(cells, names):
    assert labels_of(cells).names.tolist() == names


@pytest.mark.parametrize(
    "cell", ['["a", "b"]', "['a' 'b']", "[[0, 4, 'x'], [5, 9, 'y']]".replace("'", '"')]
)
def test_several_labels_in_a_row_are_refused(cell):
    with pytest.raises(InputError, match=r"Row 2 .* several labels in 'label'"):
        labels_of(["['a']", cell])


def test_what_may_mean_no_label_is_a_class_until_one_says_otherwise():
    cells = ["a", "-1.0", "None", "None"]
    assert labels_of(cells).placeholders == {"None": 2, "-1.0": 1}
    assert labels_of(cells, unlabeled=["-1", "None"]).names.tolist() == ["a", None, None, None]


def test_guesses_are_no_labels_no_features_and_not_shown():
    table = table_of(
        x=[1, 2, 3, 4], rule=["cat", "-1", "", "['Dog']"], llm=["CAT.", "N/A", "ox", "dog"]
    )
    options = ImportOptions(
        guess_columns=["rule"], classes={"cat": "purrs", "dog": ""}, unlabeled=["-1"]
    )
    first = unpack(pack(prepare(table, options)))
    assert (first.feature_names, first.item(0).fields) == (["x"], [("x", "1")])
    assert not any(first.labels)
    assert first.classes == {"cat": "purrs", "dog": ""}
    both = followed_by(first, alike(first, table_of(x=[5, 6], Rule=["dog", "-1"])))
    assert {name: guesses.tolist() for name, guesses in both.guesses.items()} == {
        "rule": ["cat", None, None, "dog", "dog", None],
        "llm": ["cat", None, "ox", "dog", None, None],
    }


PLAIN, DESCRIBED = {"cat": "", "big dog": ""}, {"cat": "purrs, and naps", "big dog": ""}


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("cat\r\n\r\n big dog \ncat\n", PLAIN),
        ("cat, big dog", PLAIN),
        ("- cat\n- big dog", PLAIN),
        ('```json\n["cat", "big dog"]\n```', PLAIN),
        ("1. cat: purrs, and naps\n2. big dog", DESCRIBED),
        ("cat\tpurrs, and naps\nbig dog", DESCRIBED),
        ("Name\tDescription\ncat\tpurrs, and naps\nbig dog\t", DESCRIBED),
        ('{"cat": "purrs, and naps", "big dog": null}', DESCRIBED),
        ("Bill: is late\nBill: is wrong", {"Bill: is late": "", "Bill: is wrong": ""}),
        ("Bill: late\nCard: lost", {"Bill: late": "", "Card: lost": ""}),
    ],
)
def test_a_pasted_list_of_classes(text, classes):
    assert parse_classes(text) == classes


def test_a_list_of_classes_in_a_file():
    frame = pd.DataFrame(DESCRIBED.items(), columns=["name", "description"])
    assert read_classes(saved(frame.to_csv), name="a.csv") == DESCRIBED
    assert read_classes(saved(frame.to_excel), name="a.xlsx") == DESCRIBED
    assert read_classes(b"name\ncat\nbig dog\n", name="a.csv") == PLAIN
    assert read_classes("cat\nbig dog".encode("utf-16")) == PLAIN
    with pytest.raises(InputError, match="no column 'name'"):
        read_classes(b"x,y\ncat,1\ndog,2\n", name="a.csv")


def test_a_row_is_empty_only_if_all_its_features_are():
    lines = ["id,x,town,text", "a,1,Nice,my card", "b,,,", "c,NA,n/a, ", "d,2,,", "e,,,my card"]
    roles = {"x": "number", "town": "category", "text": "text"}
    dataset = prepare(read_text("\n".join(lines)), ImportOptions(roles))
    assert dataset.empty.tolist() == [False, True, True, False, False]


def test_a_frame_of_any_types_is_a_table_that_can_be_stored():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None, 3], "Int64"),
            "town": pd.Categorical(["Nice", None, "Nice"]),
            "day": pd.to_datetime(["2026-01-05", None, "2026-01-07"]),
            "month": pd.period_range("2026-01", periods=3, freq="M"),
            "mixed": ["a", 2, np.nan],
            "label": [["cat"], None, np.array(["dog"])],
        },
        index=["c", "a", "a"],
    )
    shown = dict.fromkeys(["town", "day", "month", "mixed"], "shown")
    dataset = unpack(pack(prepare(table_from_frame(frame), ImportOptions(shown))))
    assert [[cell for _, cell in dataset.item(row).fields] for row in (0, 1)] == [
        ["1", "Nice", "2026-01-05", "2026-01", "a"],
        ["", "", "", "2026-02", "2"],
    ]
    assert dataset.labels.tolist() == ["cat", None, "dog"]
