"""This module stores a `Dataset` as named parts in JSON, Arrow and NumPy's format, never pickle."""

import io
import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from sslviz import arrays
from sslviz.arrays import Array
from sslviz.data.dataset import Dataset
from sslviz.data.fields import FieldData
from sslviz.errors import InputError, check_version
from sslviz.features import pipeline
from sslviz.features.pipeline import Pipeline
from sslviz.io.roles import Role
from sslviz.table import limits
from sslviz.table.cells import cell_text, decoded_size, from_arrow
from sslviz.table.lazy import LazyMedia
from sslviz.table.media import MEDIA, PICTURES
from sslviz.table.originals import Original
from sslviz.table.table import Table

VERSION = 1

Stretch = Callable[[int, int], bytes]


def pack(dataset: Dataset) -> dict[str, bytes]:
    dataset = dataset.of_field(0)
    table, X = dataset.table, dataset.features
    stored: dict[str, Array | None] = {"array": table.array, "layout": dataset.layout}
    stored["side"] = dataset.side
    if not isinstance(X, np.ndarray):
        stored |= {"data": X.data, "indices": X.indices, "indptr": X.indptr}
    elif table.array is None or not np.may_share_memory(X, table.array):
        stored["features"] = X
    classes = _store_labels(dataset, "", stored)
    further = {
        id: {"name": each.field_name, "has_tags": each.has_tags, "columns": each.columns}
        | {"listed": each.classes, "earlier_names": each.earlier_names}
        | {"classes": _store_labels(each, f"/{id}", stored)}
        for id, each in dataset.other_fields.items()
    }
    media = io.BytesIO()  # Clips are stored under the same names as pictures.
    if table.media is not None:
        stored["picture_ends"] = np.cumsum([0, *map(media.write, table.media)])
    about = {
        "version": VERSION,
        "name": dataset.name,
        "file": table.name,
        "shape": X.shape,
        "mixed": [name for name, cells in table.frame.items() if cells.dtype == object],
        "roles": dataset.roles,
        "distance": dataset.distance,
        "classes": classes,
        "picture_shape": dataset.picture_shape,
        "display_column": dataset.display_column,
        "notes": dataset.notes,
    }
    stated: dict[str, Any] = {"listed": dataset.classes, "unlabeled": dataset.unlabeled}
    stated |= {"earlier_names": dataset.earlier_names, "confidences": dataset.confidences}
    stated |= {"field_name": dataset.field_name, "has_tags": dataset.has_tags, "fields": further}
    stated["medium"] = "" if table.medium == PICTURES else table.medium.noun
    about |= {key: value for key, value in stated.items() if value}
    places = (
        {"originals": json.dumps(table.originals).encode()} if any(table.originals or ()) else {}
    )
    return places | {
        "about": json.dumps(about).encode(),
        "pipeline": dataset.pipeline.to_bytes(),
        "columns": _frame_bytes(table.frame),
        "arrays": arrays.to_bytes({key: a for key, a in stored.items() if a is not None}),
        "pictures": media.getvalue(),
    }


def unpack(parts: Mapping[str, bytes], stretch: Stretch | None = None) -> Dataset:
    """Rebuild a dataset. If given, `stretch(start, end)` reads the part "pictures" on demand."""
    try:
        return _unpack(parts, stretch or (lambda start, end: parts["pictures"][start:end]))
    except InputError:
        raise
    except MemoryError as error:
        raise limits.out_of_memory("the project") from error
    except Exception as error:  # JSON, zip, NumPy and Arrow each have their own.
        raise InputError("The project's data is damaged. Open another copy of it.") from error


def is_from_earlier_release(parts: Mapping[str, bytes]) -> bool:
    """Say whether the features were made by an earlier version of the pipeline."""
    return not parts.get("pipeline", b"").startswith(b'{"version":%d,' % pipeline.VERSION)


def _unpack(parts: Mapping[str, bytes], stretch: Stretch) -> Dataset:
    about = json.loads(parts["about"])
    check_version("This data", about["version"], VERSION)
    stored = arrays.from_bytes(parts["arrays"])
    shape = tuple(about["shape"])
    if "indptr" in stored:
        X = sparse.csr_array((stored["data"], stored["indices"], stored["indptr"]), shape)
        X.check_format()
    else:
        X = stored["features" if "features" in stored else "array"]
        X = X if X.shape == shape else X.reshape(shape)
    media, medium = None, MEDIA[about.get("medium", PICTURES.noun)]
    if "picture_ends" in stored:
        ends = stored["picture_ends"].tolist()
        media = LazyMedia(len(ends) - 1, lambda row: stretch(ends[row], ends[row + 1]))
        if ends[-1] and not stretch(ends[-1] - 1, ends[-1]):
            raise ValueError("The pictures are cut short.")
    originals = [each and Original(*each) for each in json.loads(parts.get("originals", b"[]"))]
    frame = _frame(parts["columns"], about["mixed"], shape[0])
    names = _stored_labels(about["classes"], "", stored)
    further = {
        int(id): FieldData(
            **_stored_labels(each["classes"], f"/{id}", stored),
            classes=each["listed"],
            earlier_names=tuple(each["earlier_names"]),
            field_name=each["name"],
            has_tags=each["has_tags"],
            columns=tuple(each["columns"]),
        )
        for id, each in about.get("fields", {}).items()
    }
    return Dataset(
        name=about["name"],
        table=Table(
            about["file"],
            frame,
            stored.get("array"),
            media,
            originals=originals or None,
            medium=medium,
        ),
        roles={name: Role(role) for name, role in about["roles"].items()},
        pipeline=Pipeline.from_bytes(parts["pipeline"]),
        features=X,
        distance=about["distance"],
        labels=names["labels"],
        answers=names.get("answers"),
        layout=stored.get("layout"),
        side=stored.get("side"),
        picture_shape=about["picture_shape"] and tuple(about["picture_shape"]),
        confidences=dict(about.get("confidences", {})),
        display_column=about["display_column"],
        notes=about["notes"],
        classes=about.get("listed", {}),
        unlabeled=tuple(about.get("unlabeled", ())),
        earlier_names=tuple(about.get("earlier_names", ())),
        field_name=about.get("field_name", ""),
        has_tags=about.get("has_tags", False),
        other_fields=further,
    )


def _store_labels(
    field: Dataset | FieldData, ending: str, stored: dict[str, Array | None]
) -> dict[str, list[Any]]:
    """Put the codes of a field's labels and answers among the arrays, and return their meanings."""
    classes = {}
    for key, names in (("labels", field.labels), ("answers", field.answers)):
        if names is not None:
            codes, distinct = pd.factorize(names)
            stored[key + ending], classes[key] = codes.astype(np.int32), list(distinct)
    return classes


def _stored_labels(
    classes: Mapping[str, list[Any]], ending: str, stored: Mapping[str, Array]
) -> dict[str, Any]:
    found = {}
    for key, distinct in classes.items():
        labels = (tuple(each) if isinstance(each, list) else each for each in [*distinct, None])
        found[key] = np.fromiter(labels, object)[stored[key + ending]]
    return found


def _frame_bytes(frame: pd.DataFrame) -> bytes:
    """Return an Arrow stream, in which a column of mixed types is JSON text."""
    encode = json.JSONEncoder(default=cell_text).encode
    columns = {
        name: pa.array([encode(v) for v in cells] if cells.dtype == object else cells)
        for name, cells in frame.items()
    }
    content, sink = pa.table(columns), pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_stream(sink, content.schema, options=options) as stream:
        stream.write_table(content)
    return sink.getvalue().to_pybytes()


def _frame(stored: bytes, mixed: list[str], rows: int) -> pd.DataFrame:
    content = pa.ipc.open_stream(stored).read_all()
    content.validate(full=True)
    if limits.CONFINED:  # Elsewhere, a project that was once made must always open.
        limits.check_bytes(decoded_size(content), "The project's texts take")
    columns = {name: from_arrow(content[name]) for name in content.column_names}
    for name in mixed:
        columns[name] = pd.Series([json.loads(cell) for cell in columns[name]], dtype=object)
    return pd.DataFrame(columns, pd.RangeIndex(rows), copy=False)
