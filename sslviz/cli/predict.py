"""Label the rows of a new file with a trained model."""

import argparse
import sys
from pathlib import Path

from sslviz import provenance
from sslviz.cli.flags import add_output
from sslviz.data import check_destination, read_table, with_embeddings, write_table
from sslviz.models import load_model
from sslviz.phrases import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", type=Path, help="a file from `sslviz train`")
    parser.add_argument("file", metavar="FILE", type=Path)
    add_output(parser)
    parser.add_argument(
        "--embeddings",
        metavar="ARRAY",
        type=Path,
        help="your own features for FILE, if the project was made with such",
    )


def run(args: argparse.Namespace) -> None:
    check_destination(args.output)
    model = load_model(args.model)
    table = read_table(args.file)
    if args.embeddings:
        table = with_embeddings(table, read_table(args.embeddings))
    added = model.predict(table).set_axis(
        [provenance.LABEL, provenance.SOURCE, provenance.CONFIDENCE], axis=1
    )
    write_table(table.frame.assign(**added), args.output)
    print(
        *table.notes,
        f"Wrote {counted(len(table), 'row')} to {args.output}",
        sep="\n",
        file=sys.stderr,
    )
