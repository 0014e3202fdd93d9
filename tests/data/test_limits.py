"""The large files here only claim to be large, so a reader that believed them would fail."""

import struct
import zlib

import numpy as np
import openpyxl
import pandas as pd
import pytest

from sslviz.data import read_table
from sslviz.errors import InputError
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
    monkeypatch.setattr(limits, f"MOST_{what.upper()}", size)
    assert len(read_table(TABLES[name], name=name)) == 6
    monkeypatch.setattr(limits, f"MOST_{what.upper()}", size - 1)
    with pytest.raises(InputError, match=f"more than {size - 1} {what}"):
        read_table(TABLES[name], name=name)


def test_a_file_is_refused_by_its_size(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10)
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
    monkeypatch.setattr(limits, "MOST_PICTURES", 2)
    with pytest.raises(InputError, match="more than 2 pictures"):
        read_table(zipped({f"{n}.png": b"" for n in range(3)}), name="a.zip")
