"""The files here are small, but claim to be large or would be large once they were decoded."""

import io
import json
import struct
import zlib
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from sslviz.data import pack, prepare, read_table, table_from_frame, unpack
from sslviz.errors import InputError
from sslviz.io import read
from sslviz.table import limits
from tests.data.making import picture, saved, zipped

FRAME = pd.DataFrame({"a": range(6), "b": range(6), "c": range(6)})
TABLES = {
    "a.csv": FRAME.to_csv(index=False).encode(),
    "a.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "a.xlsx": saved(FRAME.to_excel, index=False),
    "a.parquet": saved(FRAME.to_parquet),
}


def claiming(archive, size):
    """The zip, with every entry said to unpack to `size` bytes."""
    start, *entries = archive.split(b"PK\1\2")
    return b"PK\1\2".join([start, *(e[:20] + struct.pack("<I", size) + e[24:] for e in entries)])


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(("what", "size"), [("rows", 6), ("columns", 3), ("cells", 18)])
def test_a_table_may_reach_a_limit_but_not_pass_it(name, what, size, monkeypatch):
    monkeypatch.setattr(limits, "USUAL", limits.Limits(**{what: size}))
    assert len(read_table(TABLES[name], name=name)) == 6
    monkeypatch.setattr(limits, "USUAL", limits.Limits(**{what: size - 1}))
    with pytest.raises(InputError, match=f"more than {size - 1} {what}"):
        read_table(TABLES[name], name=name)


def test_a_file_is_refused_by_its_size(monkeypatch):
    monkeypatch.setattr(limits, "USUAL", limits.Limits(bytes=10))
    with pytest.raises(InputError, match=r"a\.csv is .* the limit"):
        read_table(TABLES["a.csv"], name="a.csv")


@pytest.mark.parametrize("name", ["a.zip", "a.npz", "a.xlsx"])
def test_a_zip_bomb_is_refused_unopened(name):
    bomb = claiming(zipped({"a.png": b"0", "b.png": b"0"}), 3_000_000_000)
    with pytest.raises(InputError, match=r"unpacks to 6 GB, and the limit is 4 GB"):
        read_table(bomb, name=name)


def test_a_zip_that_understates_its_size_is_not_unpacked_further():
    archive = claiming(zipped({"X.npy": saved(np.save, np.zeros((1000, 100)))}), 1000)
    with pytest.raises(InputError, match="damaged"):
        read_table(archive, name="a.npz")


def test_an_array_is_refused_by_its_header():
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    with pytest.raises(InputError, match=r"8,000 GB"):
        read_table(saved(np.lib.format.write_array_header_1_0, header), name="a.npy")


def test_a_stray_cell_far_away_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "x"
    with pytest.raises(InputError, match="cells"):
        read_table(saved(book.save), name="a.xlsx")


@pytest.mark.parametrize("side", [12_000, 60_000])
def test_a_picture_is_refused_by_its_header(side):
    small = picture("red")
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    huge = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    with pytest.raises(InputError, match=r"huge\.png has more than 120,000,000 pixels"):
        read_table(zipped({"huge.png": huge}), name="a.zip")


def test_pictures_are_counted_before_any_is_opened(monkeypatch):
    monkeypatch.setattr(limits, "USUAL", limits.Limits(pictures=2))
    with pytest.raises(InputError, match="more than 2 pictures"):
        read_table(zipped({f"{n}.png": b"" for n in range(3)}), name="a.zip")


@pytest.fixture
def classroom(monkeypatch):
    monkeypatch.setattr(limits, "CONFINED", True)


def repeated(text, rows):
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [text])


def parquet(cells, **options):
    return saved(lambda file: pq.write_table(pa.table({"x": cells}), file, **options))


PREFIXES = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
PARQUET_BOMBS = {
    "texts": lambda: parquet(repeated("a" * 900_000, 12_000), store_schema=False),
    "categories": lambda: parquet(repeated("a" * 30_000, 10_000)),
    "bytes": lambda: parquet(pa.StructArray.from_arrays([repeated(b"a" * 30_000, 10_000)], "b")),
    "one list": lambda: parquet(
        pa.ListArray.from_arrays([0, 10_000], repeated("a" * 30_000, 10_000))
    ),
    "numbers": lambda: parquet(pa.ListArray.from_arrays([0, 4_000_000], np.zeros(4_000_000))),
    "fixed width": lambda: parquet(pa.array([b"a" * 30_000] * 1000, pa.binary(30_000))),
    "prefixes": lambda: parquet(["a" * 30_000] * 1000, **PREFIXES),
}


@pytest.mark.parametrize("kind", PARQUET_BOMBS)
def test_parquet_is_refused_by_what_it_decodes_to(kind, classroom, monkeypatch):
    content = PARQUET_BOMBS[kind]()
    assert len(content) < 100_000
    monkeypatch.delattr(pq.ParquetFile, "read")
    with pytest.raises(InputError, match=r"a\.parquet unpacks to .* the limit is 25 MB"):
        read_table(content, name="a.parquet")


@pytest.mark.parametrize("options", [{}, PREFIXES])
def test_parquet_that_decodes_to_less_than_the_limit_is_read(options, classroom):
    cells = ["a" * 30_000, None, "b"] * 800
    table = read_table(parquet(cells, **options), name="a.parquet")
    assert table.frame["x"].str.len().sum() == 30_001 * 800


def test_a_workbook_is_refused_by_its_shared_texts(classroom):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write_column("A1", ["a" * 30_000] * 1000)
    with pytest.raises(InputError, match=r"a\.xlsx unpacks to at least 30 MB"):
        read_table(file.getvalue(), name="a.xlsx")
    with pytest.raises(InputError, match=r"not saved as \.xlsx"):
        read_table(Path(__file__).with_name("excel-97.xls"))


def test_a_name_that_every_task_would_repeat_is_refused(classroom):
    result = {"from_name": "a" * 30_000, "type": "choices", "value": {"choices": ["x"]}}
    tasks = [{"data": {}, "annotations": [{"result": [result]}]}, *[{"data": {}}] * 999]
    with pytest.raises(InputError, match="30 MB, and the limit is 25 MB"):
        read_table(json.dumps(tasks).encode(), name="a.json")


def test_only_a_classroom_refuses_a_stored_project(monkeypatch):
    parts = pack(prepare(table_from_frame(pd.DataFrame({"x": [1, 5], "id": ["a" * 600, "b"]}))))
    monkeypatch.setattr(limits, "USUAL", limits.Limits(bytes=500, cell_bytes=500))
    monkeypatch.setattr(limits, "CLASSROOM", limits.USUAL)
    assert len(unpack(parts)) == 2
    monkeypatch.setattr(limits, "CONFINED", True)
    with pytest.raises(InputError, match="project's texts take"):
        unpack(parts)


def files_with(cell):
    frame = pd.DataFrame({"text": ["short"] * 150 + [cell], "x": range(151)})
    return {
        "late.csv": frame.to_csv(index=False).encode(),
        "early.csv": frame[::-1].to_csv(index=False).encode(),
        "a.txt": "\n".join(frame["text"]).encode(),
        "a.json": frame.to_json(orient="records").encode(),
        "list.json": json.dumps([{"x": [cell]}]).encode(),
        "mixed.json": json.dumps([{"x": cell}, {"x": 1}]).encode(),
        "a.xlsx": saved(frame.to_excel),
        "a.parquet": saved(frame.to_parquet),
        "a.npz": saved(np.savez, X=np.zeros(1), text=[cell]),
        "a.ris": f"TY  - JOUR\nTI  - {cell}\nER  - \n".encode(),
        "a.zip": zipped({"a.txt": cell, "b.txt": "short"}),
    }


def test_one_cell_may_reach_its_limit_but_not_pass_it(monkeypatch):
    monkeypatch.setattr(limits, "USUAL", limits.Limits(cell_bytes=1000))
    for name, content in files_with("a" * 1000).items():
        assert len(read_table(content, name=name))
    for name, content in files_with("a" * 1001).items():
        with pytest.raises(InputError, match="the limit for one cell"):
            read_table(content, name=name)


def test_a_picture_in_a_cell_is_no_text(monkeypatch):
    monkeypatch.setattr(limits, "USUAL", limits.Limits(cell_bytes=10))
    assert len(read_table(parquet([picture("red")]), name="a.parquet").pictures) == 1


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (MemoryError(), "not enough memory to read a.parquet"),
        (pa.ArrowMemoryError("malloc failed"), "not enough memory"),
        (pa.ArrowNotImplementedError("no such codec"), "no such codec"),
        (OSError(5, "Input/output error"), "Input/output error"),
    ],
)
def test_only_damage_is_called_damage(error, cause, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setitem(read._BINARY, ".parquet", fail)
    with pytest.raises(InputError, match=cause) as refusal:
        read_table(b"PAR1", name="a.parquet")
    assert "damaged" not in str(refusal.value)
