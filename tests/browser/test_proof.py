"""From setting a goal to a statement, by key."""

from playwright.sync_api import expect

from tests.browser.tab import LabelTab
from tests.projects import label, labeled_project


def test_a_goal_is_proved_by_blind_checks_goes_stale_and_is_renewed(page, server):
    project, truth = labeled_project(30, rows=90, spread=1)
    keys = {each.name: each.key for each in project.ledger.state.classes}
    tab = LabelTab(page, server.url(project=project.path))
    line = page.locator(".proof")
    expect(line).to_be_hidden()
    page.get_by_role("button", name="Goal").click()
    page.get_by_label("rows that must be right").fill("70")
    page.get_by_role("button", name="Set the goal").click()
    expect(line).to_contain_text("answers to go")
    expect(page.get_by_role("dialog")).to_have_count(0)
    blind = page.get_by_text("a random check")
    while not blind.count():
        tab.press(keys[truth[tab.row()]])

    drawn = tab.row()
    expect(page.locator(".panel .prediction, .panel .glimpse")).to_have_count(0)
    tab.press("Enter")
    tab.press("Space")
    tab.press("Control+z")
    page.reload()
    tab.ready()
    assert tab.row() == drawn and blind.count()

    while line.get_attribute("data-stage") != "proved":
        tab.press(keys[truth[tab.row()]])
    sentence = "At least 70% of the 90 rows are right, with 95% confidence."
    expect(line).to_contain_text(sentence)
    assert tab.export().sslviz_label.tolist() == truth.tolist()

    label(project, [0], "cat" if truth[0] != "cat" else "dog")
    page.reload()
    expect(line).to_contain_text("out of date")
    line.get_by_role("button", name="Renew").click()
    expect(line).to_contain_text(sentence)
    page.get_by_role("link", name="Review").click()
    expect(page.get_by_test_id("stAlertContentSuccess")).to_contain_text(sentence)
