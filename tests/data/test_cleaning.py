import html
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sslviz.data import ImportOptions, Pipeline, load, pack, prepare, unpack
from sslviz.errors import NewerVersion
from sslviz.features.cleaning import Cleaning
from tests.data.making import dense, table_of

CASES = Path(__file__).parents[1] / "cases"
PLAIN = pd.read_csv(CASES / "exports" / "plain.csv")["text"].tolist()
EVERYTHING = Cleaning(markup=True, replies=True)
SAID = "My card is lost"


def shown(texts):
    dataset = prepare(table_of(text=texts))
    return [dataset.item(row).text for row in range(len(texts))]


@pytest.mark.parametrize("name", ["helpdesk_html", "helpdesk_quoted"])
def test_a_helpdesks_export_is_its_clean_twin(name):
    dataset = unpack(pack(load(CASES / "exports" / f"{name}.csv")))
    cells = pd.read_csv(CASES / "exports" / f"{name}.csv")["description"].tolist()
    expected = dense(prepare(table_of(text=PLAIN)).features)
    np.testing.assert_array_equal(dense(dataset.features), expected)
    np.testing.assert_array_equal(dense(dataset.pipeline.transform(dataset.table)), expected)
    items = [dataset.item(row) for row in range(len(dataset))]
    assert [item.text for item in items] == PLAIN
    assert [item.original for item in items] == cells == list(dataset.table.frame["description"])


def test_the_whole_cell_counts_if_the_user_says_so():
    dataset = load(CASES / "exports" / "helpdesk_html.csv", ImportOptions(text="typed"))
    assert "cellpadding" in dataset.feature_names
    assert (dataset.item(2).text[:3], dataset.item(2).original) == ("<p>", None)


@pytest.mark.parametrize(
    "cell",
    [
        "<html><head><title>Mail</title><style>p {{}}</style></head><body><p>{}</body></html>",
        '<div style="display:none">Open this mail</div><div>{}<script>go()</script></div>',
        "&lt;p&gt;{}&lt;/p&gt;",
        "<div>{}</div><div>On 3/4/25, Bo wrote:<br></div><blockquote>Hi<br>there</blockquote>",
        "<p>{}</p><hr><p><b>From:</b> Bo<br><b>Sent:</b> 9:14<br><b>To:</b> Al</p><p>Hello</p>",
        "{}\r\n\r\nOn Mon, 3 Mar 2025 at 09:14, Bo <bo@example.com>\r\nwrote:\r\n> Hello\r\n>> Hi",
        "{}\n\nLe 3 mars 2025, Bo a écrit :\nBonjour",
        "{}\n\n2025年3月3日 9:14 Bo <bo@example.com>:\n> Hello",
        "{}\n-----Ursprüngliche Nachricht-----\nVon: Bo\nGesendet: 9:14\nAn: Al\n\nHallo",
        "{} On Mon, 3 Mar 2025, Support wrote: > How did we do? > Tell us",
        "Bo wrote:\n> What is wrong?\n\n{}",
        "{}\n-- \nAl Smith\nExample Ltd",
    ],
)
def test_only_what_the_writer_says_is_left(cell):
    assert EVERYTHING.clean(cell.format(SAID)) == SAID


@pytest.mark.parametrize(
    "cell",
    [
        "Why does <b> show, and <br> too? Ask <al@example.com> if 1 < 2 & 3 > 2",
        "The page says:\n> Card declined\nWhat now?",
        "The result:\n\nAll fine\n>50% agree\n>>> print(1)",
        "> Nothing but a quotation\n> of two lines",
        "From: al@example.com\nTo: Bo\nSubject: Card\n\nIt is lost",
        "My trip\nFrom: Paris\nTo: Rome\nClass: second",
        "See below\n\n---------- Forwarded message ---------\nFrom: Bo\nDate: 9:14\nTo: Al\n\nLost",
        "Hello\nOn 3 March 2025 I wrote to you about this:\nmy card is lost",
    ],
)
def test_what_only_looks_like_markup_or_a_reply_stays(cell):
    assert EVERYTHING.clean(cell) == cell


@given(st.lists(st.text("ab<>&\"'/p;#", min_size=1), min_size=1, max_size=6).map(" ".join))
def test_escaped_text_comes_back_from_its_markup(text):
    assert Cleaning(markup=True).clean(f"<div><p>{html.escape(text)}</p></div>") == text


def test_a_column_that_is_about_markup_shows_as_typed():
    mentions = [*PLAIN, "<b>my card</b> **is** lost"]
    questions = [f"Why is <div>{n}</div> not centred?" for n in range(20)]
    snippets = [f"<div><img src={n}.png></div>" for n in range(20)]
    for texts in (mentions, questions, snippets):
        assert shown(texts) == texts


def test_markup_with_nothing_to_read_is_an_empty_row():
    dataset = prepare(table_of(text=[*(f"<p>{text}</p>" for text in PLAIN), "<p>&nbsp;</p>"]))
    assert np.flatnonzero(dataset.empty).tolist() == [len(PLAIN)]


def test_greetings_banners_and_footers_are_left_out():
    banner = "Caution: this mail comes from outside. Do not open what it holds.\n"
    footers = [
        "Sent from my phone",
        "Regards,\nAccounts",
        "Quote the number {} if you call us back.",
    ]
    footers += ["This is confidential. Delete it if it is not for you."]
    texts = [
        f"{banner * (row % 2)}Dear team,\n{text}\n\n{footers[row % 4].format(1000 + row)}"
        for row, text in enumerate(PLAIN)
    ]
    assert shown(texts) == PLAIN


@pytest.mark.parametrize(
    "template",
    [
        "{alert}\nOrder {row}",
        "{alert}\n{chat}",
        "Order {row} was placed by customer{row} in the shop.\n{alert}",
        "{alert}\nPlease help.",
    ],
)
def test_a_shared_sentence_that_is_the_content_stays(template):
    alerts = ["The payment failed.", "The parcel is lost.", "The account is locked.", "It broke."]
    texts = [template.format(alert=alerts[r % 4], row=r, chat=PLAIN[r]) for r in range(len(PLAIN))]
    assert shown(texts) == texts


def test_a_shared_line_that_goes_with_the_topic_stays():
    texts = [f"{text}\nFiled under {'abc'[row % 3]}" for row, text in enumerate(PLAIN)]
    assert shown(texts) == texts


def test_a_first_pipeline_cleans_nothing_and_a_later_one_is_refused():
    table = table_of(text=[f"<p>{text}</p>" for text in PLAIN])
    typed = prepare(table, ImportOptions(text="typed"))
    content = json.loads(typed.pipeline.to_bytes())
    assert content["version"] > 1
    first = Pipeline.from_bytes(json.dumps(content | {"version": 1}).encode())
    np.testing.assert_array_equal(dense(first.transform(table)), dense(typed.features))
    with pytest.raises(NewerVersion):
        Pipeline.from_bytes(json.dumps(content | {"version": content["version"] + 1}).encode())
