"""A tab that is kept through a restart of the server has no dead control."""

import pandas as pd
from playwright.sync_api import expect

from tests.browser.driving import Server
from tests.projects import labeled_project


def restart(server, tabs):
    """Return once each tab has its connection back, and has drawn its page again."""
    apps = [tab.get_by_test_id("stApp") for tab in tabs]
    for app in apps:
        expect(app).to_have_attribute("data-test-script-state", "notRunning")
    server.kill()
    for app in apps:
        expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    server.start()
    for tab, app in zip(tabs, apps, strict=True):
        expect(app).to_have_attribute("data-test-connection-state", "CONNECTED", timeout=90_000)
        tab.wait_for_timeout(500)
        expect(app).to_have_attribute("data-test-script-state", "notRunning")


def download(tab, name):
    with tab.expect_download() as file:
        tab.get_by_role("button", name=name).click()
    return file.value.path()


def test_downloads_and_buttons_work_after_a_restart(page, tmp_path, monkeypatch):
    monkeypatch.setenv("SSLVIZ_HOME", str(tmp_path))
    project, _ = labeled_project(rows=60)
    with Server(tmp_path) as server:
        page.goto(f"{server.url('review', project.path)}&view=Export")
        expect(page.get_by_role("button", name="Download 60 rows")).to_be_visible()
        restart(server, [page])
        assert len(pd.read_csv(download(page, "Download 60 rows"))) == 60
