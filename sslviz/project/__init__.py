"""A project is a labeling kept in a file: one journal writes it, and one worker infers from it."""

from sslviz.project.project import Project, open_project
from sslviz.project.snapshot import Snapshot
from sslviz.project.starting import add_project_file, create_project

__all__ = ["Project", "Snapshot", "add_project_file", "create_project", "open_project"]
