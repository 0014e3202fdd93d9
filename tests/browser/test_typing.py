"""A letter is a key, or text in a box that shows it. A button acts on what its box shows."""

import pytest
from playwright.sync_api import expect

from sslviz.project import Project
from tests.browser.driving import Server
from tests.browser.reviewing import restart
from tests.browser.tab import LabelTab, small_project
from tests.projects import given, label

CLASSES = ["refund", "account", "card", "delivery"]


def names(project):
    return [each.name for each in Project(project.path).ledger.state.classes]


@pytest.mark.parametrize("delay", [0, 150, 380])
def test_a_word_that_is_typed_at_the_keys_labels_one_item_with_that_word(page, server, delay):
    project = small_project(CLASSES)
    tab = LabelTab(page, server.url(project=project.path))
    meant = {}
    for word in ["rate", "card", "rate"]:
        meant[tab.row()] = word
        page.keyboard.type(word, delay=delay)
        box = page.get_by_label("Find or add a class")
        expect(box).to_be_focused()
        expect(box).to_have_value(word)
        tab.press("Enter")
        assert given(project.path) == meant


def test_a_word_in_a_grid_labels_one_page_with_that_word(page, server):
    project = small_project(CLASSES)
    tab = LabelTab(page, server.url(project=project.path))
    tab.lasso_all()
    rows = tab.grid_rows()
    page.keyboard.type("rate", delay=100)
    assert tab.grid_rows() == rows
    tab.press("Enter")
    assert given(project.path) == dict.fromkeys(rows, "rate")


def test_a_letter_is_a_key_again_as_soon_as_the_box_has_lost_the_focus(page, server):
    project = small_project(CLASSES)
    tab = LabelTab(page, server.url(project=project.path))
    meant = {tab.row(): "other"}
    page.keyboard.type("other")
    tab.press("Enter")
    meant[tab.row()] = "refund"
    tab.press("r")
    page.keyboard.type("/del")
    page.locator(".tally").click()
    expect(page.get_by_label("Find or add a class")).to_have_value("")
    meant[tab.row()] = "card"
    tab.press("c")
    assert given(project.path) == meant


def test_a_second_press_does_not_answer_the_next_item(page, server):
    project = small_project(CLASSES)
    label(project, [0, 59], ["card", "refund"])
    tab = LabelTab(page, server.url(project=project.path))
    meant = given(project.path)
    for keys, name in [(["a", "a"], "account"), (["d", "Enter"], "delivery")]:
        meant[tab.row()] = name
        for key in keys:
            page.keyboard.press(key, delay=100)
        tab.ready()
        page.wait_for_timeout(800)
    meant[tab.row()] = "card"
    tab.type_class("card")
    tab.press("Enter")
    assert given(project.path) == meant

    tab.edit_class("delivery", "Rename")
    expect(tab.field("New name")).to_have_value("delivery")
    tab.field("New name").fill("Delivery")
    page.keyboard.press("Enter")
    page.wait_for_function("!document.querySelector('[role=dialog]')")
    tab.press("Enter")
    expect(page.locator(".last")).to_contain_text("Renamed delivery to Delivery")
    assert given(project.path).keys() == meant.keys()


@pytest.mark.parametrize("change", ["Merge", "Delete"])
def test_a_button_in_classes_acts_on_the_name_in_its_box(page, server, change):
    project = small_project(CLASSES)
    tab = LabelTab(page, server.url(project=project.path))
    dialog = page.get_by_role("dialog")
    tab.edit_class("refund", change)
    if change == "Merge":
        tab.select("Move its labels into", "deliv")
    box = dialog.get_by_role("textbox", name="Change a class")
    box.fill("car")
    dialog.get_by_role("button", name=change).dispatch_event("click")
    expect(dialog).to_contain_text("Choose a class from the list first")
    box.fill("card")
    dialog.get_by_role("button", name=change).click()
    expect(dialog).to_be_hidden()
    assert names(project) == ["refund", "account", "delivery"]


def test_one_word_after_a_known_class_describes_it(page, server):
    project = small_project(CLASSES)
    tab = LabelTab(page, server.url(project=project.path))
    page.get_by_role("button", name="Classes").click()
    page.get_by_label("New classes").fill("card: arrival")
    page.get_by_role("dialog").get_by_role("button", name="Add", exact=True).click()
    expect(page.locator(".sslviz-tab .classes .description")).to_have_text("arrival")
    expect(page.get_by_role("dialog")).to_be_hidden()
    tab.type_class("card: arrival")
    assert (names(project), given(project.path)) == (CLASSES, {})


def test_no_control_is_dead_after_a_restart(page, tmp_path, monkeypatch):
    monkeypatch.setenv("SSLVIZ_HOME", str(tmp_path))
    project = small_project(CLASSES)
    with Server(tmp_path) as server:
        tab = LabelTab(page, server.url(project=project.path))
        row = tab.row()
        tab.press("c")
        restart(server, [page])
        assert tab.export().sslviz_label[row] == "card"
        tab.edit_class("refund", "Delete")
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        expect(page.locator(".last")).to_contain_text("Deleted refund")
