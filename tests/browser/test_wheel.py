"""The built wheel, run from a folder that has nothing to do with the checkout."""

import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.driving import ROOT, Server
from tests.browser.tab import LabelTab


def python(*arguments, cwd):
    return subprocess.check_output([sys.executable, *map(str, arguments)], cwd=cwd, text=True)


def test_the_wheel_serves_its_pages_and_samples(page, tmp_path, monkeypatch):
    site = tmp_path / "site"
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, cwd=ROOT)
    wheel = next(tmp_path.glob("*.whl"))
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel, cwd=tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site))
    assert str(site) in python("-c", "import sslviz; print(sslviz.__file__)", cwd=tmp_path)

    server = Server(tmp_path / "projects", [site / "bin" / "sslviz", "--no-browser", "--port"])
    try:
        tab = LabelTab(page, server.start(cwd=tmp_path).url())
        tab.press("3")
        tab.expect_given(1)
        page.get_by_role("link", name="Learn").click()
        expect(page.locator(".sslviz-stage figure").first).to_be_visible()
    finally:
        server.kill()
