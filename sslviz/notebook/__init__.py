"""This package brings a project into a notebook: `sslviz.open`, and the Label page in a cell."""

from sslviz.notebook.opening import open

__all__ = ["open"]
