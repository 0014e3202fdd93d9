"""These tests cover refreshes, second tabs, failed writes, lost files and dead servers."""

import os
import re
import sqlite3
import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect

from sslviz.data import load_sample
from sslviz.project import Project, create_project
from sslviz.store import Catalog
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


def test_a_project_that_is_deleted_or_cut_short_gives_one_message(page, tmp_path, capfd):
    def new_project():
        return create_project(load_sample("moons"), catalog=Catalog(tmp_path))

    alerts, footer = page.get_by_role("alert"), page.locator(".saved")
    with Server(tmp_path) as server:
        for ruin, message in ((os.unlink, "deleted"), (lambda p: os.truncate(p, 5000), "damaged")):
            tab = LabelTab(page, server.url(project=(path := new_project())))
            key = page.locator(".classes kbd").first.inner_text()
            tab.press(key)
            ruin(path)
            if message == "deleted":  # A page that is left alone notices too.
                expect(footer).to_have_text("Not saved")
            page.keyboard.press(key)
            expect(alerts).to_have_text([re.compile(f"^(?!Not saved).*{message}")])
            expect(footer).to_have_text("Not saved")
            page.get_by_role("button", name="Export CSV").click()
            expect(page.get_by_text("Failed to generate")).to_be_visible()
            for name in ("", "review", "compare"):
                page.goto(server.url(name, path))
                expect(alerts).to_have_text([re.compile(message)])

        LabelTab(page, server.url(project=(path := new_project()))).press(key)
        page.goto(f"{server.url('review', path)}")
        page.get_by_role("button", name="Start an audit").click()
        expect(footer).to_have_text("Saved")
        path.unlink()
        page.keyboard.press(key)
        expect(alerts).to_have_text([re.compile("deleted")])
        expect(footer).to_have_count(0)
    assert "Traceback" not in capfd.readouterr().err


def test_an_answer_that_was_refused_for_a_missing_file_is_not_called_saved(page, server, moons):
    tab = LabelTab(page, server.url(project=moons))
    key = page.locator(".classes kbd").first.inner_text()
    away = moons.rename(moons.with_suffix(".away"))
    page.keyboard.press(key)
    expect(page.locator(".alerts")).to_contain_text(re.compile("^This project was deleted"))
    away.rename(moons)
    with page.expect_response(re.compile("/tabs/")):
        page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(".saved")).to_have_text("Not saved")
    page.locator(".alerts").get_by_role("button", name="Close").click()
    tab.press(key)
    tab.expect_given(1)
