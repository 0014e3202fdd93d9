"""The Label page as its tests and benchmarks use it."""

import io

import pandas as pd
from playwright.sync_api import expect

VIEW = "document.querySelector('.sslviz-desk').parentElement.view"


class Desk:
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
            const place = ([x, y]) => [left + x / map.unit, top + y / map.unit];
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

    def export(self):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Export CSV").click()
        content = io.BytesIO(download.value.path().read_bytes())
        return pd.read_csv(content, dtype=str, keep_default_na=False)
