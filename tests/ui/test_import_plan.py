"""What the Data page makes of awkward files, without a browser."""

from collections import Counter
from pathlib import Path

import pytest

from sslviz.data import ReadOptions, Role
from sslviz.features.pretrained import MULTILINGUAL_MODEL, TEXT_MODEL
from sslviz.progress import silent
from sslviz.project import Project
from sslviz.store import Catalog
from sslviz.ui.data import features
from sslviz.ui.data.plan import ImportPlan, LabelUse
from sslviz.ui.data.sources import Source

CASES = Path(__file__).parents[1] / "cases"


def plan_of(name, content=None):
    source = Source(Path(name).name, content or CASES / name)
    return ImportPlan(source, source.read(silent))


def classes_of(plan):
    """How many rows each class ends up with, and how many labels were given."""
    snapshot = Project(plan.create(None, Catalog(), silent)).snapshot()
    return Counter(snapshot.predictions().label.dropna()), snapshot.state.given


@pytest.mark.parametrize(
    ("name", "classes", "given"),
    [
        ("island.csv", {"cat": 30, "dog": 30}, 2),
        ("odd_names.csv", {"NA": 30, "None": 30, "-1": 30}, 3),
        ("spreadsheet_export.csv", {"Gemüse": 30, "Café": 30}, 2),
        ("files/array.json", {"food": 20, "sport": 20}, 6),
        ("files/comma_table.txt", {"food": 20, "sport": 20}, 6),
        ("files/list_labels.jsonl", {"food": 20, "sport": 20}, 6),
        ("files/float_labels.csv", {"0": 20, "1": 20}, 6),
        ("files/image_column.parquet", {"red": 12, "blue": 12}, 4),
        ("files/nested_folders", {"red": 12, "blue": 12}, 8),
        ("files/unlabeled_folder", {"red": 12, "blue": 12}, 4),
    ],
)
def test_a_case_is_right_with_no_choice_made(name, classes, given):
    assert classes_of(plan_of(name)) == (classes, given)


def test_labels_are_no_longer_hidden_once_a_value_means_no_label():
    plan = plan_of("files/minus_one.npz")
    assert (plan.placeholders, plan.use) == ({"-1": 34}, LabelUse.score)
    plan.relabel("unlabeled", ["-1"])
    assert classes_of(plan) == ({"0": 20, "1": 20}, 6)


def test_corrections_are_taken_and_listed():
    plan = plan_of("files/edited_export_with_predictions.csv")
    assert "Took 2 rows as corrected: 11 ('drink'), 13 ('drink')." in plan.label_notes
    assert classes_of(plan)[1] == 8


def test_reading_again_keeps_the_list_of_classes():
    plan = plan_of("files/nested_folders")
    plan.relabel("classes", {"green": "like grass"})
    again = plan.read_again(plan.source._replace(options=ReadOptions(folder_level=2)), silent)
    assert set(again.class_sizes) == {"batch1", "batch2"} and again.classes == plan.classes


def test_several_labels_in_a_row_block_the_start_until_the_column_has_another_role():
    lines = [f'{{"x": {x}, "label": ["a", "b"]}}' for x in (1.5, 4.2, 2.5)]
    plan = plan_of("tags.jsonl", "\n".join(lines).encode())
    plan.set_role(["label"], Role.label)
    assert plan.trial().wait() and "several labels" in plan.trial().error
    plan.set_role(["label"], Role.ignored)
    assert plan.trial().wait() and plan.trial().error is None


@pytest.mark.parametrize(
    ("text", "model", "size"),
    [
        ("my card was lost on day", TEXT_MODEL, "24 MB"),
        ("meine Karte wurde für ungültig erklärt am Tag", MULTILINGUAL_MODEL, "128 MB"),
    ],
)
def test_text_is_offered_the_model_for_its_language(text, model, size, monkeypatch):
    monkeypatch.setattr(features, "is_downloaded", lambda *_, **__: False)
    plan = plan_of("texts.txt", "\n".join(f"{text} {day}" for day in range(20)).encode())
    assert (features.chosen_model(plan), features.needs_download(plan)) == (model, size)
    plan.model = features.PLAIN
    assert features.chosen_model(plan) is features.needs_download(plan) is None


def test_the_language_is_that_of_the_clean_text():
    rows = (f'{{"text": "<b>Karte</b> f&uuml;r ung&uuml;ltig am Tag {day}"}}' for day in range(20))
    plan = plan_of("texts.jsonl", "\n".join(rows).encode())
    assert features.chosen_model(plan) == MULTILINGUAL_MODEL
    plan.answer("text", "typed")
    assert features.chosen_model(plan) == TEXT_MODEL


def test_tags_are_offered_and_each_column_of_labels_is_a_field_with_its_own_list():
    rows = [f"{x}.5,{'ab'[x % 2]},{['p;q', 'Q', 'q', 'q'][x % 4]}" for x in range(8)]
    plan = plan_of("a.csv", "\n".join(["x,kind,about", *rows]).encode())
    assert plan.offered_as_tags == ["about"]
    plan.set_role(["about"], Role.tags)
    plan.set_role(["kind"], Role.label)
    plan.listing_for, plan.merge_cases = "kind", True
    plan.set_listed({"c": ""})
    assert not plan.offered_as_tags and plan.use == LabelUse.score
    project = Project(plan.create(None, Catalog(), silent))
    schemas = [ledger.schema for ledger in project.log.fields.values()]
    fields = [(each.title, each.has_tags, "".join(each.by_name)) for each in schemas]
    assert fields == [("about", True, "pq"), ("kind", False, "abc")]
    assert project.dataset.answers[:2].tolist() == [("p", "q"), ("q",)]
    assert project.dataset.feature_names == ["x"]
