"""The Data page as its tests use it."""

import io
import zipfile

import numpy as np
from PIL import Image
from playwright.sync_api import expect

SHADES = ("dark", "light")


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def start(page):
    page.get_by_role("button", name="Start labeling").click()


def press(page, name):
    page.get_by_role("button", name=name).click()


def choose(page, control, option):
    page.get_by_role("combobox", name=control).click()
    page.get_by_role("option", name=option).click()


def more(tab, path, choice):
    tab.get_by_role("link", name="Data").click()
    tab.locator(f".st-key-project-{path.stem}").get_by_role("button", name="More").click()
    tab.get_by_role("menuitem", name=choice).click()


def preview_addition(tab, path, name, content):
    more(tab, path, "Add rows")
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
