from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sslviz.cli import main
from sslviz.data import ImportOptions, prepare, table_from_frame

CASES = Path(__file__).parents[1] / "cases" / "exports"
SURVEY = pd.read_csv(CASES / "optional_question.csv")
QUESTION = "Anything else to tell us?"


def taken(frame, **options):
    dataset = prepare(table_from_frame(frame), ImportOptions(**options))
    return {each.option: each.taken for each in dataset.assumptions}.get("item"), dataset


@pytest.mark.parametrize(
    ("name", "least", "unreached"),
    [
        ("one_side_column", 60, 0),
        ("optional_question", 60, 90),
        ("short_answers", 60, 0),
        ("numbers_one_999", 145, 0),
        ("numbers_heavy_tail", 144, 0),
    ],
)
def test_the_classes_of_an_export_take_turns(name, least, unreached, tmp_path):
    main(["propagate", str(CASES / f"{name}.csv"), "-o", str(tmp_path / "out.csv")])
    labels = pd.read_csv(tmp_path / "out.csv")["sslviz_label"]
    assert labels.isna().sum() == unreached
    labels = labels.dropna().to_numpy()
    assert (labels == np.resize(labels[:3], len(labels))).sum() >= least


def test_the_command_says_what_an_item_is_and_takes_the_other_answer(tmp_path, capsys):
    command = ["propagate", str(CASES / "optional_question.csv"), "-o", str(tmp_path / "out.csv")]
    main(command)
    assert f"The text in {QUESTION!r}. To change it, add --item table" in capsys.readouterr().err
    main([*command, "--item", "table"])
    assert pd.read_csv(tmp_path / "out.csv")["sslviz_label"].notna().all()


def test_an_open_question_is_the_item_unless_rows_without_an_answer_have_labels():
    assert taken(SURVEY.drop(columns="label"))[0] == "text"
    assert taken(SURVEY.assign(label=np.resize(["a", "b"], len(SURVEY))))[0] == "table"


def test_a_table_with_a_few_remarks_stays_a_table_unless_the_user_says_otherwise():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(150, 6)), columns=list("abcdef"))
    frame["notes"] = SURVEY[QUESTION]
    item, dataset = taken(frame)
    assert (item, dataset.roles["notes"], dataset.empty.sum()) == ("table", "shown", 0)
    item, dataset = taken(frame, item="text")
    assert (item, dataset.roles["notes"], dataset.empty.sum()) == ("text", "text", 90)


def test_equal_texts_with_different_labels_are_no_items():
    texts, labels = np.resize(["It is late", "It is lost", "It broke"], 30), np.resize([*"ab"], 30)
    assert (
        taken(pd.DataFrame({"text": texts, "x": np.arange(30) / 7, "label": labels}))[0] == "table"
    )


def test_short_answers_are_text_beside_ratings_but_names_of_categories_are_not():
    frame = pd.read_csv(CASES / "short_answers.csv").assign(stars=np.resize([1, 2, 4, 5], 60))
    assert taken(frame)[0] == "text"
    towns = [f"{side} {town}" for side in ("North", "South") for town in "ABCDEF"]
    assert taken(frame[["stars"]].assign(town=np.resize(towns, 60)))[1].roles["town"] == "category"
