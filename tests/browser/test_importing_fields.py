"""Several fields and tags, from the Data page to the export."""

import re

import pandas as pd
from playwright.sync_api import expect

from sslviz.project import Project
from sslviz.project.starting import start_sample
from sslviz.store import Catalog
from tests.browser.data_page import as_csv, choose, preview_addition, start, upload
from tests.browser.driving import press
from tests.browser.tab import LabelTab
from tests.projects import animals


def test_columns_become_fields_and_added_rows_bring_labels_to_each(page, server):
    frame, truth = animals(40)
    traits = pd.Series(truth[:12]).map({"cat": "furry;pet", "dog": "pet", "owl": "[]"})
    frame = frame.assign(kind=pd.Series(truth[:10]), traits=traits, note="=1+1")
    page.goto(server.url("data"))
    upload(page, "zoo.csv", as_csv(frame))
    press(page, "Take 'traits' as tags")
    expect(page.get_by_text("gives any number of tags to 12 of 40 rows")).to_be_visible()
    choose(page, "Role of kind", "Label")
    expect(page.get_by_text("Each of the 2 columns")).to_be_visible()
    start(page)
    tab = LabelTab(page)
    exported = tab.export()
    assert exported.sslviz_label[:12].tolist() == traits.tolist()
    assert exported.sslviz_label_kind[:10].tolist() == truth[:10].tolist()
    page.mouse.move(0, 0)
    page.get_by_role("button", name="Export CSV").hover()
    expect(page.get_by_text("get an apostrophe")).to_be_visible()

    path = Catalog().listings()[0].path
    more = frame[:2].assign(traits=["loud", ""]).rename(columns={"kind": "sort"})
    page.goto(server.url("data"))
    preview_addition(page, path, "more.csv", as_csv(more))
    expect(page.get_by_text("loud, a new tag")).to_be_visible()
    choose(page, re.compile("their labels for .*kind"), "sort")
    expect(page.get_by_text("Take their 3 labels")).to_be_visible()
    press(page, "Add 2 rows")
    expect(page.get_by_role("heading", name="Added 2 rows with 3 labels")).to_be_visible()
    assert Project(path).field(1).ledger.state.given == 12


def test_the_sample_of_tags_answers_for_itself(page, server):
    tab = LabelTab(page, server.url(project=start_sample("messages")))
    press(page, "Label the next 10 for me")
    tab.expect_given(10)
    tab.ready()
    given = tab.export().query("sslviz_source == 'sample'")
    answers = Project(Catalog().listings()[0].path).dataset.answers
    tags = [set(cell.split(";")) - {"[]"} for cell in given.sslviz_label]
    assert len(tags) == 10 and tags == [set(answers[row]) for row in given.index]
