"""A labeling kept in a file: one writer that joins the loop and the store, and what comes out."""

from sslviz.project.project import Project, open_project
from sslviz.project.snapshot import Snapshot
from sslviz.project.starting import add_project_file, create_project

__all__ = ["Project", "Snapshot", "add_project_file", "create_project", "open_project"]
