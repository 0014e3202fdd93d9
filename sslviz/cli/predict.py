"""Label the rows of a new file, or a folder of Parquet files, with a trained model."""

import argparse
import sys
from pathlib import Path

from sslviz.cli.flags import add_output
from sslviz.cli.importing import add_reading_flags, reading_options, say_assumed
from sslviz.models import load_model
from sslviz.models.applying import label_file
from sslviz.phrases import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", type=Path, help="a file from `sslviz train`")
    parser.add_argument("file", metavar="FILE_OR_FOLDER", type=Path)
    add_output(parser)
    parser.add_argument(
        "--label-column",
        metavar="[FIELD=]NAME",
        action="append",
        default=[],
        help="a column of true classes or tags, to score the model by; may be repeated",
    )
    parser.add_argument(
        "--unlabeled",
        metavar="VALUE",
        action="append",
        default=[],
        help="a value in that column that means no label, such as -1; may be repeated",
    )
    parser.add_argument(
        "--embeddings",
        metavar="ARRAY",
        type=Path,
        help="your own features for the rows, if the project was made with such",
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler, whose workers run the model"
    )
    add_reading_flags(parser)


def run(args: argparse.Namespace) -> None:
    def count_up(rows: int) -> None:
        if sys.stderr.isatty():
            print(counted(rows, "row"), end="\r", file=sys.stderr)

    model = load_model(args.model)
    done = label_file(
        model,
        args.file,
        args.output,
        options=reading_options(args),
        embeddings=args.embeddings,
        label_columns=args.label_column,
        unlabeled=args.unlabeled,
        scheduler=args.scheduler,
        on_rows=count_up,
    )
    wrote = f"Wrote {counted(done.rows, 'row')} to {args.output}"
    print(*done.notes, *map(say_assumed, done.assumptions), wrote, sep="\n", file=sys.stderr)
    for grade in done.grades:
        print(f"{grade.field_name}: " * (len(model.fields) > 1) + grade.verdict)
