"""The Data page as its tests use it."""

import io
import zipfile

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driving import press

SHADES = ("dark", "light")


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def start(page):
    press(page, "Start labeling")


def choose(page, control, option):
    page.get_by_role("combobox", name=control).click()
    page.get_by_role("option", name=option).click()


def card_of(page, path):
    return page.locator(f".st-key-project-{path.stem}")


def more(page, path, choice):
    press(card_of(page, path), "More")
    page.get_by_role("menuitem", name=choice).click()


def return_for_more(tab, path, choice):
    """The link draws the list anew, with the projects that were made since it was opened."""
    tab.get_by_role("link", name="Data").click()
    more(tab, path, choice)


def preview_addition(tab, path, name, content):
    return_for_more(tab, path, "Add rows")
    upload(tab.get_by_role("dialog"), name, content)
    expect(tab.get_by_text("The new rows go at the end")).to_be_visible()


def photos(folders):
    """A zip with six pictures in each folder."""
    archive, rng = io.BytesIO(), np.random.default_rng(0)
    with zipfile.ZipFile(archive, "w") as zipped:
        for number, folder in enumerate(list(folders) * 6):
            with zipped.open(f"{folder}/{number}.png", "w") as file:
                pixels = rng.integers(0, 80, (20, 30, 3), np.uint8) + 170 * ("light" in folder)
                Image.fromarray(pixels).save(file, "PNG")
    return archive.getvalue()


def as_csv(frame):
    return frame.to_csv(index=False, sep=";").encode("utf-16")
