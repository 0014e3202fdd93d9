"""A real server and a real browser. Without Chromium these tests fail; they never skip."""

import pytest

from tests.browser.driving import Server, chromium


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
    """A 1366 x 768 window, which fails the test on a traceback or a request to another host.

    The tests share its cache, which halves the time that a page takes to load.
    """
    context, faults = browser.contexts[0], []
    local = ("http://127.0.0.1:", "blob:", "data:")
    listeners = {
        "weberror": lambda fault: faults.append(fault.error),
        "requestfailed": lambda sent: sent.url.startswith(local) or faults.append(sent.url),
    }
    for event, listener in listeners.items():
        context.on(event, listener)
    page = context.new_page()
    yield page
    faults += page.get_by_test_id("stException").all_inner_texts()
    for event, listener in listeners.items():
        context.remove_listener(event, listener)
    for tab in context.pages:
        tab.close()
    context.clear_cookies()
    assert not faults
