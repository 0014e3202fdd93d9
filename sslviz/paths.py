"""This module says where sslviz keeps its files."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent

BUNDLED = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent
"""This folder holds `app.py`, `pages/` and `sample_data/`, in the checkout or in the wheel."""


def home() -> Path:
    """Return the folder of the user's projects."""
    return Path(os.environ.get("SSLVIZ_HOME") or platformdirs.user_data_path("sslviz"))


def cache() -> Path:
    """Return the folder for files that can be fetched or compiled again."""
    return platformdirs.user_cache_path("sslviz")
