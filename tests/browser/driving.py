"""Starting the app and a browser, for the tests and the benchmarks."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser"]
"""The shell comes first, since the whole browser builds its toolbars anew for each test."""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
HOSTS = "--host-resolver-rules=MAP labels.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
"""Only loopback is reached. Under a name, it is trusted as little as a server across the room."""
WINDOW = {"width": 1366, "height": 768}


class Server:
    """`sslviz app`, or another `command` that ends in a flag for the port."""

    def __init__(self, home, command=(sys.executable, "-m", "sslviz", "--no-browser", "--port")):
        self.home, self.command = home, command
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def url(self, page="", project=None):
        """`project` is the path that `create_project` gave."""
        query = f"?project={project.stem}" if project else ""
        return f"http://127.0.0.1:{self.port}/{page}{query}"

    def start(self, cwd=ROOT):
        environment = os.environ | {"SSLVIZ_HOME": str(self.home)}
        self.process = subprocess.Popen(
            [*self.command, str(self.port)],
            env=environment,
            cwd=cwd,
            stdout=subprocess.DEVNULL,
            process_group=0,
        )
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        raise RuntimeError("The server did not start.")

    def kill(self):
        """Its workers too, which would otherwise idle on for minutes."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


@contextmanager
def chromium():
    """Yield a browser whose first context has a profile on disk, and so keeps compiled scripts.

    It is a Chromium on the PATH, or else the one that `playwright install chromium` brings.
    """
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    expect.set_options(timeout=30_000)
    with TemporaryDirectory() as profile, sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile, executable_path=program, args=[*QUIET, HOSTS], viewport=WINDOW
        )
        context.set_default_timeout(60_000)
        with context:
            yield context.browser


def new_page(browser, **options):
    """Open the window of a stranger, who shares no cookie or cache with any other."""
    context = browser.new_context(viewport=WINDOW, **options)
    context.set_default_timeout(60_000)
    return context.new_page()


def press(page, name):
    page.get_by_role("button", name=name).click()
