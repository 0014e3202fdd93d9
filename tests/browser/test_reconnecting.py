"""A tab that is kept through a restart of the server has no dead control."""

import pandas as pd
from playwright.sync_api import expect

from sslviz.project import Project
from tests.browser.data_page import card_of, more
from tests.browser.driving import Server
from tests.browser.reviewing import at_rest, download, restart, visit
from tests.projects import given, label, labeled_project


def test_downloads_and_buttons_work_after_a_restart(page, tmp_path, monkeypatch):
    monkeypatch.setenv("SSLVIZ_HOME", str(tmp_path))
    project, truth = labeled_project(30, rows=60, spread=1)
    label(project, [3], "cat" if truth[3] != "cat" else "dog")
    tabs = export, quality, fix, team, data = [page, *(page.context.new_page() for _ in range(4))]
    with Server(tmp_path) as server:
        for tab, view in zip(tabs, ["Export", "Quality", "Fix labels", "Team"], strict=False):
            visit(tab, server, project, view)
        data.goto(server.url("data"))
        last = ["Download the report", "Start an audit", "Change to", "Make a link", "More"]
        for tab, name in zip(tabs, last, strict=True):
            expect(tab.get_by_role("button", name=name).first).to_be_visible()
            at_rest(tab)
        restart(server, tabs)

        assert len(pd.read_csv(download(export, "Download 60 rows"))) == 60
        assert "Who answered when" in download(export, "Download the report").read_text("utf-8")
        card = card_of(data, project.path)
        with data.expect_download() as file:
            card.get_by_role("button", name="Download").click()
        assert Project(file.value.path()).ledger.state.given == 30
        more(data, project.path, "Details")
        expect(data.get_by_role("dialog")).to_contain_text("60 rows")

        fix.get_by_label("Another class").fill(truth[3])
        fix.keyboard.press("Enter")
        expect(fix.get_by_text("It is settled as")).to_be_visible()
        assert given(project.path)[3] == truth[3]
        team.get_by_label("Name").fill("guest")
        team.get_by_role("button", name="Make a link").click()
        expect(team.get_by_test_id("stCode")).to_contain_text("/join#")
        quality.get_by_role("button", name="Set the goal").click()
        expect(quality.get_by_text("Goal: 95% right")).to_be_visible()
        quality.get_by_role("button", name="Start an audit").click()
        expect(quality.get_by_role("heading", name="1 of 30")).to_be_visible()
