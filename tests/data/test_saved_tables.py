"""A table as people really save it is the clean table."""

import csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sslviz.data import prepare, read_table
from sslviz.errors import InputError
from sslviz.io import delimited
from tests.data.making import csv_text, read_text, rows_of

ENCODINGS = [
    ("", "utf-8"),
    ("", "cp1252"),
    ("\ufeff", "utf-8"),
    ("\ufeff", "utf-16-le"),
    ("\ufeff", "utf-16-be"),
]
WORDS = ["Café", "Gemüse", "naïve,", "5€;", "it’s", "'tis", '"so"', "a|b", "C:\\", "~", "end\nnext"]

sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
CELLS = {
    "count": st.integers(-5000, 5000).map(str),
    "mass (g)": st.floats(-1e4, 1e4).map("{:.2f}".format),
    "Größe, cm": st.floats(0, 9).map("{:.3f}".format),
    "text": sentences,
    "label": st.sampled_from(["", "", "Café", "NA", "-1"]),
}


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(list(CELLS)), min_size=2, unique=True))
    rows = draw(st.lists(st.tuples(*map(CELLS.get, names)).map(list), min_size=3, max_size=12))
    return [names, *rows]


@settings(max_examples=200)
@given(
    clean=tables(),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(ENCODINGS),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from([[], [["Survey 2026"]], [["Results, by site"], []]]),
    blanks=st.lists(st.integers(1, 12), max_size=3),
    padded=st.booleans(),
)
def test_any_way_of_saving(clean, separator, encoding, end, quoting, title, blanks, padded):
    rows = [*title, *clean]
    for place in blanks:
        rows.insert(len(title) + place, [])
    if padded:
        rows = [row + [""] * (len(clean[0]) - len(row)) for row in rows]
    lines = (csv_text([row], delimiter=separator, quoting=quoting)[:-2] for row in rows)
    mark, codec = encoding
    assert rows_of(read_table((mark + end.join(lines) + end).encode(codec))) == clean


@given(
    clean=tables(),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n" * 300]),
    block=st.integers(8, 400),
)
def test_where_a_file_is_cut_into_parts_changes_nothing(clean, end, block):
    head, *lines = (csv_text([row])[:-2] for row in clean)
    content = "\n".join([head, *lines, end.join(lines * 3)]).encode()
    whole = rows_of(read_table(content))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "BLOCK", block)
        assert rows_of(read_table(content)) == whole


CLEAN = "x,price,label\n-1.5,1200.5,a\n2.25,3400,\n3,560.75,b\n4.5,7800,\n"


@pytest.mark.parametrize(
    "text",
    [
        "x;price;label\n-1,5;1200,5;a\n2,25;3400;\n3;560,75;b\n4,5;7800;\n",
        "x;price;label\n-1,5;1.200,5;a\n2,25;3.400;\n3;560,75;b\n4,5;7.800;\n",
        'x,price,label\n(1.5),"$1,200.50",a\n2.25,"$3,400",\n3,$560.75,b\n4.5,"$7,800",\n',
        "x,price,label\n−1.5 kg,1 200.5,a\n2.25 kg,3 400,\n3 kg,560.75,b\n4.5 kg,7 800,\n",
        ",x,price,label\n0,-1.5,1200.5,a\n1,2.25,3400,\n5,3,560.75,b\n9,4.5,7800,\n",
        "Unnamed: 0,x,price,label\n0,-1.5,1200.5,a\n1,2.25,3400,\n2,3,560.75,b\n3,4.5,7800,\n",
        "x,price,label\n-1.5,1200.5,a\n2.25,3400\n3,560.75,b\n4.5,7800",
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("label\n", "Label \nmm,EUR,\n"),
        CLEAN.replace("\n3,", "\n\ufeffx,price,label\n3,"),
        CLEAN + "Total,12961.25,\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Prices, by site, in March\n" + CLEAN,
        "Exported by,Ada\nDate,2026-01-05\n\n" + CLEAN,
        "# made by a script\n" + CLEAN,
    ],
)
def test_other_spellings_give_the_same_features(text):
    dataset = prepare(read_text(text))
    values = np.array([[-1.5, 1200.5], [2.25, 3400], [3, 560.75], [4.5, 7800]])
    expected = (values - values.mean(axis=0)) / values.std(axis=0)
    np.testing.assert_allclose(dataset.features, expected, rtol=1e-5)
    assert dataset.labels.tolist() == ["a", None, "b", None]


@pytest.mark.parametrize("separator", ",;\t|")
def test_long_texts_of_many_lines_do_not_hide_the_separator(separator):
    post = "Well, I think so.\nAs for you, no.\n\tYes; or | no\n" * 40 + 'He said "no".'
    rows = [["text", "label"], *([f"{n}: {post}", "ab"[n % 2]] for n in range(30))]
    assert rows_of(read_text(csv_text(rows, delimiter=separator))) == rows


@pytest.mark.parametrize("word", ["é", "Café", "Gemüse", "5 €", "Œuf", "“so”", "año", "ÿ"])
def test_a_short_file_in_windows_1252(word):
    table = read_table(f"x,label\n1,{word}\n".encode("cp1252"))
    assert rows_of(table) == [["x", "label"], ["1", word]]
    assert table.assumptions[0].taken == "cp1252"


@pytest.mark.parametrize("first", ["BMI", "MZ", "ID3", "GIF89a", "PK", "RIFF"])
def test_a_header_that_starts_like_a_binary_format(first):
    assert rows_of(read_text(f"{first},label\n1,a\n")) == [[first, "label"], ["1", "a"]]


def test_the_only_accent_comes_late():
    table = read_table(("x,label\n" + "1.5,tea\n" * 20_000 + "2,Café\n").encode("cp1252"))
    assert table.frame["label"].iloc[-1] == "Café"


def test_tabs_with_loose_quotation_marks():
    table = read_text('text\tlabel\n"Hello" she said\ta\n"never closed\t\nfine\tb\n', "a.tsv")
    assert table.frame["text"].tolist() == ['"Hello" she said', '"never closed', "fine"]


def test_one_column_keeps_its_punctuation():
    lines = ["text", "hello, world", "fine", "so; well", "good day", "thanks"]
    assert rows_of(read_text("\n".join(lines))) == [[line] for line in lines]


def test_a_table_without_a_header_keeps_its_first_row():
    table = read_text("5.1,3.5,iris\n4.9,3.0,iris\n6.2,2.9,rose\n")
    assert rows_of(table)[:2] == [["column 1", "column 2", "column 3"], ["5.1", "3.5", "iris"]]


def test_columns_of_one_name_stay_apart():
    assert rows_of(read_text("x,x,X\n1,2,3\n")) == [["x", "x (2)", "X"], ["1", "2", "3"]]


def test_a_comma_that_reads_both_ways_is_reported():
    dataset = prepare(read_text("mass;label\n1,234;a\n2,500;\n3,750;b\n"))
    assert dataset.table.numbers("mass").tolist() == [1234, 2500, 3750]
    assert any("'mass'" in note and "thousands" in note for note in dataset.notes)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"x,y\n1,2\n3,4\n5,6,7\n8,9\n", "Line 4 .* 3 cells"),
        (b'x,y\n1,2\n"3,4\n5,6\n', "quotation mark on line 3"),
        ("x,y\n1,2\n".encode("utf-16-le"), "byte-order mark"),
    ],
)
def test_what_cannot_be_read_names_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content)
