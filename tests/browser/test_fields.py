"""Several fields, and tags, on the Label page."""

import pytest
from playwright.sync_api import expect

from sslviz.log import actions, tag_by_name
from sslviz.log.fields import add_field
from sslviz.project import Project
from tests.browser.tab import VIEW, LabelTab, small_project


def said(project, field):
    state = Project(project.path).field(field).ledger.state
    return {row: name for row, name in enumerate(state.names(state.labels)) if name is not None}


@pytest.fixture
def tags():
    project = small_project()
    project.journal.do(add_field("topics", ["card", "pin", "fee"], tags=True))
    project.do(actions.RemoveField())
    project.do(tag_by_name([0, 1, 2], [["card"]] * 3))
    project.do(tag_by_name([57, 58, 59], [["card", "fee"]] * 3))
    return project


def test_an_item_is_read_once_answered_in_every_field_and_undone_in_one_step(page, server):
    project = small_project(["billing", "login"])
    tab, dialog = LabelTab(page, server.url(project=project.path)), page.get_by_role("dialog")
    expect(page.locator(".steps, select.view").first).to_be_hidden()
    page.get_by_role("button", name="Classes").click()
    page.get_by_text("Ask another question about each item").click()
    page.get_by_label("Name of the new field").fill("urgent")
    page.get_by_label("Its classes or tags").fill("yes\nno")
    page.get_by_role("button", name="Add the field").click()
    expect(dialog).to_be_hidden()
    project.journal.do(add_field("topics", ["card", "pin"], tags=True))
    page.reload()
    tab.ready()

    row = tab.row()
    page.keyboard.type("bnp", delay=60)
    page.reload()
    assert tab.row() == row
    expect(page.locator(".steps")).to_have_text("label: billingurgent: notopics")
    expect(page.locator(".chip b")).to_have_text(["pin"])
    page.keyboard.press("Backspace")
    page.keyboard.press("Backspace")
    expect(page.locator(".subject h2")).to_have_text("urgent?")
    page.keyboard.type("yc", delay=60)
    tab.press("Enter")
    assert [said(project, id) for id in range(3)] == [
        {row: n} for n in ("billing", "yes", ("card",))
    ]
    expect(page.locator(".last")).to_contain_text(f"Answered 3 fields of row {row + 1}")

    page.get_by_label("The map shows").select_option(label="urgent")
    page.wait_for_function(f"{VIEW}.map.names.map(({{ text }}) => text).join() === 'yes'")
    tab.press("Control+z")
    assert tab.row() == row and not any(said(project, id) for id in range(3))
    tab.press("Control+z")
    tab.press("Control+z")
    expect(page.get_by_label("The map shows")).to_be_hidden()
    tab.press("l")
    assert list(said(project, 0).values()) == ["login"]


def test_likely_tags_come_ticked_keys_toggle_them_and_enter_confirms(page, server, tags):
    tab = LabelTab(page, server.url(project=tags.path))
    chips, meant = page.locator(".chip b"), said(tags, 1)
    page.evaluate(f"() => void {VIEW}.on.picked(56)")
    expect(chips).to_have_text(["card", "fee"])
    page.keyboard.type("fp", delay=60)
    tab.press("Enter")
    assert said(tags, 1) == meant | {56: ("card", "pin")}

    tab.press("Control+z")
    expect(chips).to_have_text(["card", "pin"])
    page.keyboard.press("Enter", delay=150)
    page.keyboard.press("Enter")
    tab.ready()
    assert said(tags, 1) == meant | {56: ("card", "pin")}

    row = tab.row()
    for chip in chips.all_inner_texts():
        tab.press(chip[0])
    page.keyboard.type("/loan")
    page.keyboard.press("Enter")
    tab.press("Enter")
    assert said(tags, 1) == {row: ("loan",)}
    expect(page.locator(".tally")).to_contain_text("1 given · 7 partly given")


def test_the_grid_adds_or_removes_one_tag_and_says_nothing_of_the_others(page, server, tags):
    tab = LabelTab(page, server.url(project=tags.path))
    tab.lasso_all()
    added = tab.grid_rows()
    tab.press("p")
    page.get_by_role("button", name="Remove", exact=True).click()
    removed = tab.grid_rows()
    tab.press("f")
    ledger = Project(tags.path).ledger
    assert set(ledger.of_tag(1).state.labels[added]) == {1}
    assert set(ledger.of_tag(2).state.labels[removed]) == {0}
    assert set(ledger.of_tag(0).state.labels[added + removed]) == {-1}

    tab.press("Escape")
    page.get_by_label("The map shows").select_option(label="\u2003pin")
    page.wait_for_function(f"{VIEW}.map.names.some(({{ text }}) => text === 'not pin')")
    page.get_by_role("button", name="Goal").click()
    page.get_by_role("button", name="Set the goal").click()
    expect(page.locator(".proof")).to_contain_text("right about the tag “pin”")
    expect(page.get_by_role("dialog")).to_be_hidden()
    tab.press(" ")
    row = tab.row()
    expect(page.locator(".subject h2")).to_have_text("Does “pin” apply?")
    tab.press("n")
    ledger = Project(tags.path).ledger
    assert (ledger.of_tag(1).state.labels[row], ledger.of_tag(0).state.labels[row]) == (0, -1)
