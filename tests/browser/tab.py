"""The Label page as its tests and benchmarks use it."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from sslviz.data import ImportOptions, prepare
from sslviz.log import actions, add_classes
from sslviz.project import Project, create_project
from tests.projects import table_of

VIEW = "document.querySelector('.sslviz-tab').parentElement.view"


def small_project(classes=()):
    """Sixty rows on a line, with a map of their own and no refits."""
    places = np.column_stack([np.arange(60.0), np.arange(60.0) % 6])
    dataset = prepare(table_of(pd.DataFrame(places + 0.5, columns=["x", "y"])), ImportOptions())
    project = Project(create_project(replace(dataset, layout=places)))
    project.do(actions.Configure({"refit": False}))
    if classes:
        project.do(add_classes(classes))
    return project


class LabelTab:
    def __init__(self, page, url=None):
        self.page = page
        if url:
            page.goto(url)
        self.ready()

    def ready(self):
        """Wait until the map is drawn, can be moved, and every answer is saved and spread."""
        expect(self.page.locator(".map[data-painted]")).to_be_visible()
        expect(self.page.locator(".plot .nsewdrag")).to_be_attached()
        expect(self.page.locator(".saved")).to_have_text("Saved")
        expect(self.page.locator(".behind, .subject[data-answered=true]")).to_have_count(0)

    def row(self):
        """The row on screen, once it is waiting for an answer."""
        waiting = self.page.locator(".subject[data-answered=false]")
        return int(waiting.get_attribute("data-row"))

    def press(self, key):
        """Press a key as a person would who has read the item, and so is not typing a word."""
        self.page.evaluate(f"{VIEW}.answering.pause()")
        self.page.keyboard.press(key)
        self.ready()

    def type_class(self, name):
        self.page.keyboard.press("/")
        self.page.get_by_label("Find or add a class").fill(name)
        self.press("Enter")

    def expect_given(self, count):
        expect(self.page.locator(".tally")).to_contain_text(f"{count:,} given")

    def places(self):
        """Each point's place in the window."""
        return self.page.evaluate(f"""() => {{
            const {{ map, layers }} = {VIEW};
            const {{ left, top }} = map.root.getBoundingClientRect();
            const place = ([x, y]) => [left + x, top + y];
            return Array.from(layers.shades, (_, node) => place(map.at(node)));
        }}""")

    def painted(self, place):
        """The colour of the cloud at a place in the window, as [red, green, blue, opacity]."""
        return self.page.evaluate(
            """([x, y]) => {
                const canvas = document.querySelector("canvas.cloud");
                const { left, top } = canvas.getBoundingClientRect();
                const pixel = [x - left, y - top].map(Math.round);
                return [...canvas.getContext("2d").getImageData(...pixel, 1, 1).data];
            }""",
            list(place),
        )

    def lasso(self, corners):
        self.page.get_by_role("button", name="Lasso").click()
        expect(self.page.locator(".plot .cursor-crosshair")).to_be_attached()
        self.page.mouse.move(*corners[0])
        self.page.mouse.down()
        for corner in [*corners[1:], corners[0]]:
            self.page.mouse.move(*corner, steps=2)
        self.page.mouse.up()
        expect(self.page.locator(".subject h2")).to_contain_text("in the lasso")
        self.grid_rows()

    def grid_rows(self):
        """The rows on the grid's page, once it has been there long enough to take a key."""
        expect(self.page.locator(".grid:not([inert]) .tiles[aria-busy=false]")).to_be_visible()
        self.page.wait_for_timeout(450)
        return self.page.locator(".tile").evaluate_all("tiles => tiles.map(t => +t.dataset.row)")

    def lasso_all(self):
        box = self.page.locator(".map").bounding_box()
        left, top = box["x"] + 4, box["y"] + 4
        right, bottom = left + box["width"] - 8, top + box["height"] - 8
        self.lasso([(left, top), (right, top), (right, bottom), (left, bottom)])

    def select(self, title, option):
        """Choose a class in the chooser of that title."""
        self.page.get_by_role("textbox", name=title).fill(option)
        self.page.keyboard.press("Enter")

    def edit_class(self, name, tab):
        expect(self.page.get_by_role("dialog")).to_be_hidden()
        self.page.get_by_role("button", name="Classes").click()
        self.select("Change a class", name)
        self.page.get_by_role("dialog").get_by_role("tab", name=tab).click()

    def field(self, title):
        """While the dialog is redrawn for another class, the old box is still there beside it."""
        return self.page.get_by_role("dialog").get_by_label(title).first

    def export(self):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Export CSV").click()
        content = io.BytesIO(download.value.path().read_bytes())
        return pd.read_csv(content, dtype=str, keep_default_na=False)
