"""What the Review page shows and exports is true of the project."""

import json
import sys

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from sslviz.data import load_sample
from sslviz.goals.recall import start_search
from sslviz.log import actions
from sslviz.log.targets import Accuracy, Recall
from sslviz.project import Project, create_project
from tests.browser.driving import Server
from tests.browser.reviewing import at_rest, cells, choose, download, visit
from tests.browser.tab import LabelTab
from tests.projects import animals, answer_to_the_end, given, label, labeled_project, project_of

HELD_REFITS = """
import os, pathlib, sys, time
from sslviz.cli import main
from sslviz.hosting import workspace

def wait():
    while not pathlib.Path(os.environ["SSLVIZ_HOME"], "go").exists():
        time.sleep(0.05)

workspace._REFITTER.submit(wait)
main(sys.argv[1:])
"""
"""This is the app, but no refit starts until there is a file called `go`."""


def searching():
    project, truth = labeled_project(30, rows=90, spread=1)
    project.do(start_search("cat", 0.9, seed=0))
    return project, np.flatnonzero(truth[:30] == "cat")


def test_a_search_reads_the_same_on_both_pages_and_is_never_ended_unasked(page, server):
    project, found = searching()
    LabelTab(page, server.url(project=project.path))
    page.get_by_role("button", name="Goal").click()
    state = page.get_by_role("dialog").get_by_test_id("stAlert")
    expect(state).to_contain_text(f"Find 90% of “cat” {len(found)} found", use_inner_text=True)
    said = state.inner_text()

    visit(page, server, project, "Quality")
    expect(page.get_by_test_id("stAlert")).to_have_text(said, use_inner_text=True)
    page.get_by_text("Change or drop the goal").click()
    expect(page.get_by_label("rows to find")).to_have_value("90")
    page.get_by_text("Prove the accuracy").click()
    expect(page.get_by_text("this ends the present one")).to_be_visible()
    assert isinstance(Project(project.path).ledger.state.target, Recall)
    page.get_by_role("button", name="Replace the goal").click()
    expect(page.get_by_text("Goal: 95% right")).to_be_visible()
    assert Project(project.path).ledger.state.target == Accuracy(0.95)


def test_the_sought_class_exports_the_found_rows_and_the_others_on_request(page, server):
    project, found = searching()
    visit(page, server, project, "Export")
    choose(page, page.get_by_role("combobox", name="Class"), "cat")
    page.keyboard.press("Escape")
    exported = pd.read_csv(download(page, f"Download {len(found)} rows"))
    assert exported.a.tolist() == animals(90, spread=1)[0].a[found].tolist()
    expect(page.get_by_text("of the rows of “cat” are found")).to_be_visible()
    page.get_by_text("but were not found").click()
    every = (project.settled().predictions().label == "cat").sum()
    assert len(pd.read_csv(download(page, f"Download {every} rows"))) == every > len(found)


def test_a_proof_stands_only_beside_the_whole_file_and_the_preview_is_no_export(page, server):
    project, truth = labeled_project(30, rows=90, spread=1)
    project.do(actions.SetGoal(Accuracy(0.7)))
    answer_to_the_end(project, truth)
    visit(page, server, project, "Export")
    proof = page.get_by_text("At least 70% of the 90 rows are right")
    expect(proof).to_be_visible()
    page.get_by_test_id("stDataFrame").hover()
    expect(page.get_by_role("button", name="Fullscreen")).to_be_visible()
    expect(page.get_by_role("button", name="Download")).to_have_count(2)

    choose(page, page.get_by_role("combobox", name="Class"), "cat")
    expect(page.get_by_text("Nothing is proved about this selection")).to_be_visible()
    expect(proof).to_have_count(0)


def test_the_apostrophe_of_a_csv_is_announced_and_other_formats_have_none(page, server):
    project = project_of(animals(30)[0].assign(handle="@united"))
    label(project, [0, 1], ["-ve", "positive"])
    visit(page, server, project, "Export")
    note = page.get_by_text("get an apostrophe in front")
    expect(note).to_contain_text("united")
    assert pd.read_csv(download(page, "Download 30 rows")).sslviz_label[0] == "'-ve"
    page.get_by_text("Parquet", exact=True).click()
    expect(note).to_have_count(0)
    exported = pd.read_parquet(download(page, "Download 30 rows"))
    assert (exported.handle[0], exported.sslviz_label[0]) == ("@united", "-ve")


def disputing():
    project, truth = labeled_project(rows=60)
    label(project, [0], other := "cat" if truth[0] != "cat" else "dog", who="guest")
    return project, truth[0], other


def test_label_studios_tasks_carry_each_persons_answer(page, server):
    project, mine, theirs = disputing()
    visit(page, server, project, "Export")
    page.get_by_text("Label Studio", exact=True).click()
    expect(page.get_by_text("Each row is a task")).to_be_visible()
    page.get_by_text("Add each person's answer").click()
    expect(page.locator("th", has_text="sslviz_disputed")).to_be_attached()
    task = json.loads(download(page, "Download 60 rows").read_text())[0]
    answers = {"sslviz_answer_owner": mine, "sslviz_answer_guest": theirs}
    assert task["meta"] == {"sslviz_disputed": True} | answers


def test_a_dispute_that_a_guest_ended_is_not_called_a_ruling(page, server):
    project, mine, _ = disputing()
    label(project, [1], "fox", who="guest")
    visit(page, server, project, "Fix labels")
    ended, ruled = (page.locator(f".st-key-case-{row}") for row in (0, 1))
    expect(ruled).to_be_visible()
    at_rest(page)
    label(project, [0], mine, who="guest")
    ruled.get_by_role("button", name="fox, as guest said").click()
    expect(ruled).to_contain_text("You ruled that it is fox.")
    expect(ended).to_contain_text(f"It is settled as {mine}.")


def test_the_whole_table_is_sorted_and_stays_so_after_a_correction(page, server):
    frame, truth = animals(300)
    frame.loc[[250, 260], "a"] = -99, 99  # Neither row is on the first page.
    by_a, project = frame.a.sort_values().index, project_of(frame)
    label(project, range(6), truth[:6])
    visit(page, server, project, "Fix labels", "All rows")
    first_row, table = cells(page, 1).first, page.get_by_test_id("stDataFrame")
    choose(page, page.get_by_role("combobox", name="Sort by"), "a")
    expect(first_row).to_have_text(str(by_a[0] + 1))
    page.get_by_text("Descending").click()
    expect(first_row).to_have_text(str(by_a[-1] + 1))

    at_rest(page)
    table.click(position={"x": 16, "y": 48})
    page.get_by_label("1 ticked row").fill("fox")
    page.keyboard.press("Enter")
    expect(cells(page, 2).first).to_have_text("fox")
    assert given(project.path)[by_a[-1]] == "fox"
    expect(first_row).to_have_text(str(by_a[-1] + 1))

    for expected in ("1", "300"):
        at_rest(page)
        table.click(position={"x": 60, "y": 16})
        expect(first_row).to_have_text(expected)


def test_part_of_a_name_gives_the_known_class_wherever_one_is_chosen(page, server):
    project = Project(create_project(dataset := load_sample("penguins")))
    project.do(actions.Configure({"refit": False}))
    rows = np.random.default_rng(0).permutation(np.arange(20, len(dataset)))[:60]
    label(project, rows, dataset.answers[rows])
    label(project, [1, 2], "Gentoo")
    label(project, [2], "Chinstrap", who="guest")

    def type_part(box):
        box.click()
        page.keyboard.type("Adel")
        page.keyboard.press("Enter")  # It could be a new class, so this only marks Adelie.
        expect(page.locator(".classes [aria-current=true]")).to_contain_text("Adelie")
        page.keyboard.press("Enter")

    visit(page, server, project, "Fix labels")
    for which, row in (("Disputes", 2), ("Doubtful labels", 1)):
        page.get_by_text(which, exact=True).click()
        type_part(page.locator(f".st-key-case-{row}").get_by_label("Another class"))
        expect(page.get_by_text(f"Labeled row {row + 1} as Adelie").first).to_be_visible()
    page.get_by_text("All rows").click()
    expect(cells(page, 1).first).to_have_text("1")
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 48})
    type_part(page.get_by_label("1 ticked row"))
    expect(page.get_by_text("Labeled row 1 as Adelie").first).to_be_visible()
    page.get_by_role("tab", name="Quality").click()
    page.get_by_text("Find a class").click()
    type_part(page.get_by_label("The class to find"))
    page.get_by_role("button", name="Set the goal").click()
    expect(page.get_by_text("Find 95% of “Adelie”")).to_be_visible()
    assert len(Project(project.path).ledger.state.classes) == 3


def test_the_penguins_are_told_apart_by_their_measurements(page, server):
    project = Project(create_project(dataset := load_sample("penguins")))
    rows = np.random.default_rng(0).permutation(len(dataset))[:40]
    label(project, rows, dataset.answers[rows])
    visit(page, server, project, "Quality")
    page.get_by_text("What the predictions rest on").click()
    names = page.locator(".st-key-columns .ytick")
    expect(names.first).to_be_visible()
    weakest_first = names.all_text_contents()
    assert "sex" not in weakest_first[weakest_first.index("flipper_length_mm") :]


def test_figures_from_before_a_refit_are_marked_and_then_replaced(page, tmp_path, monkeypatch):
    monkeypatch.setenv("SSLVIZ_HOME", str(tmp_path))
    frame, truth = animals(120, spread=4)
    project = project_of(frame)
    command = sys.executable, "-c", HELD_REFITS, "--no-browser", "--port"
    with Server(tmp_path, command) as server:
        visit(page, server, project, "Quality")
        expect(page.get_by_text("120 with no label yet")).to_be_visible()
        label(project, range(30), truth[:30])
        page.get_by_role("tab", name="Fix labels").click()
        notice = page.get_by_text("These figures will change")
        expect(notice).to_be_visible()
        expect(page.get_by_text("The list will appear")).to_be_visible()
        page.get_by_text("All rows").click()
        expect(cells(page, 2).first).to_be_attached()
        expect(notice).to_be_visible()

        (tmp_path / "go").touch()
        expect(notice).to_have_count(0)
        choose(page, page.get_by_role("combobox", name="Sort by"), "How sure")
        least_sure = project.settled().predictions().confidence.idxmin()
        expect(cells(page, 1).first).to_have_text(str(least_sure + 1))
