"""Pictures in folders, zips and tables, and back out in class folders."""

import io
import os
import struct
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from sslviz.data import (
    ImportOptions,
    ReadOptions,
    alike,
    load,
    pack,
    prepare,
    read_table,
    table_bytes,
    unpack,
)
from sslviz.errors import InputError
from tests.data.making import album, picture, saved, zipped


def read_zip(files, name="a.zip", **options):
    files = files if isinstance(files, dict) else dict.fromkeys(files.split(), picture("red"))
    return read_table(zipped(files), name=name, options=ReadOptions(**options))


def unzip(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def corners(table):
    return [Image.open(io.BytesIO(stored)).getpixel((0, 0)) for stored in table.pictures]


@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        ("all/cat/b1/1.png all/cat/b2/2.png all/dog/b1/3.png all/x.png", "cat cat dog -"),
        ("test/cat/1.png train/cat/2.png train/dog/3.png", "cat cat dog"),
        ("labeled/cat/1.png labeled/dog/2.png unlabeled/may/3.png", "cat dog -"),
        ("2019/1.png 2020/2.png", "2019 2020"),
        ("photos/1.png photos/2.png", "- -"),
    ],
)
def test_the_level_of_folders_that_are_classes(paths, labels):
    assert [name or "-" for name in prepare(read_zip(paths)).labels] == labels.split()


def test_another_level_can_be_chosen():
    table = read_zip("cat/b1/1.png dog/b2/2.png", folder_level=2)
    assert prepare(table).labels.tolist() == ["b1", "b2"]
    assert table.assumptions[0].answers == {1: "'cat', 'dog'", 2: "'b1', 'b2'", 0: "None"}


@pytest.mark.parametrize(
    ("name", "paths", "options", "label"),
    [
        ("more.zip", "red/1.png", {}, "red"),
        ("more.zip", "may/red/b1/1.png may/red/b2/2.png", {}, "red"),
        ("Red.zip", "1.png", {}, "red"),
        ("more.zip", "green/1.png", {}, "green"),
        ("more.zip", "more/1.png", {}, None),
        ("more.zip", "red/1.png", {"folder_level": 0}, None),
    ],
)
def test_added_pictures_in_one_class_folder(name, paths, options, label):
    first = prepare(album(blue=["navy"], red=["pink"]))
    assert set(alike(first, read_zip(paths, name, **options)).labels) == {label}


def test_a_path_is_not_shown_while_labels_are_held_back():
    table = read_zip("glass/g1.png paper/p1.png")
    dataset, none = prepare(table), np.full(2, None)
    assert dataset.item(0).fields == [("file", "glass/g1.png")]
    assert replace(dataset, labels=none, answers=dataset.labels).item(0).fields == []
    assert unpack(pack(replace(dataset, labels=none))).item(0).fields == []
    assert prepare(table, ImportOptions({"label": "ignored"})).item(0).fields == []


@pytest.mark.parametrize(
    "stored", ["Vögel".encode(), "Vo\u0308gel".encode(), "Vögel".encode("cp437")]
)
def test_names_in_a_zip_with_no_flag_for_their_encoding(stored):
    stand_in = "v" * len(stored)
    archive = zipped({f"{stand_in}/1.png": picture("red"), "Wale/2.png": picture("blue")})
    table = read_table(archive.replace(stand_in.encode(), stored), name="a.zip")
    assert set(table.frame["label"]) == {"Vögel", "Wale"}


def test_a_file_name_that_is_not_utf_8(tmp_path):
    name = os.fsdecode("Vögel".encode("latin-1"))
    unzip({f"{name}/{name}/1.png": picture("red"), f"{name}/x/2.png": picture("blue")}, tmp_path)
    dataset = unpack(pack(load(tmp_path / name)))
    assert (dataset.name, dataset.labels.tolist()) == ("Vögel", ["Vögel", "x"])


def test_deflate64_is_named():
    start, entry = zipped({"a.png": picture("red")}).split(b"PK\1\2")
    archive = start + b"PK\1\2" + entry[:6] + struct.pack("<H", 9) + entry[8:]
    with pytest.raises(InputError, match=r"Deflate64.*Unpack it"):
        read_table(archive, name="a.zip")


def tiff(level, first=None):
    values = np.full((8, 8), level, np.float32)
    values[0, 1] = level if first is None else first
    return saved(Image.fromarray(values).save, "TIFF")


def test_deep_pictures_share_one_scale_with_those_added_later():
    table = read_zip({"a.tif": tiff(-40), "b.tif": tiff(-30, np.nan), "c.tif": tiff(-10)})
    assert [grey for grey, *_ in corners(table)] == [0, 85, 255]
    first = unpack(pack(prepare(table)))
    later = read_zip({"d.tif": tiff(-30)})
    assert corners(alike(first, later).table) == [(85, 85, 85)]
    np.testing.assert_allclose(first.pipeline.transform(later)[0], first.features[1], atol=1e-5)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_large_colour_profile_is_dropped(kind):
    table = read_zip({f"a.{kind}": picture("blue", kind=kind, icc_profile=bytes(2_000_000))})
    assert len(table.pictures[0]) < 1000
    assert corners(table)[0] == pytest.approx((0, 0, 255), abs=3)


def test_heic(request):
    table = read_zip({"IMG_1.HEIC": (request.path.parent / "red.heic").read_bytes()})
    assert corners(table)[0] == pytest.approx((255, 0, 0), abs=5)


SHOP = {"images/a.png": picture("red"), "images/b.png": picture("blue")}


def test_a_table_of_paths(tmp_path):
    unzip(SHOP | {"t.csv": b"photo,label\nimages\\b.png,\na.png,red\ngone.png,\n"}, tmp_path)
    dataset = load(tmp_path / "t.csv")
    assert corners(dataset.table)[:2] == [(0, 0, 255), (255, 0, 0)]
    assert dataset.empty.tolist() == [False, False, True]
    assert "missing or damaged in 1 row: 3" in dataset.notes[0]
    assert read_table(tmp_path / "t.csv", options=ReadOptions(media_column="none")).pictures is None


def test_an_uploaded_table_opens_no_file(tmp_path):
    unzip(SHOP, tmp_path)
    table = read_table(f"photo,label\n{tmp_path}/images/a.png,red\n".encode())
    assert table.pictures is None
    assert "drop a zip" in table.notes[0]


def test_features_beside_a_path_stay_the_features(tmp_path):
    unzip(SHOP | {"t.csv": b"file,p,q,r,s\na.png,1,2,3,4\nb.png,5,6,7,9\n"}, tmp_path)
    dataset = load(tmp_path / "t.csv")
    assert dataset.feature_names == list("pqrs")
    assert list(dataset.table.assumptions[0].answers) == ["file", "none"]


def test_a_table_in_a_zip_labels_its_pictures():
    table = read_zip(SHOP | {"labels.csv": b"label,name\nsea,b.png\n"})
    assert prepare(table).labels.tolist() == [None, "sea"]


def exported(dataset, labels):
    sources = ["propagated" if label else "unreached" for label in labels]
    frame = dataset.table.frame.assign(
        sslviz_label=labels, sslviz_source=["human", *sources[1:]], sslviz_confidence=0.5
    )
    archive = zipfile.ZipFile(io.BytesIO(table_bytes(frame, "zip", table=dataset.table)))
    return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("zips", [False, True])
def test_class_folders_hold_the_originals_that_are_still_there(zips, tmp_path):
    colours = {"1/a.jpg": "red", "2/A.jpg": "blue", "2/c.jpg": "green"}
    files = {name: picture(colour, (900, 600), "JPEG") for name, colour in colours.items()}

    def save(files):
        unzip({"a.zip": zipped(files)} if zips else files, tmp_path)

    save(files)
    dataset = unpack(pack(load(tmp_path / "a.zip" if zips else tmp_path)))
    save(files | {"2/c.jpg": b"something else"})
    out = exported(dataset, ["../up", "CON", None])
    listing = pd.read_csv(io.BytesIO(out.pop("labels.csv")))
    assert out == {
        "_._up/a.jpg": files["1/a.jpg"],
        "_CON/A (2).jpg": files["2/A.jpg"],
        "unlabeled/c.jpg": dataset.table.pictures[2],
    }
    assert listing.sslviz_picture.tolist() == ["original", "original", "stored copy"]


def test_class_folders_come_back_with_the_moved_pictures_corrected():
    files = {
        f"{name}.png": picture(name) for name in ("blue", "green", "peru", "pink", "red", "tan")
    }
    out = exported(prepare(read_zip(files)), ["a/b"] + ["warm"] * 5)
    out["a_b/green.png"] = out.pop("warm/green.png")
    out["unlabeled/tan.png"] = out.pop("warm/tan.png")
    assert prepare(read_zip(out)).labels.tolist() == ["a/b", "a/b"] + [None] * 4


def test_a_class_folder_that_was_renamed_corrects_no_picture():
    files = {f"{name}.png": picture(name) for name in ("peru", "pink", "red")}
    out = exported(prepare(read_zip(files)), ["warm", "warm", "loud"])
    renamed = {path.replace("warm/", "hot/"): content for path, content in out.items()}
    assert prepare(read_zip(renamed)).labels.tolist() == ["hot", None, None]


def test_no_class_takes_the_place_of_a_file_in_the_zip(tmp_path):
    names = ["labels.csv", "Labels.CSV", "unlabeled", "red.png", "Thumbs.db", "nul .txt"]
    colours = ["blue", "green", "peru", "pink", "red", "tan"]
    out = exported(prepare(read_zip({f"{c}.png": picture(c) for c in colours})), names)
    zipfile.ZipFile(io.BytesIO(zipped(out))).extractall(tmp_path)
    assert len({path.name.casefold() for path in tmp_path.iterdir()}) == 7
    assert sorted(load(tmp_path).table.frame["sslviz_label"]) == sorted(names)


def test_pictures_in_parquet_are_their_own_originals():
    content = saved(pd.DataFrame({"image": list(SHOP.values())}).to_parquet)
    out = exported(unpack(pack(prepare(read_table(content, name="a.parquet")))), ["x", "y"])
    assert [out["x/1.png"], out["y/2.png"]] == list(SHOP.values())
