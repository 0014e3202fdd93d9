"""These tests train a model in a browser."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from sslviz import load_model
from sslviz.cli import main
from sslviz.store import trained
from sslviz.store.runs import Run, Score, StoredRuns
from tests.browser.comparing import switch_within_the_visit
from tests.browser.driving import press
from tests.models.test_field_models import one_of_each, with_fields
from tests.projects import animals, label, labeled_project, project_of


def train_url(server, project):
    return f"{server.url('compare', project.path)}&view=Train"


def test_a_model_is_trained_downloaded_and_labels_a_new_file(page, server, tmp_path):
    project, _ = labeled_project(spread=1.5)
    page.goto(train_url(server, project))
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
    project, _ = labeled_project(rows=6000)
    page.goto(train_url(server, project))
    page.get_by_text("Settings of SSL-MLP").click()
    page.get_by_role("spinbutton", name="Hidden units").fill("2000")
    page.keyboard.press("Enter")
    press(page, "Train on my labels")
    expect(page.locator(".annotation").get_by_text("Too sure (κ)")).to_be_visible()
    plot = page.locator(".js-plotly-plot").element_handle()
    drawn = plot.evaluate("plot => JSON.stringify(plot.data)")
    redrawn_in_place = "([plot, drawn]) => plot.isConnected && JSON.stringify(plot.data) !== drawn"
    page.wait_for_function(redrawn_in_place, arg=[plot, drawn])
    page.reload()
    press(page, "Cancel")
    expect(page.get_by_text("Training was cancelled")).to_be_visible()
    assert trained.last_training(project.store) is None


def test_a_model_of_a_project_with_guesses_is_as_right_as_they_make_it(page, server, tmp_path):
    frame, truth = animals(600, spread=1.5)
    project = project_of(frame[:300].assign(guess=truth[:300]))
    label(project, np.flatnonzero(truth == "cat")[:2], "cat")
    page.goto(train_url(server, project))
    press(page, "Train on my labels")
    with page.expect_download() as download:
        press(page, "Download the model")
    expect(page.get_by_text("accuracy on new rows is not known")).to_be_visible()
    model = load_model(download.value.path())
    assert (model.predict(frame[300:]).label == truth[300:]).mean() > 0.95


def test_a_small_weight_is_shown_whole_and_stays_in_its_project(page, server):
    other, _ = labeled_project()
    project, _ = labeled_project()
    page.goto(train_url(server, project))
    page.get_by_text("Settings of SSL-MLP").click()
    decay = page.get_by_role("spinbutton", name="Weight decay (λ)")
    decay.fill("0.0001")
    page.keyboard.press("Enter")
    press(page, "Train on my labels")
    expect(page.get_by_text("λ 0.0001")).to_be_visible()
    expect(decay).to_have_value("0.0001")
    switch_within_the_visit(page, train_url(server, other))
    expect(page.get_by_text("Press Train on my labels")).to_be_visible()
    expect(decay).to_have_value("")


def test_each_field_and_tag_has_its_own_runs_and_one_model_serves_all(page, server):
    def choose(what, option):
        page.get_by_role("combobox", name=what).click()
        page.get_by_role("option", name=option, exact=True).click()

    def see(text):
        expect(page.get_by_text(text)).to_be_visible()

    project = with_fields()
    run = Run(settings={}, answers="given", rows=240, scored=6, planned=1)
    runs = StoredRuns(project.store, "curves")
    runs.add(runs.begin(run), [Score("mlp", 10, 0, 0.75)])
    page.goto(server.url("compare", project.path))
    see("Runs (1)")
    choose("Field", "traits")
    see("not about all tags at once")
    choose("Tag", "pet")
    see("as the two classes “pet” and “not pet”")
    expect(page.get_by_text("Runs (1)")).to_be_hidden()
    press(page, "Draw the curves")
    expect(page.locator(".st-key-curves-field-2-tag-1-plot")).to_be_visible()
    page.get_by_role("tab", name="Race").click()
    see("This project has 24 given labels in 2 classes")

    page.get_by_role("tab", name="Train").click()
    choose("Kind of model", "SSL-MLP, a small neural network")
    press(page, "Train on my labels")
    see("For all tags of the field “traits”")
    expect(page.locator(".st-key-disagreement").get_by_text("not pet")).to_be_visible()
    choose("Tag", "All tags")
    see("For a map, choose a tag")
    choose("Field", "later")
    see("This field had too few labels")
    with page.expect_download() as download:
        press(page, "Download the model")
    found = load_model(download.value.path()).predict(one_of_each())
    assert found.loc["cat", ["label", "label_traits"]].tolist() == ["cat", ["furry", "pet"]]
    assert len(runs.read()) == 1
