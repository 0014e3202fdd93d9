"""From naming a class to a proof of its recall and the report, by key."""

import pandas as pd
from playwright.sync_api import expect

from tests.browser.tab import LabelTab
from tests.projects import project_of

TOPICS = ["knee surgery went well", "rain fell on the soil", "coffee spoils your sleep"]


def test_a_described_class_is_found_first_proved_and_reported(page, server):
    texts = [f"They say that {TOPICS[row % 3]}, in report number {row}" for row in range(24)]
    project = project_of(pd.DataFrame({"text": texts}))
    tab, strip = LabelTab(page, server.url(project=project.path)), page.locator(".finding")
    page.get_by_role("button", name="Goal").click()
    page.get_by_text("Find a class").click()
    page.get_by_label("The class to find").fill("knees <b>")
    page.keyboard.press("Enter")
    page.get_by_label("Describe it").fill("surgery on a knee")
    page.get_by_label("rows to find").fill("60")
    page.get_by_role("button", name="Set the goal").dblclick()
    expect(strip).to_contain_text("Find 60% of “knees <b>”. 0 found")
    expect(page.get_by_role("dialog")).to_have_count(0)

    page.reload()
    tab.ready()
    asked = []
    while strip.get_attribute("data-proved") != "true":
        asked.append(tab.row())
        tab.press("o" if asked[-1] % 3 else "k")
    assert all(row % 3 == 0 for row in asked[:8]) and len(asked) < 20
    expect(strip.get_by_role("img")).to_have_accessible_name(f"8 found in {len(asked)} read")
    expect(page.locator(".subject h2")).to_have_text("Proved")

    page.goto(server.url("review", project.path) + "&view=Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    page.set_content(download.value.path().read_text("utf-8"))
    sentence = "At least 60% of the rows of “knees <b>” are found, with 95% confidence."
    expect(page.locator(".sentence")).to_have_text(sentence)
