"""No label is saved that the person did not mean, whatever another tab does meanwhile."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from sslviz.data import ImportOptions, load, load_sample, prepare
from sslviz.log import actions
from sslviz.project import Project, create_project
from tests.browser.tab import VIEW, LabelTab, small_project
from tests.projects import given, id_of, label, table_of


def names(project):
    return [each.name for each in Project(project.path).ledger.state.classes]


def test_the_classes_dialog_acts_on_what_it_showed(page, server):
    project = small_project(list("0123456789"))
    label(project, range(20), [row % 10 for row in range(20)])
    tab = LabelTab(page, server.url(project=project.path))
    other = LabelTab(page.context.new_page(), server.url(project=project.path))
    dialog, deed = page.get_by_role("dialog"), page.locator(".last")

    tab.edit_class("7", "Delete")
    expect(dialog).to_contain_text("7 and its 2 given labels will be deleted")
    other.type_class("extra")
    dialog.get_by_role("button", name="Delete").click()
    expect(deed).to_contain_text("Deleted 7 and its 2 labels")
    assert names(project) == [*"012345689", "extra"]

    tab.edit_class("8", "Rename")
    expect(tab.field("New name")).to_have_value("8")
    project.do(actions.MergeClasses([id_of(project, "8")], id_of(project, "0")))
    tab.field("New name").fill("eight")
    dialog.get_by_role("button", name="Rename").click()
    expect(dialog).to_contain_text("was merged or deleted meanwhile")
    assert names(project) == [*"01234569", "extra"]

    dialog.get_by_role("tab", name="Merge").click()
    expect(dialog.get_by_role("textbox", name="Move its labels into")).to_have_value("")
    dialog.get_by_role("textbox", name="Move its labels into").press_sequentially("4")
    page.keyboard.press("Tab")
    tab.select("Change a class", "9")
    expect(tab.field("New name")).to_have_value("9")
    other.type_class("another")
    dialog.get_by_role("button", name="Merge").click()
    expect(deed).to_contain_text("Merged 9 into 4: 2 rows")
    assert given(project.path)[9] == "4"
    undo = page.get_by_role("button", name="Undo")
    expect(undo).to_have_attribute("title", "Takes back: Merged 9 into 4: 2 rows")
    expect(page.get_by_text("map is ready")).to_have_count(0)
    undo.dblclick()
    expect(deed).to_contain_text("Undone: Merged 9 into 4")
    assert given(project.path)[9] == "9" and "another" in names(project)

    tab.ready()
    page.get_by_role("button", name="Classes").click()
    dialog.get_by_label("New classes").press("Tab")
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    tab.press(" ")
    expect(deed).to_contain_text("Skipped row")
    expect(dialog).to_be_hidden()

    page.get_by_role("button", name="Settings").click()
    dialog.get_by_role("spinbutton", name="Neighbours").fill("4")
    dialog.get_by_role("button", name="Redraw the map").click()
    expect(deed).to_contain_text("Changed 1 setting")
    assert Project(project.path).ledger.state.settings.k == 4


def test_typed_names_and_hasty_hands(page, server):
    project = small_project()
    tab = LabelTab(page, server.url(project=project.path))
    meant = {}

    def answer(keys, name):
        meant[tab.row()] = name
        page.keyboard.type(keys)
        tab.press("Enter")
        assert given(project.path) == meant

    answer("not spam", "not spam")
    answer("irrelevant", "irrelevant")
    answer("junk mail", "junk mail")
    answer("news", "news")
    answer("/spam", "spam")
    answer("/relevant", "relevant")
    row = tab.row()
    page.keyboard.type("/irr")
    page.keyboard.press("Enter")
    expect(page.locator(".classes [aria-current]")).to_contain_text("irrelevant")
    assert row not in given(project.path)
    answer("", "irrelevant")

    meant[tab.row()] = "spam"
    page.locator(".classes button", has=page.get_by_text("spam", exact=True)).dblclick(delay=200)
    tab.ready()
    assert given(project.path) == meant

    held, free = [], max(set(range(60)) - set(meant) - {tab.row()})
    page.route("**/card", lambda route: held.append(route))
    page.evaluate(f"() => void {VIEW}.on.picked({free})")
    page.keyboard.press("s")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    page.unroute("**/card")
    assert tab.row() == free
    assert given(project.path) == meant


def test_what_changed_elsewhere_is_not_answered_unseen(page, server):
    project = small_project(["cat", "dog"])
    tab = LabelTab(page, server.url(project=project.path))
    alert = page.get_by_role("alert")

    project.do(actions.RenameClass(id_of(project, "cat"), "lion"))
    tab.press("c")
    expect(alert).to_contain_text("'cat' was renamed 'lion' meanwhile")
    label(project, rows := [tab.row(), (tab.row() + 1) % 60], "dog")
    tab.press("c")
    expect(alert).to_contain_text("was labeled 'dog' meanwhile")
    assert given(project.path) == dict.fromkeys(rows, "dog")

    # Enter is pressed at the very moment at which the prediction changes.
    page.wait_for_timeout(400)
    tab.row()
    expect(page.locator(".prediction b")).to_have_text("dog")
    page.evaluate("""() => new MutationObserver((_, observer) => {
        if (document.querySelector(".prediction b")?.textContent !== "lion") return;
        observer.disconnect();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    }).observe(document.querySelector(".belief"), { childList: true })""")
    label(project, rows, "lion")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(alert).to_contain_text("That key has just changed to mean lion")
    assert given(project.path) == dict.fromkeys(rows, "lion")

    other = page.context.new_page()
    for _ in range(3):
        other.goto(server.url(project=small_project().path))
        expect(other.locator(".saved")).to_have_text("Saved")
    other.close()
    picked = max({30, 31, 32, 33} - {*rows, tab.row()})
    page.mouse.click(*tab.places()[picked])
    expect(page.locator(".subject")).to_have_attribute("data-row", str(picked))
    tab.press("d")
    assert given(project.path) == dict.fromkeys(rows, "lion") | {picked: "dog"}

    project.store.path.unlink()
    page.keyboard.press("Control+z")
    expect(alert.first).to_contain_text("This project was deleted")
    assert not project.path.exists()


def test_a_photo_is_large_and_nothing_gives_its_hidden_label_away(page, server, tmp_path):
    for number in range(12):
        folder = tmp_path / "photos" / ["glass", "paper"][number % 2]
        folder.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (320, 240), (20 * number, 90, 40)).save(
            folder / f"{folder.name}{number}.jpg"
        )
    dataset = load(tmp_path / "photos")
    hidden = replace(dataset, labels=np.full(12, None), layout=np.arange(24.0).reshape(12, 2))
    LabelTab(page, server.url(project=create_project(hidden)))
    assert page.locator(".subject img").bounding_box()["width"] > 400
    for part in (".subject", ".belief"):
        assert not re.search(r"glass|paper", page.locator(part).inner_html())


@pytest.fixture
def digits():
    """The first 300, which is enough for a map with every class on it."""
    whole = load_sample("digits")
    part = prepare(table_of(pd.DataFrame(whole.features[:300]).add_prefix("p")), ImportOptions())
    return Project(
        create_project(replace(part, answers=whole.answers[:300], layout=whole.layout[:300]))
    )


def test_labels_from_the_sample_and_from_a_lasso_spare_the_given_ones(page, server, digits):
    truth = digits.dataset.answers
    digits.do(actions.Configure({"refit": False}))
    digits.do(actions.DeleteClass(id_of(digits, "6")))
    label(digits, [0, 1], ["unreadable", "1"])
    before = given(digits.path)
    tab = LabelTab(page, server.url(project=digits.path))

    tab.lasso_all()
    page.get_by_role("button", name="Label the next 10 for me").click()
    tab.expect_given(12)
    tab.ready()
    revealed = given(digits.path)
    assert revealed == {row: truth[row] for row in revealed} | before
    assert "6" in revealed.values()
    assert tab.export().sslviz_source.value_counts()[["human", "sample"]].tolist() == [2, 10]

    tab.lasso_all()
    tab.press("3")
    after = given(digits.path)
    assert len(after) > 12
    assert after == dict.fromkeys(after, "3") | revealed
