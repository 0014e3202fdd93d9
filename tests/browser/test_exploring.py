"""From a search to a grid and a split, by mouse and by key."""

from dataclasses import replace

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from sslviz.data import ImportOptions, prepare
from sslviz.log import actions
from sslviz.project import Project, create_project
from tests.browser.tab import VIEW, LabelTab
from tests.projects import given, table_of

SUBJECTS = ["card payment declined", "exchange rate euro", "password <b>reset</b> login"]
ENDINGS = ["today", "again", "please", "urgent", "yesterday", "abroad", "online", "twice"]


def test_a_key_labels_what_the_grid_says_and_a_split_only_its_examples(page, server):
    texts = [f"{s} {a} {b}" for s in SUBJECTS for a in ENDINGS for b in ENDINGS if a < b]
    places = np.random.default_rng(0).normal(size=(84, 2)) + 9 * np.eye(3, 2).repeat(28, axis=0)
    dataset = prepare(table_of(pd.DataFrame({"text": texts})), ImportOptions())
    path = create_project(replace(dataset, layout=places.astype(np.float32)))
    Project(path).do(actions.Configure({"refit": False}))
    tab, verdict = LabelTab(page, server.url(project=path)), page.locator(".verdict")
    page.wait_for_function(f"{VIEW}.map.names.some((name) => name.text.includes('euro'))")

    page.get_by_label("Search the map").fill("e")
    expect(page.get_by_role("option", name="With these words")).to_contain_text("84 rows")
    assert page.evaluate("document.querySelector('canvas.lit').style.opacity") == "1"
    page.keyboard.press("Enter")
    first = tab.grid_rows()
    page.locator(".tile").nth(2).click()
    expect(verdict).to_have_text("Choose a class for the 23 ticked rows on this page")
    tab.type_class("money")
    assert given(path) == dict.fromkeys(first[:2] + first[3:], "money")

    second = tab.grid_rows()
    expect(verdict).to_contain_text("Label 24 ticked rows on this page as money")
    page.evaluate(f"[1, 2].forEach(() => {VIEW}.on.accept())")
    tab.expect_given(47)
    assert not set(tab.grid_rows()) & set(given(path))
    tab.press("Control+z")
    assert tab.grid_rows() == second and len(given(path)) == 23

    page.get_by_role("button", name="All 4 pages").click()
    expect(verdict).to_contain_text("Label 60 ticked rows on all pages as money")
    tab.press("Enter")
    assert set(given(path)) == set(range(84)) - {first[2]}
    page.get_by_role("button", name="Look at the 1 row left out").click()
    expect(page.locator(".tile")).to_have_count(1)

    page.get_by_label("Search the map").click()
    page.get_by_role("option", name="money").click()
    page.get_by_role("button", name="Split this class").click()
    page.get_by_role("button", name="3 parts").click()
    expect(page.locator(".part")).to_have_count(3)
    expect(page.locator(".tile", has_text="<b>reset</b>")).to_have_count(6)
    for subject in SUBJECTS:
        page.locator(".part", has_text=subject).get_by_role("textbox").fill(subject.split()[0])
    page.locator(".tile").first.click()
    shown = page.locator(".tile:has(:checked)").evaluate_all("all => all.map(t => +t.dataset.row)")
    page.locator(".verdict button").dblclick()
    tab.expect_given(17)
    assert given(path) == {row: texts[row].split()[0] for row in shown}
    assert tab.export().sslviz_label.tolist() == [text.split()[0] for text in texts]
    named = f"{VIEW}.map.names.filter((name) => name.colour).map((name) => name.text).sort()"
    page.wait_for_function(f"{named}.join() == 'card,exchange,password'")
    tab.press("Control+z")
    tab.expect_given(83)
