"""The project file: its format, the way up from older ones, and the folder of all projects."""

from sslviz.store.catalog import Catalog, Listing
from sslviz.store.file import Outcome, ProjectDeleted, Store

__all__ = ["Catalog", "Listing", "Outcome", "ProjectDeleted", "Store"]
