import csv
import datetime
import gc
import io
import json
import resource
import sys

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sslviz.data import Table, prepare, read_table, table_bytes, write_table
from sslviz.errors import InputError
from sslviz.table.cells import TEXT, as_text
from tests.data.making import read_text, saved

FORMULAS = ["=1+1", "+SUM(A1)", "-1+A1", "@A1", "\t=1+1", " =3"]
PLAIN = ["-1", "+2.5", " -4", "-1e-3", "a=b", "'tis", "007", "#N/A"]
TABLES = [".csv", ".xlsx", ".parquet", ".jsonl", ".json"]


def export(cells, **others):
    """The frame of an export in which every row was labeled with its own cell."""
    columns = {"text": cells, **others, "sslviz_label": cells, "sslviz_source": "human"}
    return pd.DataFrame(columns, dtype=TEXT).assign(sslviz_confidence=np.nan)


def again(frame, suffix):
    typed = Table("typed.parquet", frame)
    return read_table(table_bytes(frame, suffix, table=typed), name=f"export{suffix}")


def test_csv_guards_formulas_and_nothing_else():
    content = table_bytes(export(FORMULAS + PLAIN, **{"=name": "é"}), ".csv")
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8"), newline=""))
    assert header[:2] == ["text", "'=name"]
    assert [row[0] for row in rows] == [f"'{cell}" for cell in FORMULAS] + PLAIN
    assert rows[0][1:] == ["é", "'=1+1", "human", ""]


def test_excel_holds_text_as_text_and_numbers_as_numbers():
    content = table_bytes(export(FORMULAS + PLAIN, **{"=name": "2.5"}), ".xlsx")
    text, numbers, *_ = openpyxl.load_workbook(io.BytesIO(content)).active.columns
    assert [cell.value for cell in text[1:]] == FORMULAS + PLAIN
    assert {cell.data_type for cell in (*text, numbers[0])} == {"s"}
    assert numbers[1].value == 2.5


def test_json_lines_are_strict_json():
    content = table_bytes(pd.DataFrame({"x": [1.5, np.nan, np.inf]}), ".jsonl")
    assert [json.loads(line)["x"] for line in content.splitlines()] == [1.5, None, "inf"]


@pytest.mark.parametrize("suffix", TABLES)
@given(cells=st.lists(st.text("=+-@'\"\t\r\n ,;|.01eé😀", max_size=6), min_size=1, max_size=6))
@example(
    cells=["'=1", "''=1", "'-1", "_x0041_", "<r>a</r>", " ", "bell\x07", "12345678901234567890"]
)
def test_any_text_comes_back(suffix, cells):
    frame = again(export(cells), suffix).frame
    assert as_text(frame["text"]).tolist() == as_text(frame["sslviz_label"]).tolist() == cells


@pytest.mark.parametrize("suffix", TABLES)
def test_importing_an_export_takes_only_the_given_labels(suffix):
    frame = pd.DataFrame(
        {
            "x": [0.5, 1.5, 2.5, 3.5, 4.5, 5.5],
            "animal": [None, "=dog", None, None, None, None],
            "sslviz_label": ["-1", "=dog", "NA", "-1", "=dog", None],
            "sslviz_source": ["human", "imported", "sample", "propagated", "model", "unreached"],
            "sslviz_confidence": [None, None, None, 0.9, 0.4, None],
        }
    )
    dataset = prepare(again(frame, suffix))
    assert dataset.labels.tolist() == ["-1", "=dog", "NA", None, None, None]
    assert dataset.feature_names == ["x"]
    assert dataset.item(1).fields == [("x", "1.5")]


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "labels.xlsx"
    path.write_bytes(b"earlier")
    with pytest.raises(InputError, match="Use CSV or Parquet"):
        write_table(export(["long " * 10_000]), path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_csv_for_excel_differs_by_its_mark_alone():
    frame = export(["Café"])
    assert table_bytes(frame, "csv").startswith(b"text,")
    assert table_bytes(frame, "excel-csv") == b"\xef\xbb\xbf" + table_bytes(frame, "csv")


READERS = {
    "xlsx": lambda file: [row[0] for row in openpyxl.load_workbook(file).active.values][1:],
    "parquet": lambda file: pq.read_table(file)["x"].to_pylist(),
    "jsonl": lambda file: [json.loads(line)["x"] for line in file],
}


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("3|-12|", [3, -12, None]),
        ("1.50|2.25|NA", [1.5, 2.25, None]),
        ("3.0|1e-05|0.30000000000000004", [3, 0.00001, 0.1 + 0.2]),
        ("1,5|2|-0,25", [1.5, 2, -0.25]),
        ("007|8|9", None),
        ("1.1|1.10|1.2", None),
        ("+4420|5|6", None),
        ("12E3|5|6", None),
        ("4000123412341234|5|6", None),
        ("0.12345678901234567891|5|6", None),
    ],
)
def test_numbers_are_written_as_numbers_where_nothing_is_lost(kind, cells, values):
    table = read_text("x;sslviz_label\n" + "".join(f"{cell};1\n" for cell in cells.split("|")))
    content = table_bytes(table.frame, kind, table=table)
    assert READERS[kind](io.BytesIO(content)) == (values or cells.split("|"))
    assert read_table(content, name=f"a.{kind}").frame["sslviz_label"].tolist() == ["1"] * 3


def test_a_text_that_its_file_called_a_text_stays_one():
    table = read_text('{"x": "12"}\n{"x": "13"}', "a.jsonl")
    assert table_bytes(table.frame, "jsonl", table=table) == b'{"x": "12"}\n{"x": "13"}\n'


def test_excel_keeps_early_dates_as_text_and_cuts_nothing():
    days = pd.DataFrame({"x": pd.to_datetime(["1850-02-03", "1950-02-03"])})
    written = READERS["xlsx"](io.BytesIO(table_bytes(days, "xlsx")))
    assert written == ["1850-02-03", datetime.datetime(1950, 2, 3)]
    assert again(export(["a line\r\n" * 4000]), ".xlsx").frame["text"][0] == "a line\r\n" * 4000
    with pytest.raises(InputError, match="32,767 characters"):
        table_bytes(export(["😀" * 16_384]), "xlsx")


def test_excel_keeps_truth_values_and_days():
    frame = pd.DataFrame({"x": [True, datetime.date(2026, 1, 5), 10**14, 1e22]}, dtype=object)
    written = READERS["xlsx"](io.BytesIO(table_bytes(frame, "xlsx")))
    assert list(map(str, written)) == ["True", "2026-01-05 00:00:00", str(10**14), "1e+22"]


def test_the_values_of_parquet_survive():
    cells = pa.Table.from_pandas(pd.DataFrame({"month": [pd.Period("2020-01", "M")]}))
    for name, column in {
        "until": pa.array([datetime.datetime(9999, 12, 31)], pa.timestamp("us")),
        "word": pa.array(["Café".encode()]),
        "raw": pa.array([b"\0\xff"]),
        "nested": pa.array([{"scores": [1.5, np.nan]}]),
    }.items():
        cells = cells.append_column(name, column)
    content = saved(lambda file: pq.write_table(cells, file, use_deprecated_int96_timestamps=True))
    frame = read_table(content, name="a.parquet").frame
    right = {"month": "2020-01", "until": "9999-12-31", "word": "Café", "raw": "AP8="}
    assert json.loads(table_bytes(frame, "jsonl")) == right | {"nested": {"scores": [1.5, None]}}
    row = next(csv.DictReader(io.StringIO(table_bytes(frame, "csv").decode())))
    assert row == right | {"nested": '{"scores": [1.5, null]}'}


@pytest.mark.parametrize("rows", [1, 100, 2000])
def test_a_workbook_on_a_full_disk_fails_with_one_message(rows, tmp_path, monkeypatch):
    printed, limit = [], resource.getrlimit(resource.RLIMIT_FSIZE)
    monkeypatch.setattr(sys, "unraisablehook", printed.append)
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, limit[1]))
    try:
        with pytest.raises(InputError, match="Cannot write"):
            write_table(pd.DataFrame({"x": range(rows)}), tmp_path / "a.xlsx")
        gc.collect()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert not printed
