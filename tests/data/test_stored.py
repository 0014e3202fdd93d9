"""The stored feature pipeline, and a data set packed for the project file."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sslviz.data import Pipeline, load_sample, pack, prepare, read_table, unpack
from sslviz.errors import InputError
from tests.data.making import album, dense, read_text, saved, table_of

RECORDS = """
{"id": "007", "mass": 1.5, "town": "Köln", "text": "my card is lost", "label": "card"}
{"id": 8, "mass": null, "town": "Nice", "text": "my card was stolen"}
{"id": [9], "mass": 4.5, "town": "Köln", "text": "the transfer is late", "label": "NA"}
{"id": null, "mass": 3, "town": "Nice", "text": "zxqv"}
"""
# Version 1 of the format: these tables, packed, with a folder of parts for each.
FIXTURE = Path(__file__).with_name("packed-1.zip")
TABLES = {
    "records": lambda: read_text(RECORDS, "records.jsonl"),
    "pictures": lambda: album(blue=["navy"], red=["red", "pink"]),
    "array": lambda: read_table(saved(np.savez, X=np.eye(3), y=[1, 2, 1]), name="array.npz"),
    "gappy": lambda: read_table(saved(np.save, [[1, np.nan], [2, 3], [4, 5]]), name="gappy.npy"),
    "vectors": lambda: table_of(vector=[[1, 2, 3], [4, 5, 6.5]], label=["a", ""]),
}


def stored_parts(kind):
    with zipfile.ZipFile(FIXTURE) as archive:
        return {
            part.name: part.read_bytes() for part in zipfile.Path(archive, f"{kind}/").iterdir()
        }


@pytest.mark.parametrize("kind", TABLES)
def test_packing_loses_nothing(kind):
    dataset = prepare(TABLES[kind]())
    back = unpack(pack(dataset))
    pd.testing.assert_frame_equal(back.table.frame, dataset.table.frame, check_column_type=False)
    np.testing.assert_array_equal(dense(back.features), dense(dataset.features))
    assert back.labels.tolist() == dataset.labels.tolist()
    for name in ("name", "roles", "pipeline", "distance", "notes"):
        assert getattr(back, name) == getattr(dataset, name)
    assert list(map(back.item, range(len(back)))) == list(map(dataset.item, range(len(dataset))))


def test_a_sample_keeps_its_answers_and_layout():
    sample = load_sample("digits")
    back = unpack(pack(sample))
    assert back.answers.tolist() == sample.answers.tolist()
    assert back.item(5) == sample.item(5)
    np.testing.assert_array_equal(back.layout, sample.layout)


@pytest.mark.parametrize("kind", TABLES)
def test_version_1_still_gives_its_rows_their_features(kind):
    dataset, table = unpack(stored_parts(kind)), TABLES[kind]()
    pd.testing.assert_frame_equal(dataset.table.frame, table.frame, check_column_type=False)
    again = dataset.pipeline.transform(table)
    np.testing.assert_allclose(dense(again), dense(dataset.features), atol=1e-5)


def test_version_1_keeps_its_labels_and_roles():
    dataset = unpack(stored_parts("records"))
    assert dataset.labels.tolist() == ["card", None, "NA", None]
    assert list(dataset.roles.values()) == ["shown", "number", "category", "text", "label"]


@pytest.mark.parametrize("part", ["about", "pipeline"])
def test_a_newer_version_is_refused(part):
    parts = stored_parts("records")
    parts[part] = json.dumps(json.loads(parts[part]) | {"version": 99}).encode()
    with pytest.raises(InputError, match="newer sslviz"):
        unpack(parts)


@pytest.mark.parametrize("part", ["about", "pipeline", "columns", "arrays", "pictures"])
def test_a_part_that_is_cut_short_is_refused(part):
    parts = stored_parts("pictures")
    with pytest.raises(InputError, match="damaged"):
        unpack(parts | {part: parts[part][: len(parts[part]) // 2]})


def test_a_pipeline_can_name_only_known_encoders():
    stored = {"version": 1, "encoders": [{"kind": "builtins.print", "weight": 1}]}
    with pytest.raises(InputError, match="damaged"):
        Pipeline.from_bytes(json.dumps(stored).encode())


def test_a_text_encoder_is_stored_under_the_keys_of_earlier_releases():
    step = {"kind": "words", "weight": 1.0, "columns": ["text"], "words": {"card": 1.5}}
    stored = {"version": 1, "encoders": [step | {"runs": {" ca": 1.0}, "loners": ["zxqv"]}]}
    pipeline = Pipeline.from_bytes(json.dumps(stored).encode())
    assert pipeline.feature_names == ["card", "‹ ca›", "“zxqv”"]
    assert json.loads(pipeline.to_bytes()) == stored | {"version": 2}
