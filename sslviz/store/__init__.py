"""This package holds the project file's format, its migrations, and the folder of all projects."""

from sslviz.store.catalog import Catalog, Listing
from sslviz.store.file import Outcome, ProjectDeleted, ProjectReplaced, Store

__all__ = ["Catalog", "Listing", "Outcome", "ProjectDeleted", "ProjectReplaced", "Store"]
