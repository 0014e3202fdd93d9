"""The example notebook in a real JupyterLab."""

import re
import shutil
import sys

import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_digits

import sslviz
from tests.browser.driving import ROOT, Server
from tests.browser.tab import LabelTab

LAB = [
    *(sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1"),
    "--allow-root",
    "--expose-app-in-browser",
    "--IdentityProvider.token=test",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--ServerApp.port_retries=0",
    "--port",
]


@pytest.fixture
def home(tmp_path, monkeypatch):
    """It holds the notebook and Jupyter's settings. The app's server is not needed."""
    for kind in ("CONFIG", "DATA", "RUNTIME"):
        monkeypatch.setenv(f"JUPYTER_{kind}_DIR", str(tmp_path / kind))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    shutil.copy(ROOT / "examples" / "digits.ipynb", tmp_path)
    return tmp_path


@pytest.fixture
def lab(home, page):
    server = Server(home, LAB).start(cwd=home)
    try:
        page.goto(server.url("doc/tree/digits.ipynb?token=test"))
        page.wait_for_function(f"window.jupyterapp && {PANEL}?.sessionContext?.isReady")
        yield page
        # A kernel is in a process group of its own.
        page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    finally:
        server.kill()


PANEL = "jupyterapp.shell.currentWidget"


def run(page, number):
    """Run that cell of code, from 0, and give the text of its outputs."""
    outputs = page.evaluate(
        f"""async (number) => {{
            const {{ content }} = {PANEL};
            const cell = content.widgets.filter((each) => each.model.type === "code")[number];
            content.activeCellIndex = content.widgets.indexOf(cell);
            await jupyterapp.commands.execute("notebook:run-cell");
            return cell.model.outputs.toJSON();
        }}""",
        number,
    )
    assert not [each for each in outputs if each["output_type"] == "error"]
    return "".join("".join(each.get("text") or each["data"]["text/plain"]) for each in outputs)


def test_the_example_runs_and_its_cell_takes_answers(lab, home):
    assert "1,797 rows" in run(lab, 0)
    cell = lab.locator(".sslviz-cell")
    cell.scroll_into_view_if_needed()
    tab, truth = LabelTab(lab), load_digits().target
    cell.click(position={"x": 3, "y": 3})
    answered = {}
    for _ in range(3):
        row = tab.row()
        answered[row] = truth[row]
        tab.press(str(truth[row]))
    # To JupyterLab D D would mean: delete the cell.
    lab.keyboard.type("dd")
    lab.keyboard.press("Escape")
    tab.type_class("smudge")
    tab.expect_given(4)
    tab.press("Control+z")
    tab.expect_given(3)
    listed = re.findall(r"scan-(\d+) +(\d) +human", run(lab, 1))
    assert {int(row): int(name) for row, name in listed} == answered

    assert float(run(lab, 2).partition("%")[0]) > 95
    cell.scroll_into_view_if_needed()
    tab.expect_given(23)
    assert "90%" in run(lab, 3)
    assert sslviz.open(home / "digits.sslviz").proof().proved
    assert float(run(lab, 4).partition("%")[0]) > 85


def test_a_cell_shows_and_plays_clips_with_no_route(lab):
    sounds = str(ROOT / "sample_data" / "sounds.zip")
    source = f"import sslviz; sslviz.open({sounds!r}, roles={{'label': 'ignored'}})"
    cells = f"{PANEL}.content.widgets.filter((each) => each.model.type === 'code')"
    lab.evaluate(f"(source) => {cells}[0].model.sharedModel.setSource(source)", source)
    run(lab, 0)
    clip = lab.locator(".subject .sslviz-sound")
    lab.locator(".sslviz-cell").click(position={"x": 3, "y": 3})
    expect(clip.locator("img")).to_have_js_property("naturalWidth", 480)
    lab.keyboard.press(".")
    lab.wait_for_function(
        "(clip) => clip.style.getPropertyValue('--played') > 0.1", arg=clip.element_handle()
    )
