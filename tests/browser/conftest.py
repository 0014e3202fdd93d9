"""A real server and a real browser. Without Chromium these tests fail; they never skip."""

import pytest

from tests.browser.driving import Server, chromium, new_page


@pytest.fixture(scope="package")
def browser():
    """While it lives, Playwright holds the thread's event loop, which other tests need."""
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """Shared by the tests of one process, since it takes seconds to start."""
    with Server(tmp_path_factory.mktemp("projects")) as server:
        yield server


@pytest.fixture(autouse=True)
def home(server, monkeypatch):
    """What a test puts on the shelf, the server sees."""
    monkeypatch.setenv("SSLVIZ_HOME", str(server.home))
    return server.home


@pytest.fixture
def page(browser):
    """A 1366 x 768 window, which fails the test on a traceback or a request to another host."""
    page = new_page(browser)
    faults = []
    page.context.on("weberror", lambda fault: faults.append(fault.error))
    local = ("http://127.0.0.1:", "blob:", "data:")
    page.context.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    yield page
    faults += page.get_by_test_id("stException").all_inner_texts()
    page.context.close()
    assert not faults
