"""What a newcomer sees, and what the Label page shows beside an item."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from sslviz.data import ImportOptions, load_sample, prepare
from sslviz.log import actions, add_classes
from sslviz.log.targets import Accuracy
from sslviz.project import Project, create_project
from tests.browser.tab import VIEW, LabelTab, small_project
from tests.graphs import hidden_in_noise
from tests.projects import given, id_of, label, table_of

SUBJECTS = ["card payment declined", "exchange rate euro", "password reset login"]
ENDINGS = ["today", "again", "please", "urgent", "yesterday", "abroad", "online", "twice"]
ENDINGS += ["monday", "quickly", "thanks"]
TEXTS = [f"{s} {a} {b}" for s in SUBJECTS for a in ENDINGS for b in ENDINGS if a < b]
TRUTH = [text.split()[0] for text in TEXTS]


@pytest.fixture
def tickets():
    centres = 9 * np.eye(3, 2).repeat(len(TEXTS) // 3, axis=0)
    places = np.random.default_rng(0).normal(size=centres.shape) + centres
    dataset = prepare(table_of(pd.DataFrame({"text": TEXTS})), ImportOptions())
    project = Project(create_project(replace(dataset, layout=places.astype(np.float32))))
    project.do(actions.Configure({"refit": False}))
    return project


def test_the_first_visit_says_what_to_do_and_offers_ones_own_file(page, server):
    tab = LabelTab(page, server.url(project=create_project(load_sample("digits"))))
    welcome = page.get_by_role("note")
    expect(welcome).to_contain_text("press the key of its class")
    expect(page.locator(".score")).to_have_text("")
    tab.press("3")
    expect(welcome).to_be_hidden()
    expect(page.locator(".score")).to_contain_text("right after 1 label")
    tab.press("Control+z")
    page.get_by_role("link", name="Label my own file").click()
    expect(page.locator("input[type=file]").first).to_be_attached()


def test_themes_are_named_joined_and_dropped(page, server, tickets):
    tab = LabelTab(page, server.url(project=tickets.path))
    page.get_by_role("button", name="Suggest themes").click()
    expect(page.locator(".part")).to_have_count(8)
    page.get_by_label("Number of themes").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator(".part")).to_have_count(3)
    card, rate, login = (page.locator(".part", has_text=subject).last for subject in SUBJECTS)
    expect(card.locator(".heading .faint")).to_contain_text("55 rows: card, declined, payment")

    card.get_by_role("textbox").fill("money")
    rate.get_by_role("combobox").select_option(label="money")
    expect(card).to_contain_text("About 110 rows")
    login.get_by_role("button", name="Drop").click()
    page.locator(".tile").first.click()
    shown = page.locator(".tile:has(:checked)").evaluate_all("all => all.map(t => +t.dataset.row)")
    page.get_by_role("button", name="Make the classes").dblclick()
    tab.expect_given(11)
    assert given(tickets.path) == dict.fromkeys(shown, "money")
    assert {TRUTH[row] for row in shown} == {"card", "exchange"}
    tab.press("Control+z")
    expect(page.locator(".classes button")).to_have_count(0)


def test_the_first_answer_leaves_far_rows_and_their_words_alone(page, server, tickets):
    tab = LabelTab(page, server.url(project=tickets.path))
    words = f"{VIEW}.map.names.filter((name) => !name.colour).length"
    page.wait_for_function(f"{words} > 3")
    tab.type_class(name := TRUTH[tab.row()])
    labels = tab.export().sslviz_label
    assert set(labels[np.array(TRUTH) != name]) == {""} and (labels == name).sum() > 5
    page.wait_for_function(f"{VIEW}.map.names.some((each) => each.colour) && {words} > 3")


def test_a_question_with_instructions_and_the_words_that_weigh_most(page, server, tickets):
    label(tickets, [0, 60, 120], ["card", "exchange", "password"])
    tab = LabelTab(page, server.url(project=tickets.path))
    page.get_by_role("button", name="Classes").click()
    page.get_by_text("The question and instructions").click()
    page.get_by_role("textbox", name="Question").fill("What is it <b>about</b>?")
    page.get_by_role("textbox", name="Instructions").fill("Ignore the date.\nTake the first topic.")
    page.get_by_role("button", name="Save the question").click()
    expect(page.locator(".subject h2")).to_have_text("What is it <b>about</b>?")
    page.reload()
    tab.ready()
    expect(page.locator(".instructions")).to_contain_text("Take the first topic.")
    expect(page.locator(".subject mark")).to_have_text(TEXTS[tab.row()].split()[:3])

    tickets.do(actions.SetGoal(Accuracy(0.8)))
    page.reload()
    tab.ready()
    while page.locator(".prediction").count():
        tab.press(TRUTH[tab.row()][0])
    expect(page.locator(".subject h2")).to_have_text("What is it <b>about</b>?")
    expect(page.locator(".subject mark")).to_have_count(0)


def test_what_was_unticked_stays_out_when_more_are_found(page, server, tickets):
    tab = LabelTab(page, server.url(project=tickets.path))
    page.get_by_role("button", name="More like this").click()
    rows = tab.grid_rows()
    for place in (1, 4):
        page.locator(".tile").nth(place).click()
    page.get_by_role("button", name="Find more").click()
    expect(page.locator(".subject h2")).not_to_contain_text("48 rows")
    tab.grid_rows()
    page.get_by_role("button", name="pages").click()
    tab.type_class("alike")
    assert set(rows) - set(given(tickets.path)) == {rows[1], rows[4]}


def test_the_card_agrees_with_the_map_after_a_refit(page, server):
    X, truth = hidden_in_noise()
    dataset = prepare(table_of(pd.DataFrame(X).add_prefix("x")), ImportOptions())
    project = Project(create_project(replace(dataset, layout=X[:, :2])))
    label(project, list(range(32)), np.array(["a", "b"])[truth[:32]].tolist())
    project.settled()
    tab = LabelTab(page, server.url(project=project.path))
    tab.press("ab"[truth[tab.row()]])
    page.wait_for_function(f"{VIEW}.scene.given === 33 && !{VIEW}.scene.refitting")
    final = Project(project.path).settled().predictions().iloc[tab.row()]
    expect(page.locator(".prediction b")).to_have_text(final.label)
    chance = f"{VIEW}.belief.likeliest[0].probability"
    page.wait_for_function(f"Math.abs({chance} - {final.confidence}) < 1e-4")


def test_a_capital_changes_no_prediction(page, server, tickets):
    tickets.do(add_classes(["card", "exchange", "password"]))
    tab = LabelTab(page, server.url(project=tickets.path))
    tickets.do(actions.RenameClass(id_of(tickets, "card"), "Card"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    tab.ready()
    expect(page.locator(".change")).to_have_text("0 predictions changed")


def test_a_name_in_the_search_opens_its_class_and_the_plain_rule_is_announced(page, server):
    project = small_project(["7", "8"])
    label(project, [0, 59], ["7", "8"])
    project.do(actions.Configure({"rule": "plain"}))
    LabelTab(page, server.url(project=project.path))
    expect(page.locator(".notices")).to_contain_text("The rule Plain is on")
    page.get_by_label("Search the map").fill("8")
    page.keyboard.press("Enter")
    expect(page.locator(".subject h2")).to_contain_text("rows of 8")


def test_many_classes_fit_a_small_window_and_a_refusal_covers_no_button(page, server, tickets):
    tickets.do(add_classes([f"topic {n} {SUBJECTS[n % 3]}" for n in range(77)]))
    tickets.do(actions.DescribeField("Which topic?", "One line.\nAnother line."))
    page.set_viewport_size({"width": 1366, "height": 650})
    LabelTab(page, server.url(project=tickets.path))
    classes, status = (page.locator(part).bounding_box() for part in (".classes", "div.status"))
    assert classes["height"] > 50 and classes["y"] + classes["height"] <= status["y"]
    assert status["y"] + status["height"] <= 650
    assert page.locator(".subject .sslviz-item").evaluate("p => p.scrollHeight <= p.clientHeight")

    page.evaluate(f"{VIEW}.link.refuse('That was refused, for a long reason. '.repeat(3))")
    alert = page.get_by_role("alert").bounding_box()
    button = page.get_by_role("button", name="Classes").bounding_box()
    assert alert["y"] + alert["height"] <= button["y"]
