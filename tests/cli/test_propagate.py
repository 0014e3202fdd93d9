"""`sslviz propagate`, on the files in tests/cases and on bad input."""

import codecs
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sslviz import Labeler
from sslviz.cli import main
from sslviz.data import load
from sslviz.graph import GraphSettings, build_graph
from sslviz.graph.layout import pca_layout

CASES = Path(__file__).parents[1] / "cases"
ADDED = ["sslviz_label", "sslviz_source", "sslviz_confidence", "sslviz_predicted"]


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.fixture
def propagate(tmp_path):
    def propagate(file, *flags):
        output = tmp_path / "out.csv"
        arguments = [CASES / file, "-o", output, *flags]
        assert main(["propagate", *map(str, arguments)]) == 0
        return read(output)

    return propagate


def labeler_of(file):
    dataset = load(CASES / file)
    labeler = Labeler(dataset.features)
    for row in np.flatnonzero(pd.notna(dataset.labels)):
        labeler.label(row, dataset.labels[row])
    return labeler


def places(file):
    dataset = load(CASES / file)
    graph = build_graph(dataset.features, GraphSettings(distance=dataset.distance))
    return pca_layout(graph)[graph.node_of]


def test_an_island_is_unreached_and_asked_about_next(propagate):
    out = propagate("island.csv")
    assert out.sslviz_label.tolist() == ["cat"] * 30 + ["dog"] * 30 + [""] * 30
    assert set(out.sslviz_source[60:]) == {"unreached"}
    assert ((out.sslviz_source == "imported") == (out.label != "")).all()
    assert ((out.sslviz_source == "propagated") == (out.sslviz_confidence != "")).all()
    assert labeler_of("island.csv").suggest() >= 60


def test_an_outlier_takes_the_nearer_class(propagate):
    assert propagate("outlier.csv").sslviz_label.tolist() == ["cat"] * 30 + ["dog"] * 31


def test_copies_share_a_label_a_place_and_a_question(propagate):
    assert propagate("duplicates.csv").sslviz_label.tolist() == ["cat"] * 30 + ["dog"] * 230
    assert len(np.unique(places("duplicates.csv")[60:], axis=0)) == 1
    labeler, asked = labeler_of("duplicates.csv"), []
    while (row := labeler.suggest()) is not None:
        labeler.label(row, "cat" if row < 30 else "dog")
        asked.append(row)
    assert sum(row >= 60 for row in asked) <= 1


def test_odd_names_are_classes_and_ids_are_kept(propagate, capsys):
    out = propagate("odd_names.csv")
    assert out.sslviz_label.tolist() == ["NA"] * 30 + ["None"] * 30 + ["-1"] * 30
    assert out.drop(columns=ADDED).equals(read(CASES / "odd_names.csv"))
    assert "  number:   'x', 'y'\n" in capsys.readouterr().err


def test_a_german_spreadsheet(propagate):
    labels = propagate("spreadsheet_export.csv").sslviz_label
    assert labels.tolist() == ["Gemüse"] * 30 + ["Café"] * 30


def test_gaps_are_filled_and_reported(propagate, capsys):
    assert propagate("gaps.csv").sslviz_label.tolist() == ["cat"] * 30 + ["dog"] * 30
    said = capsys.readouterr().err
    for words in ("Filled 2 gaps", "Left out 'empty'", "Left out 'constant'"):
        assert words in said


def test_three_rows(propagate):
    assert propagate("three_rows.csv").sslviz_label.tolist() == ["cat", "cat", "dog"]
    assert len(np.unique(places("three_rows.csv"), axis=0)) == 3


def test_awkward_text(propagate):
    out = propagate("awkward_text.csv")
    assert out.sslviz_label[:32].tolist() == ["card"] * 16 + ["transfer"] * 16
    assert out.sslviz_source[32:34].tolist() == ["unreached"] * 2
    assert out.text[34:].tolist() == [
        "'=1+1",
        "<b>my card</b> **is** lost",
        'a, "quoted"\nline about my card',
    ]
    assert np.isfinite(places("awkward_text.csv")).all()


@pytest.mark.parametrize("file", ["island.csv", "awkward_text.csv", "spreadsheet_export.csv"])
def test_its_own_output_gives_the_same_again(file, propagate, tmp_path):
    first = propagate(file)
    export = (tmp_path / "out.csv").rename(tmp_path / "export.csv")
    assert propagate(export, "--label-column", "sslviz_label").equals(first)


@pytest.mark.parametrize("blanks", [1, 10])
def test_a_few_blanks_in_one_class_all_take_that_class(blanks, propagate, tmp_path):
    frame = read(CASES / "island.csv")[:60]
    frame["label"] = ["cat"] * 30 + ["dog"] * (30 - blanks) + [""] * blanks
    frame.to_csv(tmp_path / "in.csv", index=False)
    assert propagate(tmp_path / "in.csv").sslviz_label.tolist() == ["cat"] * 30 + ["dog"] * 30


def test_flags_replace_the_guesses(propagate, tmp_path):
    file, array = tmp_path / "in.csv", tmp_path / "own.npy"
    file.write_text("a,b,kind\n0,0,cat\n1,900,\n10,1000,dog\n")
    np.save(array, [[1, 0], [1, 0.1], [0, 1]])

    def middle(*flags):
        return propagate(file, "--label-column", "kind", *flags).sslviz_label[1]

    assert middle("--same-unit") == middle("--role", "a=ignored") == "dog"
    assert middle("--role", "b=shown") == middle("--embeddings", array) == "cat"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no file"),
        (b"", "is empty"),
        (b" \r\n\r\n", "is empty"),
        (codecs.BOM_UTF8, "is empty"),
        (codecs.BOM_UTF16_LE, "is empty"),
        (b"x,y,label\n", "no rows"),
        (np.random.default_rng(0).bytes(2000), "not text"),
        (bytes(range(1, 32)) * 20, "no column 'label'"),
        (b"x,y\n1,2\n3,4\n", "no column 'label'"),
        (b"x,label\n1,\n3,\n", "no label to spread"),
    ],
    ids=range(10),
)
def test_bad_input_exits_2_with_one_message(content, cause, tmp_path, capsys, caplog):
    file, output = tmp_path / "in.csv", tmp_path / "out.csv"
    if content is not None:
        file.write_bytes(content)
    assert main(["propagate", str(file), "--label-column", "label", "-o", str(output)]) == 2
    out, err = capsys.readouterr()
    (message,) = err.splitlines()
    assert cause in message
    assert not (out or caplog.records or output.exists())


@pytest.mark.parametrize(("output", "cause"), [("out.pdf", ".xlsx"), ("no/out.csv", "folder")])
def test_a_bad_output_is_refused_before_any_work(output, cause, tmp_path, capsys):
    assert main(["propagate", str(CASES / "island.csv"), "-o", str(tmp_path / output)]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message


def alternating(rows, *classes):
    return list(classes) * (rows // 2)


@pytest.mark.parametrize(
    ("file", "flags", "classes", "given", "said"),
    [
        ("list_labels.jsonl", "", ("food", "sport"), 6, ""),
        ("array.json", "", ("food", "sport"), 6, ""),
        ("comma_table.txt", "", ("food", "sport"), 6, "--lines texts"),
        ("float_labels.csv", "", ("0", "1"), 6, "'1.0' as '1'"),
        ("minus_one.csv", "--label-column included --unlabeled -1", ("0", "1"), 6, "34 rows"),
        ("minus_one.npz", "--unlabeled -1", ("0", "1"), 6, "34 rows"),
    ],
)
def test_labels_as_people_write_them(file, flags, classes, given, said, propagate, capsys):
    out = propagate(f"files/{file}", *flags.split())
    assert out.sslviz_label.tolist() == alternating(40, *classes)
    assert out.sslviz_source.tolist() == ["imported"] * given + ["propagated"] * (40 - given)
    assert said in capsys.readouterr().err


def test_minus_one_is_a_class_and_the_flag_is_named(propagate, capsys):
    assert propagate("files/minus_one.npz").sslviz_label[6:].tolist() == ["-1"] * 34
    said = capsys.readouterr().err
    assert "Nothing in 'y' is blank" in said
    assert "--unlabeled -1" in said


@pytest.mark.parametrize(
    ("folder", "classes", "given", "said"),
    [
        ("unlabeled_folder", ("red", "blue"), 4, "'unlabeled' as no label"),
        ("nested_folders", ("red", "blue"), 8, "--folder-level 2"),
        ("sixteen_bit", ("dim", "bright"), 4, ""),
    ],
)
def test_folders_as_people_keep_them(folder, classes, given, said, propagate, capsys):
    out = propagate(f"files/{folder}").sort_values("file", key=lambda f: f.str.split("/").str[-1])
    assert out.sslviz_label.tolist() == alternating(24, *classes)
    assert (out.sslviz_source == "imported").sum() == given
    assert said in capsys.readouterr().err


def test_pictures_in_parquet(propagate):
    assert propagate("files/image_column.parquet").sslviz_label.tolist() == ["red", "blue"] * 12


@pytest.mark.parametrize("flags", [[], ["--label-column", "label"]])
def test_an_edited_export_keeps_its_corrections(flags, propagate, capsys):
    out = propagate("files/edited_export_with_predictions.csv", *flags)
    given = out.sslviz_label[out.sslviz_source == "imported"]
    assert given[6:].to_dict() == {10: "drink", 12: "drink"}
    assert "  text:     'text'\n" in capsys.readouterr().err


def test_an_older_export_says_which_edits_it_cannot_show(propagate, capsys):
    out = propagate("files/edited_export.csv")
    assert out.index[out.sslviz_source == "imported"].tolist() == [0, 1, 2, 3, 4, 5, 12]
    said = capsys.readouterr().err
    assert "no column 'sslviz_predicted'" in said and "'sslviz_source' to 'human'" in said


@pytest.mark.parametrize("features", ["words", "embeddings", "mixed", "numbers"])
def test_empty_rows_take_and_spread_no_class(features, propagate, tmp_path):
    frame = read(CASES / "files/empty_texts_one_labeled.csv")
    empty = (frame.abstract == "").to_numpy()
    rng, side = np.random.default_rng(0), np.arange(len(frame)) % 2
    vectors = (np.eye(3)[side] + 0.1 * rng.random((len(frame), 3))).round(3)
    if features == "embeddings":
        frame["vector"] = np.where(empty, "", list(map(str, vectors.tolist())))
    elif features != "words":
        frame[["x", "y"]] = np.where(empty[:, None], np.nan, vectors[:, :2])
    frame["guess"] = np.where(empty, "sport", "")
    frame.drop(columns=["abstract"] * (features == "numbers")).to_csv(tmp_path / "in.csv")
    out = propagate(tmp_path / "in.csv")
    assert sorted(out.sslviz_source[empty]) == ["imported"] + ["unreached"] * 9
    assert out.sslviz_label[~empty].tolist() == np.array(["food", "sport"])[side[~empty]].tolist()


def test_guesses_alone_are_enough(propagate):
    out = propagate("files/array.json", "--guess-column", "label")
    assert out.sslviz_label.tolist() == alternating(40, "food", "sport")
    assert set(out.sslviz_source) == {"propagated"}


def test_the_format_can_be_named(tmp_path):
    output = tmp_path / "tasks.json"
    flags = ["-o", str(output), "--format", "label-studio"]
    assert main(["propagate", str(CASES / "three_rows.csv"), *flags]) == 0
    predicted = json.loads(output.read_text())[1]["predictions"][0]["result"][0]
    assert predicted["value"] == {"choices": ["cat"]}
