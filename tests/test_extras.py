"""Hints to install an extra."""

import importlib.metadata
import shlex
import tomllib
from pathlib import Path

import pytest

from sslviz.extras import install_hint
from sslviz.ui.words import literal

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize("installed", [True, False])
@pytest.mark.parametrize("extra", ["embed", "notebook", "cluster"])
def test_a_hint_names_the_extras_packages_and_nothing_else(extra, installed, monkeypatch):
    def missing(name):
        raise importlib.metadata.PackageNotFoundError(name)

    if not installed:
        monkeypatch.setattr(importlib.metadata, "requires", missing)
    command = shlex.split(install_hint(extra).partition(": ")[2])
    assert command == ["pip", "install", *PROJECT["optional-dependencies"][extra]]


def test_a_hint_that_is_copied_from_a_page_has_no_hidden_character():
    assert literal(install_hint("embed")).isascii()
