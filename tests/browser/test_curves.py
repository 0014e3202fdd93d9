"""These tests draw learning curves in a browser, and move their sliders."""

import re

import pandas as pd
from playwright.sync_api import expect

from sslviz.project.starting import start_sample
from sslviz.store import Store
from sslviz.store.runs import Run, Score, StoredRuns
from tests.browser.comparing import switch_within_the_visit, with_hidden_answers
from tests.browser.driving import press
from tests.projects import animals, label, labeled_project

GAMMA = "Pull of neighbours (γ)"


def runs_of(path):
    return StoredRuns(Store(path), "curves").read()


def finished(page):
    expect(page.get_by_text("Click a point on a curve")).to_be_visible(timeout=120_000)


def slide(page, name, key):
    page.get_by_role("slider", name=name).first.press(key)


def shown_value(page, name):
    return (
        page.get_by_test_id("stSlider").filter(has_text=name).get_by_test_id("stSliderThumbValue")
    )


def curve(page, name):
    traces = page.locator(".st-key-curves-plot .js-plotly-plot").evaluate("plot => plot.data")
    return next(each["y"] for each in traces if each.get("name", "").startswith(name))


def click_first_point(page):
    box = page.locator(".st-key-curves-plot .point").first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_the_moons_draw_unasked_and_follow_a_slider_and_a_click(page, server):
    page.goto(server.url("compare", path := start_sample("moons")))
    expect(page.locator(".legendtext").first).to_have_text("SSL-MLP", timeout=120_000)
    page.reload()
    finished(page)
    expect(page.locator(".legendtext")).to_have_count(6)
    expect(page.get_by_text(re.compile("The unlabeled rows (may )?help here"))).to_be_visible()
    before = curve(page, "SSL-MLP")

    slide(page, "Caution (κ)", "End")
    expect(page.get_by_text("SSL-MLP before (κ 0)")).to_be_visible()
    expect(page.get_by_role("button", name="Runs (2)")).to_be_visible()
    finished(page)
    assert curve(page, "SSL-MLP before") == before
    first, second = runs_of(path).values()
    assert second.settings == first.settings | {"entropy_weight": 10}
    assert sorted(s for s in second.scores if s.series != "ssl-mlp") == sorted(
        s for s in first.scores if s.series != "ssl-mlp"
    )

    click_first_point(page)
    expect(page.get_by_text("Had a label (4)")).to_be_visible()
    run = runs_of(path)[int(re.search(r"\d+", page.get_by_text(", with 4 labels").inner_text())[0])]
    legend = page.locator(".st-key-point-map .legendtext").all_text_contents()
    ours, theirs = (int(re.search(r"\d+", entry)[0]) for entry in legend[:2])
    accuracy = {s.series: s.accuracy for s in run.scores if (s.labels, s.seed) == (4, 0)}
    assert ours - theirs == round((accuracy["ssl-mlp"] - accuracy["mlp"]) * run.scored)
    press(page, "Close")
    expect(page.get_by_text("Had a label")).to_be_hidden()

    with page.expect_download() as download:
        press(page, "Download CSV")
    assert len(pd.read_csv(download.value.path())) == 6 * 3 * 3


def test_a_change_cancels_what_it_outdates_and_stays_in_its_project(page, server):
    other = with_hidden_answers(*animals(120, seed=1), sample="moons")
    page.goto(server.url("compare", path := with_hidden_answers(*animals(120), sample="moons")))
    expect(page.get_by_role("slider", name=GAMMA)).to_be_enabled(timeout=120_000)
    slide(page, "Seeds", "End")
    expect(page.get_by_text(re.compile(r"seed \d+ of 20"))).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_text("The run stopped after")).to_be_visible()
    press(page, "Finish the curves")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    slide(page, "Seeds", "Home")
    finished(page)
    *earlier, latest = runs_of(path).values()
    assert len(latest.scores) == latest.planned == 6 * 3
    assert all(len(run.scores) < 20 * 6 * 3 for run in earlier)

    switch_within_the_visit(page, server.url("compare", other))
    expect(shown_value(page, "Seeds")).to_have_text(["3"])
    finished(page)
    assert [run.plan["seeds"] for run in runs_of(other).values()] == [3]


def test_a_project_without_true_classes_says_what_it_needs_and_waits_to_be_asked(page, server):
    project, truth = labeled_project(labels=12, rows=100)
    page.goto(server.url("compare", project.path))
    expect(page.get_by_text("This project has 12 given labels in 3 classes")).to_be_visible()
    label(project, range(12, 24), truth[12:24])
    page.reload()
    expect(page.get_by_text("learn from some of your 24 given labels")).to_be_visible()
    assert not runs_of(project.path)
    press(page, "Draw the curves")
    finished(page)
    expect(page.get_by_text("trust only large gaps")).to_be_visible()

    label(project, [30], truth[30])
    page.reload()
    expect(page.get_by_role("button", name="Draw the curves again")).to_be_visible()
    click_first_point(page)
    expect(page.get_by_text("Draw the curves again for its maps")).to_be_visible()


def test_runs_with_no_plan_are_overlaid_and_a_stale_tab_deletes_only_its_own(page, server):
    project, _ = labeled_project(labels=40)
    runs = StoredRuns(project.store, "curves")

    def add_run():
        scores = [Score("mlp", 10, 0, 0.5)]
        runs.begin(Run(settings={}, answers="given", rows=240, scored=10, planned=1, scores=scores))

    add_run(), add_run()
    page.goto(server.url("compare", project.path))
    expect(page.locator(".legendtext")).to_have_text(["Supervised MLP"])
    press(page, "Runs (2)")
    page.get_by_text("Run 1", exact=True).click()
    both = ["Supervised MLP, run 2", "Supervised MLP, run 1"]
    expect(page.locator(".legendtext")).to_have_text(both)
    page.reload()
    expect(page.locator(".legendtext")).to_have_text(both)

    runs.delete(2)
    add_run()
    press(page, "Runs (2)")
    press(page, "Delete run 2")
    expect(page.locator(".legendtext")).to_have_text(["Supervised MLP"])
    assert list(runs.read()) == [1, 3]
