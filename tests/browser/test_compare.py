"""These tests train a model, draw curves and run the race in a browser."""

from dataclasses import replace

import pandas as pd
from playwright.sync_api import expect

from sslviz.cli import main
from sslviz.project import Project, create_project
from sslviz.store import trained
from sslviz.store.runs import Score, StoredRuns
from tests.projects import animals, labeled_project


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_model_is_trained_downloaded_and_labels_a_new_file(page, server, tmp_path):
    project, _ = labeled_project(spread=1.5)
    page.goto(server.url("compare", project.path))
    press(page, "Train on my labels")
    with page.expect_download() as download:
        press(page, "Download the model")
    expect(page.get_by_text("accuracy on new rows is not known")).to_be_visible()
    expect(page.locator(".st-key-disagreement")).to_be_visible()

    frame, truth = animals(400, spread=1.5)
    frame.to_csv(new := tmp_path / "new.csv", index=False)
    assert (
        main(["predict", str(download.value.path()), str(new), "-o", str(tmp_path / "out.csv")])
        == 0
    )
    assert (pd.read_csv(tmp_path / "out.csv").sslviz_label == truth).mean() > 0.95


def test_training_outlives_a_refresh_and_is_cancelled(page, server):
    project, _ = labeled_project(rows=3000)
    page.goto(server.url("compare", project.path))
    page.get_by_text("Settings").click()
    page.get_by_label("Hidden units").fill("2000")
    page.keyboard.press("Enter")
    press(page, "Train on my labels")
    expect(page.locator(".annotation").get_by_text("Entropy (κ)")).to_be_visible()
    plot = page.locator(".js-plotly-plot").element_handle()
    drawn = plot.evaluate("plot => JSON.stringify(plot.data)")
    redrawn_in_place = "([plot, drawn]) => plot.isConnected && JSON.stringify(plot.data) !== drawn"
    page.wait_for_function(redrawn_in_place, arg=[plot, drawn])
    page.reload()
    press(page, "Cancel")
    expect(page.get_by_text("Training was cancelled")).to_be_visible()
    assert trained.last_training(project.store) is None


def test_curves_and_a_race_fill_in_across_a_refresh(page, server):
    project, truth = labeled_project(rows=120)
    path = create_project(replace(Project(project.path).dataset, answers=truth))
    for view, button, series in [("Curves", "Draw the curves", 6), ("Race", "Start the race", 4)]:
        page.goto(f"{server.url('compare', path)}&view={view}")
        page.get_by_label("Seeds", exact=True).fill("1")
        page.keyboard.press("Enter")
        press(page, button)
        expect(page.get_by_role("button", name="Run 1")).to_be_visible()
        page.reload()
        expect(page.get_by_text("Run 1.", exact=True)).to_be_visible(timeout=90_000)
        expect(page.locator(".legendtext")).to_have_count(series)
        with page.expect_download() as download:
            press(page, "Download CSV")
        scores = pd.read_csv(download.value.path())
        assert scores.iloc[:, 1].nunique() == series and scores.accuracy.max() > 0.8


def test_a_stale_tab_deletes_only_the_run_that_it_shows(page, server):
    project, _ = labeled_project(labels=40)
    runs = StoredRuns(project.store, "curves")

    def add_run():
        number = runs.begin({}, answers="given", rows=240, scored=10, planned=1)
        runs.add(number, [Score("mlp", 10, 0, 0.5)])

    def marked():
        return page.locator(".st-key-curves-shown [aria-pressed=true]")

    add_run(), add_run()
    page.goto(f"{server.url('compare', project.path)}&view=Curves")
    expect(marked()).to_have_text(["Run 2"])
    press(page, "Run 1")
    expect(page.get_by_text("Run 1.", exact=True)).to_be_visible()
    page.reload()
    expect(marked()).to_have_text(["Run 1", "Run 2"])

    runs.delete(2)
    add_run()
    press(page, "Delete")
    press(page, "Delete run 2")
    expect(page.get_by_role("button", name="Run 3")).to_be_visible()
    assert list(runs.read()) == [1, 3]
