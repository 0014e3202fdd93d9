import datetime
import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sslviz.data import READ_SUFFIXES, load, prepare, read_table
from sslviz.errors import InputError
from sslviz.progress import Cancelled
from tests.data.making import picture, read_text, rows_of, saved, zipped
from tests.recordings import compressed, tone, wav

FRAME = pd.DataFrame({"id": ["007", "008", "009"], "x": [1.5, 3, 4.5], "label": ["é", None, "NA"]})
X = np.arange(6.0).reshape(3, 2)
JSON_LINES = FRAME.to_json(orient="records", lines=True).encode()
FILES = {
    ".csv": FRAME.to_csv(index=False).encode(),
    ".tsv": FRAME.to_csv(index=False, sep="\t").encode(),
    ".txt": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    ".jsonl": JSON_LINES,
    ".json": FRAME.to_json(orient="records", indent=2).encode(),
    ".ndjson": JSON_LINES,
    ".xlsx": saved(FRAME.to_excel, index=False),
    ".xlsm": saved(FRAME.to_excel),
    ".xls": Path(__file__).with_name("excel-97.xls").read_bytes(),
    ".parquet": saved(FRAME.set_axis([4, 9, 2]).to_parquet),
}
OTHERS = {
    ".npy": saved(np.save, X),
    ".npz": saved(np.savez, X=X),
    ".ris": b"TY  - JOUR\nTI  - One\nER  - \nTY  - JOUR\nTI  - Two\nER  - \n",
    ".nbib": b"PMID- 1\nTI  - One\n\nPMID- 2\nTI  - Two\n",
    ".bib": b"@article{a, title = {One}}\n@article{b, title = {Two}}\n",
    ".zip": zipped({"a.png": picture("red")}),
    ".wav": wav(tone(440, 0.1)),
    **{f".{kind}": compressed(tone(440), kind) for kind in ("flac", "mp3", "m4a")},
    **dict.fromkeys([".ogg", ".oga", ".opus"], compressed(tone(440), "ogg")),
}


@pytest.mark.parametrize("suffix", FILES)
def test_every_kind_of_table_gives_the_same(suffix, tmp_path):
    path = tmp_path / f"Мои данные{suffix.upper()}"
    path.write_bytes(FILES[suffix])
    dataset = load(path)
    assert dataset.name == "Мои данные"
    assert dataset.table.frame["id"].tolist() == ["007", "008", "009"]
    assert dataset.labels.tolist() == ["é", None, "NA"]
    np.testing.assert_allclose(dataset.features, [[-(1.5**0.5)], [0], [1.5**0.5]], atol=1e-6)


@pytest.mark.parametrize("suffix", READ_SUFFIXES)
@given(start=st.floats(0, 1), length=st.integers(1, 400), junk=st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused(suffix, start, length, junk):
    whole = (FILES | OTHERS)[suffix]
    at = int(start * len(whole))
    try:
        dataset = prepare(read_table(whole[:at] + junk + whole[at + length :], name=f"f{suffix}"))
    except InputError as error:
        assert f"f{suffix}" in str(error)
    else:
        assert dataset.features.shape[0] == len(dataset.labels) > 0


@pytest.mark.parametrize("suffix", READ_SUFFIXES)
def test_reading_can_be_cancelled(suffix):
    def cancel(share, doing):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_table((FILES | OTHERS)[suffix], name=f"f{suffix}", progress=cancel)


def test_an_unknown_suffix_lists_the_known():
    with pytest.raises(InputError, match=r"\.pkl is not a known kind.*\.parquet"):
        read_table(b"anything", name="data.pkl")


def test_one_item_a_line():
    table = read_text('first, with a comma\r\n\r\n"second\nthird\u2028still', "notes.txt")
    assert rows_of(table) == [["text"], ["first, with a comma"], ['"second'], ["third\u2028still"]]


def test_json_lines_keep_their_values():
    lines = '{"id": 9007199254740993, "v": {"a": 1}}\n\n{"v": "two", "text": "cut \\ud83d"}\n'
    frame = read_text(lines, "a.jsonl").frame
    assert frame["id"][0] == 9007199254740993
    assert frame["v"].tolist() == [{"a": 1}, "two"]
    assert frame["text"][1] == "cut \ufffd"


def test_a_bad_json_line_is_named():
    with pytest.raises(InputError, match=r"Line 2 of a\.jsonl"):
        read_text('{"a": 1}\n[1, 2]\n', "a.jsonl")


def test_a_workbook_with_a_cover_a_title_and_a_total():
    book = openpyxl.Workbook()
    book.active.append(["See the next sheet"])
    sheet, day = book.create_sheet("Data"), datetime.date(2026, 1, 5)
    items = [[day, 1.5, 1], [day, 2.5, 2], [day, 3, 1]]
    for row in [["Survey"], [], ["day", "x", "label"], *items, [], ["Total", 7]]:
        sheet.append([None, *row])
    dataset = prepare(read_table(saved(book.save), name="book.xlsx"))
    assert dataset.item(0).fields == [("day", "2026-01-05"), ("x", "1.5")]
    assert dataset.labels.tolist() == ["1", "2", "1"]
    assert all(word in " ".join(dataset.notes) for word in ("'Survey'", "'Data'", "totals"))


def test_arrays_are_taken_as_they_are():
    content = saved(np.savez, X=X.astype(">f8"), y=np.array([-1, 0, 1]), classes=np.arange(2))
    dataset = prepare(read_table(content, name="a.npz"))
    np.testing.assert_array_equal(dataset.features, X)
    assert dataset.labels.tolist() == ["-1", "0", "1"]
    assert "'classes'" in dataset.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.npy", saved(np.save, np.array([{}, {}])), "Python objects"),
        ("a.npz", saved(np.savez, X=X, y=np.array([None] * 3)), "Python objects"),
        ("a.npz", saved(np.savez, a=X, b=X), "no array named X"),
        ("a.npy", saved(np.save, np.array(["a", "b"])), "real numbers"),
        ("a.zip", zipped({"table.pdf": "x\n1\n"}), "no picture"),
    ],
    ids=range(5),
)
def test_unusable_contents_are_refused(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content, name=name)


def test_a_folder_and_its_zip_are_alike(tmp_path):
    files = {
        "pets/cats/a.JPG": picture("red", (900, 600), "JPEG"),
        "pets/dogs/b.webp": picture("blue", kind="WEBP"),
        "pets/dogs/broken.png": b"no picture",
        "pets/loose.gif": picture("green", kind="GIF"),
        "pets/notes.txt": b"hello",
        "pets/.hidden/c.png": picture("red"),
        "__MACOSX/pets/._a.JPG": b"",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    folder, archive = load(tmp_path), prepare(read_table(zipped(files), name="pets.zip"))
    np.testing.assert_array_equal(folder.features, archive.features)
    assert folder.labels.tolist() == archive.labels.tolist() == ["cats", "dogs", None]
    assert Image.open(io.BytesIO(folder.item(0).picture)).size == (512, 341)
    assert ["broken.png" in folder.notes[0], "notes.txt" in folder.notes[1]] == [True, True]


def test_pictures_show_upright_and_on_white():
    turned = Image.Exif()
    turned[0x0112] = 6
    files = {
        "clear.png": picture((0, 0, 0, 0), mode="RGBA"),
        "deep.png": picture(40_000, mode="I;16"),
        "phone.jpg": picture("red", (40, 20), "JPEG", exif=turned),
    }
    table = read_table(zipped(files), name="a.zip")
    clear, deep, phone = (Image.open(io.BytesIO(stored)) for stored in table.pictures)
    assert clear.getpixel((0, 0)) == (255, 255, 255)
    assert min(deep.getpixel((0, 0))) >= 254
    assert phone.size == (20, 40)
