"""JSON, Label Studio's tasks, RIS, tables named .txt and folders of texts."""

import json

import openpyxl
import pandas as pd
import pytest
import rispy
from openpyxl.styles import Font

from sslviz.data import ReadOptions, prepare, read_table, table_bytes, write_table
from sslviz.errors import InputError
from sslviz.table.cells import as_text
from tests.data.making import read_text, rows_of, saved, zipped

FRAME = pd.DataFrame({"text": ["my card", "a loan"], "label": ["card", "loan"]})
ROWS = [["text", "label"], ["my card", "card"], ["a loan", "loan"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("a.json", FRAME.to_json(orient=orient)) for orient in ("columns", "split", "table")),
        ("a.json", json.dumps(FRAME.to_dict("list"))),
        ("a.json", FRAME.to_json(orient="records", lines=True)),
        ("a.jsonl", FRAME.to_json(orient="records", indent=2)),
        ("a.txt", FRAME.to_json(orient="records")),
        ("a.txt", FRAME.to_csv(index=False, sep=";")),
        ("a.json", f"```json\n{FRAME.to_json(orient='records')}\n```\n"),
        ("a.csv", f"```csv\r\n{FRAME.to_csv(index=False)}```"),
        ("a.txt", "```\n|text|label|\n|---|:--|\n|my card|card|\n|a loan|loan|\n```"),
    ],
)
def test_one_table_in_many_containers(name, text):
    assert [row[-2:] for row in rows_of(read_text(text, name))] == ROWS


@pytest.mark.parametrize(
    "lines",
    [
        ["Well, it came", "Thanks, all good", "No, it did not", "Yes, please"],
        ["We sold over 1,000 of them this year", "It cost 2,500 in all", "They saw 3,100 birds"],
        ["hello", "one, two, three", "a,b"],
    ],
)
def test_prose_with_commas_stays_prose(lines):
    assert read_text("\n".join(lines), "a.txt").frame["text"].tolist() == lines


@pytest.mark.parametrize(
    ("name", "text", "option", "rows"),
    [
        ("a.txt", "red,ripe\ngreen,sour\n", {"lines": "texts"}, (1, 2)),
        ("a.csv", "5,1\n2,8\n3,3\n", {"first_row": "names"}, (3, 2)),
        ("a.csv", "x,y\nmm,(kg)\n1,2\n3,4\n", {"second_row": "item"}, (2, 3)),
        ("a.csv", 'id,x,y\ntext,mm,%\na,"$1,200",2\nb,3,4\n', {"second_row": "item"}, (2, 3)),
        ("a.csv", "x,y,label\n-,-,\n1,2,a\n3,4,b\n", {"second_row": "item"}, (2, 3)),
    ],
)
def test_an_assumption_is_stated_and_can_be_changed(name, text, option, rows):
    guessed = read_text(text, name)
    changed = read_table(text.encode(), name=name, options=ReadOptions(**option))
    assert (len(guessed), len(changed)) == rows
    assert {each.option for each in guessed.assumptions} == set(option)
    assert {each.option: each.taken for each in changed.assumptions} == option


def test_a_sheet_can_be_chosen_and_a_far_format_is_no_cell():
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("More")):
        for row in [*ROWS, [sheet.title, "x"]]:
            sheet.append(row)
    book.active["GZ1048576"].font = Font(bold=True)
    assert rows_of(read_table(saved(book.save), name="a.xlsx")) == [*ROWS, ["Sheet", "x"]]
    other = read_table(saved(book.save), name="a.xlsx", options=ReadOptions(sheet="More"))
    assert rows_of(other)[-1] == ["More", "x"]


def test_a_folder_of_texts():
    files = {"neg/1.txt": "Dull.\r\nVery.", "pos/2.txt": "Très bien".encode("cp1252"), "3.txt": ""}
    dataset = prepare(read_table(zipped(files), name="a.zip"))
    assert [dataset.item(row).text for row in range(3)] == ["", "Dull.\nVery.", "Très bien"]
    assert dataset.labels.tolist() == [None, "neg", "pos"]


def answer(*choices, **more):
    result = {"from_name": "mood", "to_name": "post", "type": "choices"}
    return {"result": [result | {"value": {"choices": list(choices)}}], **more}


def tasks(*annotations):
    return [
        {"id": 10 + n, "data": {"review": f"a text of some words {n}"}, "annotations": each}
        for n, each in enumerate(annotations)
    ]


def test_label_studio_in_and_out(tmp_path):
    given = tasks(
        [answer("glad"), answer("sad", was_cancelled=True)],
        [answer("glad"), answer("sad")],
        [answer("glad"), answer("sad", ground_truth=True)],
        [],
    )
    given[3]["predictions"] = [7, answer("sad")]
    dataset = prepare(read_text(json.dumps(given), "a.json"))
    assert dataset.labels.tolist() == ["glad", None, "sad", None]
    assert [each.tolist() for each in dataset.guesses.values()] == [[None, None, None, "sad"]]
    assert (dataset.pipeline.columns, dataset.item(0).fields) == (["review"], [])
    assert "1 task disagree" in dataset.notes[0]

    frame = dataset.table.frame.assign(
        sslviz_label=["glad", "glad", "sad", None],
        sslviz_source=["imported", "propagated", "human", "unreached"],
        sslviz_confidence=[None, 0.75, None, None],
    )
    write_table(frame, tmp_path / "out.json", table=dataset.table)
    right = [task | {"predictions": []} for task in given]
    right[1]["predictions"] = [answer("glad", model_version="sslviz", score=0.75)]
    right[3]["predictions"] = [answer("sad")]
    assert json.loads((tmp_path / "out.json").read_text()) == right


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(tasks([{"result": [{"type": "rectanglelabels"}]}])), "'rectanglelabels'"),
        ('[{"a": 1},\n{"a": 2},]', "Line 2 .* not valid JSON"),
        ("[1, 2]", "no list of items"),
    ],
    ids=range(3),
)
def test_json_that_cannot_be_used_says_why(content, cause):
    with pytest.raises(InputError, match=cause):
        prepare(read_text(content, "a.json"))


RIS = """Provider: a library\r
TY  - JOUR\r
TI  - Statins and sleep\r
AU  - Ames, A.\r
AU  - Bell, B.\r
AB  - A trial of statins\r
in two clinics.\r
AD  - Leeds\r
AD  - York\r
ZZ  - kept\r
N1  - ASReview_relevant\r
ER  -\r
\r
TY  - CONF\r
T1 \xa0– Sleep in mice\r
"""


def test_ris_in_and_out():
    dataset = prepare(read_text(RIS, "a.ris"))
    texts = [dataset.item(row).text for row in (0, 1)]
    assert texts == ["Statins and sleep\n\nA trial of statins in two clinics.", "Sleep in mice"]
    assert dataset.labels.tolist() == ["relevant", None]
    frame = dataset.table.frame.assign(
        sslviz_label="relevant",
        sslviz_source=["human", "propagated"],
        sslviz_confidence=[None, 0.5],
    )
    content = table_bytes(frame, "ris")
    first, second = rispy.loads(content.decode())
    assert first["authors"] == ["Ames, A.", "Bell, B."]
    assert (second["type_of_reference"], second["notes"][0]) == ("CONF", "sslviz_label: relevant")
    back = read_table(content, name="b.ris")
    frame["notes"] = ["ASReview_relevant", "ASReview_not_seen"]
    assert {name: as_text(cells).tolist() for name, cells in frame.items()} == back.frame.to_dict(
        "list"
    )
    assert prepare(back).labels.tolist() == ["relevant", None]


def test_a_reference_with_no_end_is_not_merged_into_the_next():
    with pytest.raises(InputError, match="ER  -"):
        read_text(RIS.replace("ER  -", ""), "a.ris")
