import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sslviz import arrays
from sslviz.data import ImportOptions, Role, prepare, read_table
from sslviz.errors import InputError
from sslviz.models import Model, SSLMLPClassifier, learn_from, load_model
from sslviz.models.model_file import check_destination, save_model
from sslviz.project import Project, create_project

VERSION_1 = Path(__file__).with_name("version-1.sslviz-model")


def fruit():
    """Make small green items of the class -1, and large red ones of the class 1."""
    rows = [f"{10 + i / 7:.2f},green,{'-1' * (i < 3)}" for i in range(20)]
    rows += [f"{30 + i / 7:.2f},red,{'1' * (i < 3)}" for i in range(20)]
    table = read_table("\n".join(["size,colour,kind", *rows]).encode())
    return prepare(table, ImportOptions(label_column="kind"))


def quick(**settings):
    return SSLMLPClassifier(hidden_units=4, epochs=30, random_state=0, **settings)


def train_model(dataset, labels, kind="ssl-mlp", estimator=None):
    project = Project(create_project(replace(dataset, labels=labels)))
    return learn_from(dataset, project.settled(), kind=kind, estimator=estimator)


@pytest.fixture
def model():
    dataset = fruit()
    return train_model(dataset, dataset.labels, estimator=quick())


def test_it_labels_a_new_file_whose_columns_have_moved(model):
    found = model.predict(read_table(b"note,colour,size\nx,red,31\ny,green,11\nz,blue,9\n"))
    assert found["label"].tolist() == ["1", "-1", "-1"]
    assert set(found["source"]) == {"model"}


def test_confidence_is_low_between_the_classes_and_far_from_both(model):
    table = read_table(b"size,colour\n31,red\n21.3,blue\n900,red\n")
    usual, between, far = model.predict(table)["confidence"]
    assert 1 >= usual > between + 0.1
    assert far < 0.01


def test_a_missing_column_is_named(model):
    with pytest.raises(InputError, match="no column 'colour'"):
        model.predict(read_table(b"size,shade\n3,red\n"))


@pytest.mark.parametrize("kind", ["ssl-mlp", "logistic", "forest"])
def test_the_file_holds_all_of_the_model(kind, tmp_path):
    model = train_model(fruit(), fruit().labels, kind, quick())
    save_model(model, tmp_path / "m")
    loaded = load_model(tmp_path / "m")
    assert loaded.predict(fruit().table).equals(model.predict(fruit().table))
    assert (loaded.first.kind, loaded.first.recipe) == (kind, model.first.recipe)
    assert [path.name for path in tmp_path.glob("*") if path.is_file()] == ["m"]


def test_a_frame_is_predicted_by_its_index_without_streamlit_or_umap():
    frame = pd.DataFrame({"size": [31, 11, None], "colour": ["red", "green", None]}, list("xyz"))
    found = load_model(str(VERSION_1)).predict(frame)
    assert found["label"].fillna("").to_dict() == {"x": "1", "y": "-1", "z": ""}
    assert load_model(VERSION_1).predict(frame[:0]).columns.equals(found.columns)
    program = (
        f"import sys, pandas, sslviz; model = sslviz.load_model({str(VERSION_1)!r});"
        "model.predict(pandas.DataFrame({'size': [3], 'colour': ['red']}));"
        "print({'streamlit', 'umap', 'sslviz.features.pipeline'} & set(sys.modules))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert loaded.strip() == "{'sslviz.features.pipeline'}"


@pytest.mark.parametrize("kind", ["ssl-mlp", "logistic", "forest"])
def test_text_goes_through_the_file(kind):
    texts = [f"{a} {b}" for a in ("red", "ripe", "sour") for b in ("apple pie", "engine oil")]
    table = read_table("\n".join(["text,n", *(f"{text}," for text in texts)]).encode())
    dataset = prepare(table, ImportOptions({"text": Role.text}))
    labels = np.array(["food", "car", *[None] * 4])
    trained = train_model(dataset, labels, kind, quick())
    new = read_table(b"text,n\napple pie,1\nengine oil,2\nzzz,3\n,4\n")
    found = Model.from_bytes(trained.to_bytes()).predict(new)
    assert found["label"][:2].tolist() == ["food", "car"]
    assert found["confidence"][2] == 0
    assert found["source"].tolist() == ["model"] * 3 + ["unreached"]
    assert found.loc[3, ["label", "confidence"]].isna().all()


def test_version_1_still_predicts_what_it_did():
    found = load_model(VERSION_1).predict(read_table(b"size,colour\n31,red\n15,green\n"))
    assert found["label"].tolist() == ["1", "-1"]
    assert found["confidence"].tolist() == pytest.approx([0.95699, 0.93352], abs=1e-4)


@pytest.mark.parametrize("kind", ["ssl-mlp", "logistic", "forest"])
def test_version_2_still_predicts_what_it_did(kind):
    model = load_model(VERSION_1.with_name(f"version-2-{kind}.sslviz-model"))
    found = model.predict(pd.DataFrame({"size": [31, 11], "colour": ["red", "green"]}))
    assert model.first.kind == kind and found["label"].tolist() == ["1", "-1"]
    assert found["label_traits"].tolist() == [["ripe", "large"], []]
    assert found["source_later"].tolist() == ["unreached"] * 2
    assert found[["confidence", "confidence_traits"]].min(axis=None) > 0.8


def changed(**about):
    stored = arrays.from_bytes(VERSION_1.read_bytes())
    text = json.dumps(json.loads(stored["about"].tobytes()) | about)
    return arrays.to_bytes(stored | {"about": np.frombuffer(text.encode(), np.uint8)})


def test_a_newer_file_asks_for_an_upgrade():
    with pytest.raises(InputError, match="newer sslviz"):
        Model.from_bytes(changed(version=3))


@pytest.mark.parametrize(
    "stored",
    [
        b"",
        b"a,b\n1,2\n",
        arrays.to_bytes({"X": np.eye(2)}),
        changed(format="other"),
        changed(hidden_units=3),
        VERSION_1.read_bytes()[:-40],
    ],
    ids=["empty", "csv", "arrays", "format", "shape", "cut"],
)
def test_what_is_not_a_model_is_refused(stored):
    with pytest.raises(InputError, match="damaged, or is not a model"):
        Model.from_bytes(stored)


@given(st.integers(0, VERSION_1.stat().st_size - 1))
def test_a_flipped_byte_is_refused_or_harmless(place):
    stored = bytearray(VERSION_1.read_bytes())
    stored[place] ^= 0x55
    try:
        read = Model.from_bytes(bytes(stored))
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert read.to_bytes() == load_model(VERSION_1).to_bytes()


def test_one_class_is_too_few():
    with pytest.raises(InputError, match="two classes or more"):
        train_model(fruit(), np.array(["a"] + [None] * 39))


def test_only_a_model_is_overwritten(tmp_path):
    (tmp_path / "data.csv").write_text("a\n1\n")
    check_destination(VERSION_1)
    for path, cause in ((tmp_path / "data.csv", "is not a model"), (tmp_path, "is a folder")):
        with pytest.raises(InputError, match=cause):
            check_destination(path)
    with pytest.raises(InputError, match="folder does not exist"):
        check_destination(tmp_path / "nowhere" / "m")
