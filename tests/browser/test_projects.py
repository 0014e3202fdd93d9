"""Looking after projects: renaming, deleting, merging copies and adding rows."""

import sys
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from sslviz.data import load_sample, prepare, read_table
from sslviz.log import actions
from sslviz.project import Project, create_project
from sslviz.store import Catalog
from tests.browser.data_page import (
    SHADES,
    as_csv,
    card_of,
    choose,
    more,
    photos,
    preview_addition,
    return_for_more,
    upload,
)
from tests.browser.driving import Server, new_page, press
from tests.browser.tab import LabelTab
from tests.projects import animals, given, id_of, label, labeled_project, table_of


@pytest.fixture(scope="module")
def loaded(browser, server):
    """Loading the app takes longer than these tests do, so they share a window."""
    page = new_page(browser)
    page.goto(server.url("data"))
    yield page
    page.context.close()


@pytest.fixture
def tab(loaded):
    """On the Data page's overview. A test leaves it there."""
    yield loaded
    expect(loaded.get_by_text("Bring your own data")).to_be_visible()
    assert not loaded.get_by_test_id("stException").all_inner_texts()


def test_a_project_is_renamed_downloaded_deleted_and_opened_again(page, server):
    path = labeled_project()[0].path
    labels = given(path)
    page.goto(server.url("data"))
    card, dialog = card_of(page, path), page.get_by_role("dialog")

    more(page, path, "Rename")
    dialog.get_by_label("New name").fill("*Farm*")
    dialog.get_by_role("button", name="Rename").click()
    expect(card).to_contain_text("*Farm*")
    with page.expect_download() as download:
        card.get_by_role("button", name="Download").click()
    more(page, path, "Delete")
    dialog.get_by_role("button", name="Delete").click()
    expect(card).to_have_count(0)
    assert path not in [listing.path for listing in Catalog().listings()]

    upload(page, "farm.sslviz", download.value.path().read_bytes())
    LabelTab(page).expect_given(12)
    assert given(Catalog().find("*Farm*")) == labels


def test_a_project_that_gained_labels_meanwhile_is_not_deleted_unseen(tab):
    project, _ = labeled_project(rows=60)
    return_for_more(tab, project.path, "Delete")
    dialog = tab.get_by_role("dialog")
    expect(dialog).to_contain_text("12 given labels")
    label(project, [20, 21], "cat")
    press(dialog, "Delete")
    expect(dialog).to_contain_text("14 given labels")
    assert project.path.is_file()
    press(dialog, "Keep it")


def test_a_project_file_is_listed_and_after_the_last_deletion_none_takes_its_place(page, tmp_path):
    path = create_project(prepare(table_of(animals(40)[0])), catalog=Catalog(tmp_path / "desk"))
    command = sys.executable, "-m", "sslviz", "app", str(path), "--no-browser", "--port"
    with Server(tmp_path / "home", command) as server:
        page.goto(server.url("data"))
        card = card_of(page, path)
        expect(card).to_contain_text(str(path))
        more(page, path, "Delete")
        expect(page.get_by_role("dialog")).to_contain_text(str(path))
        press(page.get_by_role("dialog"), "Delete")
        expect(page.get_by_text("You have no projects")).to_be_visible()

        page.get_by_role("link", name="Label").click()
        for _ in range(2):
            expect(page.get_by_text("This project was deleted")).to_be_visible()
            page.reload()
        assert not path.exists() and not Catalog(server.home).listings()


def test_copies_are_merged_on_the_data_page(page, server, tmp_path):
    mine = Project(create_project(replace(load_sample("moons"), name="Mine to merge")))
    mine.store.copy_to(tmp_path / "theirs.sslviz")
    first, second = (each.name for each in mine.ledger.state.classes)
    label(mine, [0, 1], first)
    label(Project(tmp_path / "theirs.sslviz"), [1, 2], second)
    page.goto(server.url("data"))
    more(page, mine.path, "Merge copies")
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(
        tmp_path / "theirs.sslviz"
    )
    page.get_by_role("button", name="Merge with 1 copy").click()
    expect(page.get_by_text("3 given labels, of which 1 is disputed")).to_be_visible()
    assert np.flatnonzero(Project(mine.path).ledger.state.labels >= 0).tolist() == [0, 1]


def test_added_rows_follow_a_rename_even_after_the_preview_and_take_one_undo(tab):
    project, _ = labeled_project(rows=60)
    project.do(actions.RenameClass(id_of(project, "cat"), "kitten"))
    before = given(project.path)
    rows = animals(5, seed=1)[0].assign(label=["cat", "Dog", "yak", "?", ""])
    preview_addition(tab, project.path, "more.csv", as_csv(rows))
    expect(tab.get_by_role("row", name="cat 1 kitten")).to_be_visible()
    tab.get_by_text("differ only by case").first.click()
    expect(tab.get_by_role("row", name="Dog 1 dog", exact=True)).to_be_visible()
    tab.get_by_text("as no label").click()
    expect(tab.get_by_role("row", name="? 1 no label")).to_be_visible()

    project.do(actions.RenameClass(id_of(project, "kitten"), "puss"))
    press(tab, "Add 5 rows")
    press(tab, "Preview again")
    expect(tab.get_by_role("row", name="cat 1 puss")).to_be_visible()
    tab.get_by_role("button", name="Add 5 rows").dblclick()
    expect(tab.get_by_role("heading", name="Added 5 rows with 3 labels")).to_be_visible()
    assert list(given(project.path).items())[12:] == [(60, "puss"), (61, "dog"), (62, "yak")]

    tab.get_by_role("button", name="Undo").dblclick()
    expect(tab.get_by_role("heading", name="Undone: Added 5 rows")).to_be_visible()
    state = Project(project.path).ledger.state
    assert (state.size, state.given) == (60, len(before))
    assert set(state.by_name) == {"puss", "dog", "owl"}
    press(tab, "Back")


def test_added_columns_are_mapped_and_the_label_column_is_chosen(tab):
    project, _ = labeled_project(rows=60)
    rows = animals(3, seed=1)[0].rename(columns={"a": "height"}).assign(kind=["cat", "", "yak"])
    return_for_more(tab, project.path, "Add rows")
    upload(tab.get_by_role("dialog"), "more.csv", as_csv(rows))
    choose(tab, "Which column is that", "height")
    expect(tab.get_by_text("None of them has a label")).to_be_visible()
    choose(tab, "The column with their labels", "kind")
    expect(tab.get_by_text("Take their 2 labels")).to_be_visible()
    press(tab, "Add 3 rows")
    expect(tab.get_by_role("heading", name="Added 3 rows with 2 labels")).to_be_visible()
    assert list(given(project.path).items())[12:] == [(60, "cat"), (62, "yak")]
    added = Project(project.path).dataset.table.numbers("a")[60:]
    np.testing.assert_allclose(added, rows["height"])
    press(tab, "Back")


def test_labels_that_were_left_out_stay_out_and_a_deleted_project_says_so(tab):
    frame, truth = animals(40)
    dataset = prepare(table_of(frame.assign(label=truth)))
    path = create_project(replace(dataset, labels=np.full(40, None, object)))
    rows = as_csv(animals(6, seed=1)[0].assign(label="cat"))
    preview_addition(tab, path, "more.csv", rows)
    expect(tab.get_by_role("checkbox", name="Take their 6 labels")).not_to_be_checked()
    press(tab, "Add 6 rows")
    expect(tab.get_by_role("heading", name="Added 6 rows with 0 labels")).to_be_visible()
    assert Project(path).ledger.state.classes == ()

    Catalog().delete(path)
    press(tab, "Undo")
    expect(tab.get_by_text("This project was deleted")).to_be_visible()
    tab.get_by_role("link", name="Choose a project").click()


def test_a_zip_with_one_class_folder_comes_in_labeled(tab):
    path = create_project(prepare(read_table(photos(SHADES), name="shades.zip")))
    preview_addition(tab, path, "more.zip", photos(["dark"]))
    press(tab, "Add 6 rows")
    expect(tab.get_by_role("heading", name="Added 6 rows with 6 labels")).to_be_visible()
    assert list(given(path).values())[12:] == ["dark"] * 6
    press(tab, "Back")
