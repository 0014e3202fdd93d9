"""From files to a table, and from the table to features. Also the samples, and writing tables."""

from sslviz.data.assumptions import Assumption, ReadOptions
from sslviz.data.class_list import parse_classes, read_classes
from sslviz.data.class_names import case_groups
from sslviz.data.dataset import Dataset, Item
from sslviz.data.features.pretrained import DEFAULT_MODEL, PICTURE_MODEL, TEXT_MODEL, can_embed
from sslviz.data.labels import Labels
from sslviz.data.packing import pack, unpack
from sslviz.data.pipeline import Pipeline
from sslviz.data.prepare import ImportOptions, choose_labels, choose_roles, load, prepare
from sslviz.data.read import READ_SUFFIXES, read_table, table_from_frame, with_embeddings
from sslviz.data.roles import FEATURE_ROLES, Role, guess_roles
from sslviz.data.samples import SAMPLES, Sample, load_sample
from sslviz.data.saving import check_place, replacing
from sslviz.data.table import Table
from sslviz.data.write import (
    WRITE_FORMATS,
    WRITE_SUFFIXES,
    check_destination,
    table_bytes,
    write_table,
)

__all__ = [
    "DEFAULT_MODEL",
    "FEATURE_ROLES",
    "PICTURE_MODEL",
    "READ_SUFFIXES",
    "SAMPLES",
    "TEXT_MODEL",
    "WRITE_FORMATS",
    "WRITE_SUFFIXES",
    "Assumption",
    "Dataset",
    "ImportOptions",
    "Item",
    "Labels",
    "Pipeline",
    "ReadOptions",
    "Role",
    "Sample",
    "Table",
    "can_embed",
    "case_groups",
    "check_destination",
    "check_place",
    "choose_labels",
    "choose_roles",
    "guess_roles",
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
