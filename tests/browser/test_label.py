"""Answering, on the map and by key."""

import os
import re
import signal
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_digits

from sslviz.data import ImportOptions, load, load_sample, prepare
from sslviz.log import actions
from sslviz.project import Project, create_project
from sslviz.review.learners import carried_by
from tests.browser.driving import ROOT
from tests.browser.tab import VIEW, LabelTab, small_project
from tests.graphs import hidden_in_noise
from tests.projects import given, label, table_of

CASES = ROOT / "tests" / "cases"


@pytest.fixture
def moons():
    return create_project(load_sample("moons"))


def test_twenty_keys_label_the_digits(page, server):
    truth = load_digits().target.astype(str)
    tab = LabelTab(page, server.url(project=create_project(load_sample("digits"))))
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollHeight <= main.clientHeight")

    # A busy machine must not make it settle for spare questions.
    page.evaluate(f"{VIEW}.turns.patience = Infinity")
    asked = []
    for _ in range(20):
        asked.append(tab.row())
        tab.press(truth[asked[-1]])
    expect(page.locator(".change")).to_contain_text("changed")
    page.wait_for_function(f"!{VIEW}.scene.refitting")
    exported = tab.export()

    accuracy = np.mean(exported.sslviz_label == truth)
    assert accuracy >= 0.99
    assert sorted(asked) == np.flatnonzero(exported.sslviz_source == "human").tolist()
    expect(page.locator(".accuracy")).to_have_text(f"{accuracy:.1%}")


def test_a_click_picks_a_point_and_the_zoom_outlives_its_label(page, server, moons):
    label(Project(moons), [150], Project(moons).ledger.state.classes[0].name)
    tab = LabelTab(page, server.url(project=moons))
    whole = np.array(tab.places())
    page.mouse.move(*whole[0])
    expect(page.locator(".tooltip")).to_be_visible()
    page.mouse.wheel(0, -400)
    page.wait_for_function(f"{VIEW}.map.viewport.zoomed")
    page.get_by_role("button", name="Lasso").click()
    zoomed = np.array(tab.places())
    assert np.ptp(zoomed[:, 0]) > 1.05 * np.ptp(whole[:, 0])

    page.mouse.click(*zoomed[0])
    expect(page.locator(".subject h2")).to_have_text("The point you picked")
    row = tab.row()
    assert np.linalg.norm(zoomed[row] - zoomed[0]) < 8
    page.locator(".classes button").first.click()
    tab.expect_given(2)

    assert set(given(moons)) == {row, 150}
    assert np.allclose(tab.places(), zoomed)
    expect(page.locator(".plot .cursor-crosshair")).to_be_attached()
    red, _, blue, _ = tab.painted(zoomed[row])
    assert blue > red + 50


def test_a_lasso_labels_exactly_what_it_caught_and_is_undone_in_one_step(page, server, moons):
    tab = LabelTab(page, server.url(project=moons))
    page.get_by_role("button", name="Label the next 10 for me").click()
    tab.expect_given(10)
    before = tab.export()
    assert (before.sslviz_source == "sample").sum() == 10

    places = np.array(tab.places())
    (left, top), (right, bottom) = np.percentile(places, [20, 80], axis=0).round()
    tab.lasso([(left, top), (right, top), (right, bottom), (left, bottom)])
    page.get_by_role("button", name=re.compile("All .* pages")).click()
    page.get_by_label(re.compile("Replace .* given label")).check()
    tab.type_class("middle")

    depth = np.minimum(places - (left, top), (right, bottom) - places).min(axis=1)
    after = tab.export()
    caught = after.sslviz_source.isin(["human", "bulk"]).to_numpy()
    assert (after.sslviz_source == "bulk").sum() > (after.sslviz_source == "human").sum() > 0
    assert caught[depth > 1].all() and not caught[depth < -1].any()
    assert before.sslviz_label[caught].nunique() == 2
    assert set(after.sslviz_label[caught]) == {"middle"}

    tab.press("Control+z")
    tab.expect_given(10)
    tab.press("Control+y")
    assert tab.export().sslviz_source.equals(after.sslviz_source)


def test_keys_pressed_while_the_server_is_busy_land_on_the_rows_on_screen(page, server, moons):
    tab = LabelTab(page, server.url(project=moons))
    classes = Project(moons).ledger.state.classes
    meant = {}
    os.kill(server.process.pid, signal.SIGSTOP)
    try:
        for turn in range(5):
            meant[tab.row()] = classes[turn % 2].name
            page.keyboard.press(classes[turn % 2].key)
        expect(page.locator(".saved")).to_have_text("Saving 5…")
    finally:
        os.kill(server.process.pid, signal.SIGCONT)
    tab.ready()
    assert len(meant) == 5
    assert given(moons) == meant


def test_in_a_burst_each_item_gets_the_first_key_pressed_on_it(page, server):
    path = small_project(["0", "1"]).path
    page.add_init_script("""
        window.seen = [];
        const note = () => seen.push(Number(document.querySelector(".subject").dataset.row));
        addEventListener("keydown", note, true);
    """)
    tab = LabelTab(page, server.url(project=path))
    classes = [Project(path).ledger.state.classes[turn % 2] for turn in range(24)]
    page.keyboard.type("".join(each.key for each in classes), delay=40)
    tab.ready()

    labels = [e for e in Project(path).ledger.entries if actions.annotations_of(e.action)]
    keys = zip(page.evaluate("seen"), classes, strict=True)
    first_key_on = {row: each.name for row, each in reversed(list(keys))}
    assert given(path) == first_key_on
    assert len(labels) == len(first_key_on)


def test_from_no_class_to_nothing_left(page, server):
    dataset = load(CASES / "three_rows.csv")
    path = create_project(dataset)
    Project(path).do(actions.unlabel([0, 1, 2]))
    for each in Project(path).ledger.state.classes:
        Project(path).do(actions.DeleteClass(each.id))
    tab = LabelTab(page, server.url(project=path))
    assert len({tuple(place) for place in tab.places()}) == 3
    expect(page.locator(".prediction")).to_contain_text("No prediction")

    first = tab.row()
    page.keyboard.type("<b>dog</b>")
    tab.press("Enter")
    expect(page.locator(".prediction b")).to_have_text("<b>dog</b>")
    tab.press("Backspace")
    assert tab.row() == first
    expect(page.locator(".prediction")).to_contain_text("No prediction")

    tab.type_class("dog")
    tab.press(" ")
    tab.press(" ")
    expect(page.locator(".subject h2")).to_have_text("Nothing left to ask")
    assert tab.export().sslviz_label.tolist() == ["dog"] * 3


def test_many_classes_are_pasted_found_described_and_chosen_by_rank(page, server):
    path = small_project(["one", "two"]).path
    tab = LabelTab(page, server.url(project=path))
    dialog = page.get_by_role("dialog")
    page.get_by_role("button", name="Classes").click()
    dialog.get_by_label("New classes").fill("\n".join(f"topic_{n} fee" for n in range(74)))
    listed = {"name": "more.csv", "mimeType": "text/csv", "buffer": b"name,description\nzoo,Cats"}
    dialog.locator("input[type=file]").set_input_files(listed)
    expect(dialog).to_contain_text("more.csv")
    dialog.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator(".classes button")).to_have_count(77)
    expect(page.locator(".classes .description")).to_have_text("Cats")
    expect(dialog).to_be_hidden()
    meant = {tab.row(): "topic_61 fee"}
    page.keyboard.type("fee 61")
    page.keyboard.press("ArrowDown")
    tab.press("Enter")

    tab.edit_class("topic_61 fee", "Describe")
    tab.field("What belongs in it").fill("<i>Charges</i>")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_be_hidden()
    meant[tab.row()] = "zoo"
    tab.type_class("zoo")
    expect(page.locator(".likeliest")).to_contain_text("<i>Charges</i>")

    page.keyboard.press("?")
    expect(page.locator(".examples .glimpse")).to_have_count(2)
    meant[tab.row()] = page.locator(".likeliest .name").nth(1).inner_text()
    tab.press("2")
    assert given(path) == meant


def test_a_refit_is_told_in_one_line_and_leaves_the_map_in_place(page, server):
    X, truth = hidden_in_noise()
    dataset = prepare(table_of(pd.DataFrame(X).add_prefix("x")), ImportOptions())
    project = Project(create_project(replace(dataset, layout=X[:, :2])))
    label(project, list(range(32)), np.array(["a", "b"])[truth[:32]].tolist())
    tab = LabelTab(page, server.url(project=project.path))
    places = tab.places()
    tab.press("ab"[truth[tab.row()]])
    page.wait_for_function(f"{VIEW}.scene.given === 33 && !{VIEW}.scene.refitting")
    expect(page.locator(".carried")).to_have_text(carried_by(Project(project.path).settled().setup))
    learned = tab.export().sslviz_label
    assert learned.tolist() == Project(project.path).settled().predictions().label.tolist()
    assert tab.places() == places


def test_other_settings_and_colourings_keep_the_labels(page, server, moons):
    tab = LabelTab(page, server.url(project=moons))
    for each in Project(moons).ledger.state.classes:
        tab.press(each.key)
    before, place = given(moons), tab.places()[tab.row()]
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("spinbutton", name="Neighbours").fill("5")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert Project(moons).snapshot().graph.neighbours.indices.shape[1] == 5
    assert given(moons) == before

    colours = set()
    for colouring in ("Class", "Doubt", "Value of asking"):
        page.get_by_role("button", name=colouring, exact=True).click()
        page.evaluate("() => new Promise(requestAnimationFrame)")
        colours.add(tuple(tab.painted(place)))
    assert len(colours) == 3
    page.get_by_label("Edges").check()
    page.wait_for_function("""() => {
        const canvas = document.querySelector("canvas.edges");
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.some(Boolean);
    }""")
