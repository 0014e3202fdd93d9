"""Label a file from the labels that it has, a list of classes or a column of guesses."""

import argparse
from functools import cache, partial
from pathlib import Path

from sslviz.cli.export import write_export
from sslviz.cli.flags import add_table_output
from sslviz.cli.importing import add_import_flags, load_from_flags
from sslviz.data import check_destination
from sslviz.graph import build_graph
from sslviz.loop import kind_of_loop
from sslviz.project.starting import starting_log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)
    add_table_output(parser)
    add_import_flags(parser)


def run(args: argparse.Namespace) -> None:
    check_destination(args.output, args.format)
    dataset = load_from_flags(args, needs_labels=True)
    graphs = cache(partial(build_graph, dataset.features, empty=dataset.empty))
    fields = [
        kind_of_loop(ledger)(ledger, graphs, dataset=dataset.of_field(id)).catch_up()
        for id, ledger in starting_log(dataset).fields.items()
    ]
    write_export(fields, args.output, args.format)
