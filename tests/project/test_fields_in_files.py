"""Several fields, and tags, on their way into a project and out of it."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sslviz.cli import main
from sslviz.data import ImportOptions, Role, load, load_sample, pack, prepare, unpack
from sslviz.errors import InputError
from sslviz.lessons.excerpt import excerpt
from sslviz.log import actions, add_classes, tag_by_name
from sslviz.log.annotations import Kind
from sslviz.log.fields import add_field
from sslviz.log.targets import AboutTag, Recall
from sslviz.project import Project, create_project
from sslviz.project.adding import add_rows, plan_addition
from sslviz.ui.narration import describe
from tests.projects import animals, id_of, label, table_of

CASES = Path(__file__).parents[1] / "cases" / "exports"
TRAITS = {"cat": "furry;pet", "dog": "furry", "owl": "[]"}
FIELDS = {"kind": Role.label, "flies": Role.label, "traits": Role.tags}


def zoo(rows=60, labeled=12, seed=0):
    """The first rows have a label in each of three columns."""
    frame, truth = animals(rows, seed, spread=1)
    kind = pd.Series(truth)
    flies = (kind == "owl").map({True: "yes", False: "no"})
    own = pd.DataFrame({"kind": kind, "flies": flies, "traits": kind.map(TRAITS)})
    frame = frame.assign(title=[f"Specimen {row}" for row in range(rows)])
    return frame.join(own[:labeled]), own


@pytest.fixture
def project():
    options = ImportOptions({"title": Role.shown}, fields=FIELDS)
    project = Project(create_project(prepare(table_of(zoo()[0]), options)), seed=0)
    project.do(actions.Configure({"refit": False}))
    return project


def said(project):
    """By field, the class of each row that has one, or the tags that are decided for it."""
    found = []
    for state in (ledger.state for ledger in project.log.fields.values()):
        if not state.has_tags:
            found.append(pd.Series(state.names(state.labels)).dropna().to_dict())
            continue
        rows, labels, *_ = state.pairs
        names = [state.by_id[id].name for id in state.tags]
        tags = [{n: bool(v) for n, v in zip(names, own, strict=True) if v >= 0} for own in labels]
        found.append(dict(zip(rows.tolist(), tags, strict=True)))
    return found


def titles(project):
    return [ledger.schema.title for ledger in project.log.fields.values()]


def export(tmp_path, *flags, suffix=".csv"):
    path = tmp_path / f"out{suffix}"
    assert main(["export", "animals", "-o", str(path), *flags]) == 0
    return pd.read_csv(path, dtype=str, keep_default_na=False) if suffix == ".csv" else path


def reimported(frame):
    return Project(create_project(prepare(table_of(frame, "again.csv"))))


def give_one_tag(field, row, name, applies=True):
    field.tag(id_of(field, name)).do(actions.label([row], [int(applies)], Kind.bulk))


def test_propagate_fills_every_field_in_the_order_of_the_flags(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame, truth = zoo()
    frame.assign(flies="", rule=truth.flies).drop(columns="title").to_csv("in.csv", index=False)
    Path("list.txt").write_text("furry\npet\nscaly\n")
    flags = "--tags-column traits --label-column kind --label-column flies"
    flags += " --classes traits=list.txt --guess-column flies=rule"
    assert main(f"propagate in.csv -o out.jsonl {flags}".split()) == 0
    out = pd.read_json("out.jsonl", lines=True)
    assert (truth.traits == [";".join(tags) or "[]" for tags in out.sslviz_label]).mean() > 0.9
    assert out.sslviz_label_kind.tolist() == truth.kind.tolist()
    assert out.sslviz_label_flies.tolist() == truth.flies.tolist()
    assert set(out.sslviz_source_flies) == {"propagated"}


def test_each_field_keeps_its_own_labels_lists_and_guesses_when_stored():
    frame, truth = zoo()
    frame = frame.assign(guess=truth.traits.str.upper().replace("[]", "N/A"), flies_pred="maybe")
    options = ImportOptions(fields=FIELDS, field_classes={"flies": {"yes": "has wings"}})
    dataset = unpack(pack(prepare(table_of(frame.drop(columns="title")), options)))
    kind, flies, traits = map(dataset.of_field, range(3))
    assert dataset.feature_names == list("abcd")
    assert [list(each.guesses) for each in (kind, flies, traits)] == [[], ["flies_pred"], ["guess"]]
    assert (kind.classes, flies.classes) == ({}, {"yes": "has wings"})
    tags = [{"cat": ("furry", "pet"), "dog": ("furry",), "owl": ()}[name] for name in truth.kind]
    assert traits.labels.tolist() == tags[:12] + [None] * 48
    assert traits.guesses["guess"].tolist() == [own or None for own in tags]
    assert traits.of_field(0).labels.tolist() == kind.labels.tolist()
    assert not dataset.of_field(7).guesses and dataset.of_field(7).label_column is None


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".jsonl", ".ris"])
def test_an_export_comes_back_with_every_field_and_every_decided_tag(tmp_path, project, suffix):
    project.journal.do(add_field("label", ["=1"], tags=False))
    label(project.field(3), [20], "=1")
    give_one_tag(project.field(2), 30, "pet")
    give_one_tag(project.field(2), 31, "furry", applies=False)
    export(tmp_path, suffix=suffix)
    dataset = load(tmp_path / f"out{suffix}")
    again = Project(create_project(dataset))
    assert said(again) == said(project)
    assert said(again)[2][30] == {"pet": True} and said(again)[2][31] == {"furry": False}
    assert titles(again)[1:] == titles(project)[1:] or suffix == ".ris"
    assert not set(FIELDS) & set(dataset.pipeline.columns)
    assert again.field(3).snapshot().predictions().source[20] == "human"


def test_a_tag_that_was_added_later_stays_unknown_and_edits_are_corrections(tmp_path, project):
    traits = project.field(2)
    traits.do(tag_by_name([12], [["wild"]]))
    frame = export(tmp_path)
    assert set(frame.sslviz_source_traits[:12]) == {"partial"}
    assert set(frame.sslviz_decided_traits[:13]) == {"furry;pet", ""}
    frame.loc[40, ["sslviz_label_traits", "sslviz_label_flies"]] = "wild;pet", "often"
    row = frame.index[frame.sslviz_label_traits == "furry;pet"][-1]
    frame.loc[row, "sslviz_label_traits"] = "pet; furry"
    wanted = said(project)
    wanted[1][40], wanted[2][40] = "often", {"furry": False, "pet": True, "wild": True}
    assert said(reimported(frame.drop(columns="traits"))) == wanted


def test_a_tag_that_is_renamed_or_deleted_in_every_row_makes_no_prediction_given(tmp_path, project):
    frame = export(tmp_path)
    for new, tags in {"tame": {"furry", "tame"}, "": {"furry"}}.items():
        cells = frame.sslviz_label_traits.str.replace("pet", new)
        found = said(reimported(frame.assign(sslviz_label_traits=cells)))[2]
        assert list(found) == list(range(12)) and set(found[0]) == tags


def test_tags_that_were_left_out_are_no_feature_of_the_export(tmp_path, project):
    theirs = zoo(seed=1)[1].traits
    dataset = prepare(table_of(export(tmp_path).assign(theirs=theirs)))
    assert dataset.roles["theirs"] == "ignored"


def test_a_renamed_field_leaves_no_old_columns_in_the_next_export(tmp_path, project):
    again = reimported(export(tmp_path))
    again.field(1).do(actions.RenameField("wings"))
    assert main(["export", "again", "-o", str(tmp_path / "next.csv")]) == 0
    labels = pd.read_csv(tmp_path / "next.csv").filter(like="sslviz_label")
    assert list(labels) == ["sslviz_label", "sslviz_label_wings", "sslviz_label_traits"]


def test_filters_are_about_one_field_and_the_file_has_all(tmp_path, project, capsys):
    truth, traits = zoo()[1], project.field(2)
    every = export(tmp_path)
    wanted = every[every.sslviz_label_traits.str.contains("furry")]
    chosen = export(tmp_path, "--field", "traits", "--class", "furry")
    assert chosen.equals(wanted.reset_index(drop=True)) and 0 < len(chosen) < 60
    assert main(["export", "animals", "-o", str(tmp_path / "a.csv"), "--class", "pet"]) == 2
    assert "--field" in capsys.readouterr().err

    traits.do(actions.SetGoal(AboutTag(0.9, id_of(traits, "pet"), Recall(0.9, 1, 0))))
    found = export(tmp_path, "--field", "traits", "--class", "pet")
    assert len(found) == sum(truth.kind[:12] == "cat")

    traits.do(tag_by_name([20, 21], [["pet", "furry"], []]), actions.Origin(who="Ann"))
    answers = export(tmp_path, "--answers").sslviz_answer_Ann_traits
    assert answers[19:22].tolist() == ["", "furry;pet", "[]"]


def test_label_studio_has_a_control_for_each_field_in_both_directions(tmp_path, project, capsys):
    give_one_tag(project.field(2), 30, "pet")
    path = export(tmp_path, "--format", "label-studio", suffix=".json")
    assert "Only some tags are given in 1 row" in capsys.readouterr().err
    tasks, truth = json.loads(path.read_text()), zoo()[1]
    owl = tasks[truth.kind.tolist().index("owl")]
    choices = {r["from_name"]: r["value"]["choices"] for r in owl["annotations"][0]["result"]}
    assert choices == {"kind": ["owl"], "flies": ["yes"], "traits": []}
    assert tasks[30]["meta"] == {"sslviz_decided_traits": ["pet"]} and not tasks[30]["annotations"]

    for task in tasks:
        task["data"] = {name: task["data"][name] for name in "abcd"}
    path.write_text(json.dumps(tasks))
    again, wanted = Project(create_project(load(path))), said(project)
    del wanted[2][30]
    assert titles(again) == list(FIELDS) and said(again) == wanted
    guessed = [next(iter(again.field(id).dataset.guesses.values()))[50] for id in range(2)]
    assert guessed == [truth.kind[50], truth.flies[50]]


def test_added_rows_bring_labels_to_every_field_in_one_step(project):
    project.journal.do(add_field("Size", ["big"], tags=False))
    project.field(2).do(actions.RenameClass(id_of(project.field(2), "pet"), "tame"))
    project.field(2).do(add_classes(["striped"]))
    before = said(project)
    more = zoo(3, 0, seed=1)[0].assign(kind=["cat", "", ""], flies=["", "no", ""])
    more = more.assign(traits=["pet;loud", "[]", ""], size=["", "", "small"])
    entry = add_rows(project, plan_addition(project, table_of(more)))
    assert describe(project.log, entry) == "Added 3 rows with 5 labels"
    reopened = Project(project.path)
    new = [{row: own for row, own in field.items() if row >= 60} for field in said(reopened)]
    none = {"furry": False, "tame": False, "loud": False}
    tags = {60: none | {"tame": True, "loud": True}, 61: none}
    assert new == [{60: "cat"}, {61: "no"}, tags, {62: "small"}]
    assert len(reopened.field(3).snapshot().predictions()) == 63
    reopened.do(actions.Undo())
    assert said(reopened) == before


def test_an_export_can_be_added_to_its_project(tmp_path, project):
    give_one_tag(project.field(2), 30, "pet")
    before = said(project)
    add_rows(project, plan_addition(project, table_of(export(tmp_path))))
    assert said(project) == [own | {row + 60: own[row] for row in own} for own in before]


def test_a_column_that_looks_like_tags_becomes_classes_only_on_request(tmp_path, capsys):
    def propagated(path, *flags):
        code = main(["propagate", str(path), "-o", str(tmp_path / "out.jsonl"), *flags])
        message = capsys.readouterr().err
        out = None if code else pd.read_json(tmp_path / "out.jsonl", lines=True).sslviz_label[6]
        return out, message

    path = CASES / "doccano_multi.csv"
    found, message = propagated(path)
    assert found == ["billing", "login"] and "--role label=label" in message
    assert propagated(path, "--role", "label=label")[0] == "billing#login"
    found, message = propagated(path, "--label-column", "label")
    assert found is None and "Row 7" in message and "--tags-column" in message
    pd.read_csv(path).rename(columns={"label": "about"}).to_csv(tmp_path / "a.csv", index=False)
    assert "add --tags-column about" in propagated(tmp_path / "a.csv")[1]

    project = Project(create_project(load(CASES / "plain.csv")))
    with pytest.raises(InputError, match="looks like tags"):
        plan_addition(project, table_of(pd.read_csv(path)))


def test_the_sample_of_tags_knows_its_answers_through_renames_and_deletions():
    sample = load_sample("messages")
    project = Project(create_project(sample))
    project.do(actions.RenameClass(id_of(project, "refund"), "money"))
    project.do(actions.DeleteClass(id_of(project, "urgent")))
    right = [{n.replace("refund", "money") for n in own} - {"urgent"} for own in sample.answers]
    now = project.snapshot()
    answers = [now.answers.of(row, now.state) for row in range(len(sample))]
    assert list(map(set, answers)) == right

    project.do(tag_by_name(range(80), answers[:80], source="sample"))
    now = project.settled()
    agree = [set(own) == tags for own, tags in zip(now.predictions().label, right, strict=True)]
    assert now.answers.accuracy(now) == np.mean(agree) > 0.4
    view = project.tag(id_of(project, "money")).snapshot()
    applies = [view.answers.of(row, view.state) == "money" for row in range(len(sample))]
    assert applies == ["money" in tags for tags in right]
    assert "money" in excerpt(now, project.map.layout).names
