"""This module says how to install the packages of an optional extra."""

import importlib.metadata
import tomllib
from pathlib import Path


def install_hint(extra: str) -> str:
    """Return a sentence that ends in a command, which works in any folder and any shell.

    It names the extra's packages, since sslviz itself is in no package index.
    """
    return "Install it with: pip install " + " ".join(f'"{one}"' for one in _packages(extra))


def _packages(extra: str) -> list[str]:
    try:
        required = [line.partition(";") for line in importlib.metadata.requires("sslviz") or []]
    except importlib.metadata.PackageNotFoundError:  # The app runs from its source folder.
        source = (Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8")
        return tomllib.loads(source)["project"]["optional-dependencies"][extra]
    marker = f"extra == '{extra}'"
    return [name.strip() for name, _, when in required if marker in when.replace('"', "'")]
