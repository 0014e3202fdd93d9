"""An export that was edited brings its given labels and its corrections, and nothing else."""

import io

import numpy as np
import pandas as pd
import pytest

from sslviz.data import ImportOptions, load_sample, prepare, read_table, table_bytes
from sslviz.io.exports import export_columns
from tests.data.making import read_text, table_of


def export_frame(dataset, predictions):
    return dataset.table.frame.join(export_columns(predictions))


def edited(*rows, replace=(), column=None):
    """Import six given rows, twelve inferred ones and `rows`, after a find-and-replace."""
    lines = ["x,kind,sslviz_label,sslviz_source,sslviz_confidence,sslviz_predicted"]
    new = {"cat": "cat", "dog": "dog", **dict(replace)}
    lines += [f"{n}.5,{old},{new[old]},imported,," for n, old in enumerate(["cat", "dog"] * 3)]
    lines += [f"{n}.2,,{new[old]},propagated,0.9,{old}" for n, old in enumerate(["cat", "dog"] * 6)]
    dataset = prepare(read_text("\n".join([*lines, *rows])), ImportOptions(label_column=column))
    assert dataset.feature_names == ["x"]
    assert dataset.labels[:6].tolist() == [new["cat"], new["dog"]] * 3
    return dataset.labels[6:].tolist()


@pytest.mark.parametrize("column", [None, "kind"])
@pytest.mark.parametrize(
    ("row", "label"),
    [
        ("1,,dog,propagated,0.9,cat", "dog"),
        ("1,,fox,model,0.9,cat", "fox"),
        ("1,,dog,unreached,,", "dog"),
        ("1,dog,cat,propagated,0.9,cat", "dog"),
        ("1,cat,cat,propagated,0.9,cat", "cat"),
        ("1,,dog,Human,0.9,dog", "dog"),
        ("1,,dog,bulk,,", "dog"),
        ("1,cat,dog,imported,,", "dog"),
        ("1,, cat ,propagated,,cat", None),
        ("1,,,propagated,0.9,cat", None),
        ("1,-1,cat,propagated,0.9,cat", None),
        ("1,,fox,propagated,0.9,fox", None),
    ],
)
def test_an_edit_is_a_correction(row, label, column):
    assert edited(row, column=column) == [None] * 12 + [label]


def test_a_class_that_wholly_changed_is_renamed_and_can_be_corrected_too():
    rows = "1,,Dog,propagated,0.9,cat", "2,,fox,propagated,0.9,cat", "3,cat,Dog,propagated,0.9,dog"
    labels = edited(*rows, replace={"cat": "Cat", "dog": "Dog"})
    assert labels == [None] * 12 + ["Dog", "fox", "Cat"]
    assert edited(replace={"cat": "pet", "dog": "pet"}) == [None] * 12


def test_a_class_that_keeps_a_row_or_takes_an_old_name_is_corrected():
    assert edited("1,,cat,human,,", replace={"cat": "Cat"}) == ["Cat", None] * 6 + ["cat"]
    assert edited(replace={"cat": "dog"}) == ["dog", None] * 6


def test_find_and_replace_in_vehicle_gives_no_new_label():
    dataset = load_sample("vehicle")
    source = ["human"] * 20 + ["propagated"] * (len(dataset) - 20)
    predictions = pd.DataFrame({"label": dataset.answers, "source": source, "confidence": 0.5})
    frame = pd.read_csv(io.BytesIO(table_bytes(export_frame(dataset, predictions), "csv")))
    frame["sslviz_label"] = frame["sslviz_label"].replace({"saab": "Saab", "opel": "Opel"})
    again = prepare(read_text(frame.to_csv(index=False)))
    assert again.labels.tolist() == [*frame["sslviz_label"][:20], *[None] * 826]
    assert "'opel' to 'Opel', 'saab' to 'Saab' as a rename" in " ".join(again.notes)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".jsonl", ".json", ".ris"])
@pytest.mark.parametrize("name", ["1.50", "=cat"])
def test_the_prediction_comes_back_from_every_format(suffix, name):
    dataset = prepare(table_of(title=[f"a study of {n} cats" for n in range(5)]))
    predictions = pd.DataFrame(
        {
            "label": [name, "7", name, name, None],
            "source": ["bulk", "human", "propagated", "model", "unreached"],
            "confidence": [np.nan, np.nan, 0.123456789, 1, np.nan],
        }
    )
    frame = export_frame(dataset, predictions)
    assert frame["sslviz_predicted"].fillna("").tolist() == ["", "", name, name, ""]
    assert frame["sslviz_confidence"][2:4].tolist() == [0.123457, 1]
    frame.loc[3, "sslviz_label"] = "7"
    again = read_table(table_bytes(frame, suffix, table=dataset.table), name=f"a{suffix}")
    assert prepare(again).labels.tolist() == [name, "7", None, "7", None]


@pytest.mark.parametrize("column", ["label", "kind"])
def test_answers_that_were_hidden_are_neither_corrections_nor_features(column):
    answers = ["cat", "dog"] * 6
    source = ["human"] * 6 + ["propagated"] * 6
    table = table_of(
        x=np.arange(12) / 7, **{column: answers}, sslviz_label=answers, sslviz_source=source
    )
    dataset = prepare(table)
    assert (dataset.labels.tolist(), dataset.feature_names) == (answers[:6] + [None] * 6, ["x"])


def test_a_label_column_that_was_filled_to_the_end_is_taken():
    source = ["imported", "imported", "propagated", "propagated"]
    table = table_of(
        x=[1, 5, 2, 7], label=list("abba"), sslviz_label=list("abab"), sslviz_source=source
    )
    assert prepare(table).labels.tolist() == list("abba")


def test_an_exports_gappy_feature_and_its_guesses_are_not_its_old_labels():
    lines = ["x,y,guess,sslviz_label,sslviz_source", "1,1.5,cat,cat,imported"]
    lines += ["2,2.5,dog,dog,imported", *(f"3,{y},dog,cat,propagated" for y in ("", "", "3.5"))]
    dataset = prepare(read_text("\n".join(lines)))
    assert (dataset.feature_names, list(dataset.guesses)) == (["x", "y"], ["guess"])
    assert dataset.labels.tolist() == ["cat", "dog", None, None, None]
