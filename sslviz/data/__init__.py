"""This package joins a table, its features and its labels into a `Dataset`, and stores it.

It also has the samples, and gathers what the other layers need of `table`, `features` and `io`.
"""

from sslviz.data.adding import AddOptions, alike, followed_by
from sslviz.data.choices import ImportOptions, choose_fields, choose_roles
from sslviz.data.dataset import Dataset
from sslviz.data.fields import Field
from sslviz.data.items import Item
from sslviz.data.packing import pack, unpack
from sslviz.data.prepare import load, prepare
from sslviz.data.samples import SAMPLES, load_sample
from sslviz.features.pipeline import Pipeline
from sslviz.features.pretrained import DEFAULT_MODEL
from sslviz.io.class_list import parse_classes, read_classes
from sslviz.io.read import READ_SUFFIXES, read_table, table_from_frame, with_embeddings
from sslviz.io.roles import FIELD_ROLES, Role, detect_roles
from sslviz.io.saving import check_place, replacing
from sslviz.io.write import WRITE_FORMATS, check_destination, table_bytes, write_table
from sslviz.table.assumptions import Assumption, ReadOptions
from sslviz.table.class_names import case_groups
from sslviz.table.table import Table

__all__ = [
    "DEFAULT_MODEL",
    "FIELD_ROLES",
    "READ_SUFFIXES",
    "SAMPLES",
    "WRITE_FORMATS",
    "AddOptions",
    "Assumption",
    "Dataset",
    "Field",
    "ImportOptions",
    "Item",
    "Pipeline",
    "ReadOptions",
    "Role",
    "Table",
    "alike",
    "case_groups",
    "check_destination",
    "check_place",
    "choose_fields",
    "choose_roles",
    "detect_roles",
    "followed_by",
    "load",
    "load_sample",
    "pack",
    "parse_classes",
    "prepare",
    "read_classes",
    "read_table",
    "replacing",
    "table_bytes",
    "table_from_frame",
    "unpack",
    "with_embeddings",
    "write_table",
]
