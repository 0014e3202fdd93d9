"""The Review page as its tests use it."""

from urllib.parse import urlencode

from playwright.sync_api import expect


def visit(page, server, project, view, which=None):
    """`which` is one of the lists on the tab Fix labels."""
    query = urlencode({"view": view} | ({"list": which} if which else {}))
    page.goto(f"{server.url('review', project.path)}&{query}")


def choose(page, box, option):
    box.click()
    page.get_by_role("option", name=option, exact=True).click()


def at_rest(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def download(page, name):
    at_rest(page)
    with page.expect_download() as file:
        page.get_by_role("button", name=name).click()
    return file.value.path()


def cells(page, column):
    """The cells that are in view in one column of the page's table, from the top."""
    return page.locator(f"[data-testid^=glide-cell-{column}-]")


def restart(server, tabs):
    """Return once each tab has its connection back, and has drawn its page again."""
    apps = [tab.get_by_test_id("stApp") for tab in tabs]
    server.kill()
    for app in apps:
        expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    server.start()
    for tab, app in zip(tabs, apps, strict=True):
        expect(app).to_have_attribute("data-test-connection-state", "CONNECTED", timeout=90_000)
        tab.wait_for_timeout(500)
        at_rest(tab)
