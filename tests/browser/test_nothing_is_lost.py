"""Refreshes, second tabs, failed writes and dead servers."""

import sqlite3
import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect

from sslviz.data import load_sample
from sslviz.project import Project, create_project
from tests.browser.driving import Server
from tests.browser.tab import LabelTab


@pytest.fixture
def moons():
    return create_project(load_sample("moons"))


def test_a_refresh_and_a_second_tab_see_every_label(page, server, moons):
    one = LabelTab(page, server.url(project=moons))
    one.type_class("dog")
    other = LabelTab(page.context.new_page(), server.url(project=moons))
    other.expect_given(1)
    other.type_class("cat")

    page.reload()
    one.expect_given(2)
    one.press("Control+z")
    one.expect_given(1)
    assert set(Project(moons).settled().predictions().label.dropna()) == {"dog"}


def test_a_failed_write_is_shown_and_tried_again(page, server, moons):
    tab = LabelTab(page, server.url(project=moons))
    row, (first, _) = tab.row(), Project(moons).ledger.state.classes
    with closing(sqlite3.connect(moons)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        page.keyboard.press(first.key)
        expect(page.locator(".notice.alert")).to_contain_text("Not saved: 1 action")
        tab.expect_given(0)
    tab.ready()
    expect(page.locator(".notice.alert")).to_have_count(0)
    predictions = Project(moons).settled().predictions()
    assert predictions.index[predictions.source == "human"].tolist() == [row]


def test_a_first_start_a_killed_server_and_a_deep_link(page, tmp_path):
    command = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true")
    with Server(tmp_path, (*command, "--server.port")) as server:
        tab = LabelTab(page, server.url())
        expect(page.get_by_text("Handwritten digits")).to_be_visible()
        tab.type_class("dog")
        tab.type_class("cat")
        classes, before = page.locator(".classes").inner_text(), tab.export()
        server.kill()
        page.keyboard.press(" ")
        expect(page.get_by_role("dialog")).to_contain_text("Connection error")
        alert = page.locator(".alerts .alert")
        expect(alert).to_contain_text("Not saved: 1 action. The app is not answering. Keep this")
        assert alert.evaluate("alert => alert.closest(':popover-open') !== null")
        page.goto("about:blank")

        server.start()
        page.goto(server.url("review"))
        page.get_by_role("link", name="Label").first.click()
        tab.expect_given(2)
        expect(page.locator(".tally")).to_contain_text("1 skipped")
        assert page.locator(".classes").inner_text() == classes
        after = tab.export()
        assert after.sslviz_label.equals(before.sslviz_label)
        assert after.sslviz_source.equals(before.sslviz_source)
