"""This module has the flags that every command with a FILE shares."""

import argparse
import shlex
import sys
from dataclasses import fields
from functools import partial
from pathlib import Path

from sslviz.data import (
    DEFAULT_MODEL,
    Assumption,
    Dataset,
    ImportOptions,
    ReadOptions,
    Role,
    load,
    read_classes,
)
from sslviz.data.prepare import ITEMS, TEXTS
from sslviz.errors import InputError
from sslviz.phrases import listed
from sslviz.progress import Progress, silent
from sslviz.table.class_names import placeholders

MOST_NAMES = 12
AGAIN = "; may be repeated"


def add_import_flags(
    parser: argparse.ArgumentParser, *, label_required: bool = False, several: bool = False
) -> None:
    """With `several`, the flags for the labels and their classes are repeated for each field."""
    parser.add_argument(
        "more_files",
        metavar="FILE",
        type=Path,
        nargs="*",
        default=[],
        help="more files, to be joined",
    )
    flags = parser.add_argument_group("reading FILE")
    flags.add_argument(
        "--label-column",
        metavar="NAME",
        required=label_required,
        action="append" if several else "store",
        help="the column of labels, in which a blank cell is an unlabeled row",
    )
    repeated = partial(flags.add_argument, action="append", default=[])
    repeated("--unlabeled", metavar="VALUE", help=f"a value that means no label, such as -1{AGAIN}")
    flags.add_argument(
        "--classes",
        metavar="LIST",
        type=Path,
        action="append" if several else "store",
        help="a text file with a class on each line, or a table with name and description",
    )
    repeated("--guess-column", metavar="NAME", help=f"guesses from a model or a rule{AGAIN}")
    repeated(
        "--confidence-column",
        metavar="NAME",
        help=f"the stated confidence of the --guess-column in the same place{AGAIN}",
    )
    repeated(
        "--role",
        metavar="NAME=ROLE",
        type=_named_role,
        help=f"replace a column's detected role with one of {', '.join(Role)}{AGAIN}",
    )
    flags.add_argument(
        "--same-unit",
        action="store_true",
        default=None,
        help="the number columns share one unit, so do not standardize them",
    )
    flags.add_argument(
        "--item",
        choices=ITEMS,
        help="what is labeled: the text, which other columns only describe, or a row of a table",
    )
    flags.add_argument(
        "--text",
        choices=TEXTS,
        help="compare texts without markup, quoted mail and boilerplate, or as they are typed",
    )
    features = flags.add_mutually_exclusive_group()
    features.add_argument(
        "--embed",
        metavar="MODEL",
        nargs="?",
        const=DEFAULT_MODEL,
        help="describe text, pictures or sound with a pretrained model: the MiniLM for the text's "
        "language, DINOv2-small or Whisper-tiny (which need torch), or a hub name or folder",
    )
    features.add_argument(
        "--embeddings",
        metavar="ARRAY",
        type=Path,
        help="your own features: a .npy or .npz file with one row for each row of FILE",
    )
    flags.add_argument("--display-column", metavar="NAME", help="the column to show as the item")
    add_reading_flags(parser)


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    """Add a flag for each field of `ReadOptions`."""
    flags = parser.add_argument_group("where FILE can be read in more than one way")
    flags.add_argument("--encoding", metavar="NAME", help="of a text file, such as gbk or cp1251")
    flags.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    flags.add_argument("--lines", choices=["texts", "table"], help="what a .txt file holds")
    flags.add_argument("--first-row", choices=["names", "item"], help="what the first row is")
    flags.add_argument(
        "--second-row", choices=["units", "titles", "item"], help="what is below the header"
    )
    flags.add_argument(
        "--rejected",
        choices=["class", "unlabeled"],
        help="what a label is that was rejected in Prodigy",
    )
    flags.add_argument(
        "--duplicates", choices=["once", "apart"], help="how duplicate references are asked about"
    )
    flags.add_argument(
        "--folder-level",
        metavar="N",
        type=int,
        help="the level of subfolders that are classes, from 1 at the top; 0 for none",
    )
    flags.add_argument(
        "--media-column",
        "--picture-column",
        metavar="NAME",
        help="the column with the paths of pictures or recordings, or none",
    )
    flags.add_argument(
        "--window",
        metavar="SECONDS",
        type=float,
        help="cut recordings into windows of this length; 0 keeps them whole",
    )
    flags.add_argument(
        "--times",
        choices=["used", "ignored"],
        help="whether the columns start and end choose a part of each recording",
    )


def reading_options(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(**{each.name: getattr(args, each.name) for each in fields(ReadOptions)})


def load_from_flags(
    args: argparse.Namespace, *, needs_labels: bool = False, progress: Progress = silent
) -> Dataset:
    """Load `args.file`, and say on standard error how it was understood."""
    roles = dict(args.role)
    if (split := getattr(args, "split_column", None)) is not None:
        roles[split] = Role.ignored
    # One that is left over belongs to a column of guesses that is found by its name.
    roles |= dict.fromkeys(args.confidence_column[len(args.guess_column) :], Role.confidence)
    options = ImportOptions(
        roles=roles,
        label_column=args.label_column,
        same_unit=args.same_unit,
        item=args.item,
        text=args.text,
        embed=args.embed,
        embeddings=args.embeddings,
        display_column=args.display_column,
        guess_columns=args.guess_column,
        confidence_columns=dict(zip(args.guess_column, args.confidence_column, strict=False)),
        classes=read_classes(args.classes) if args.classes else (),
        unlabeled=args.unlabeled,
        reading=reading_options(args),
    )
    dataset = load([args.file, *args.more_files], options, progress=progress)
    if needs_labels and not (any(dataset.labels) or dataset.classes or dataset.guesses):
        raise InputError(
            f"{dataset.table.name} has no label to spread. Name a column that has some with "
            "--label-column, bring --classes or a --guess-column, or give the first in the app."
        )
    print(*_describe(dataset), sep="\n", file=sys.stderr)
    return dataset


def _named_role(flag: str) -> tuple[str, Role]:
    name, equals, role = flag.rpartition("=")
    if not equals or role not in list(Role):
        raise argparse.ArgumentTypeError(
            f"{flag!r} is not NAME=ROLE, with one of the roles {', '.join(Role)}"
        )
    return name, Role(role)


def _describe(dataset: Dataset) -> list[str]:
    rows, features = dataset.features.shape
    lines = [f"{dataset.table.name}: {rows:,} rows, {features:,} features"]
    for role in Role:
        if names := [name for name, its in dataset.roles.items() if its == role]:
            lines.append(f"  {role + ':':<9} {listed(names, MOST_NAMES)}")
    lines += dataset.notes + list(map(say_assumed, dataset.table.assumptions + dataset.assumptions))
    doubts = [name for name in placeholders(dataset.labels) if name not in dataset.classes]
    if doubts and all(dataset.labels):
        flags = " ".join(f"--unlabeled {shlex.quote(name)}" for name in doubts)
        lines.append(f"If these rows have no label yet, add {flags}")
    return lines


def say_assumed(assumption: Assumption) -> str:
    option, question, answers, taken = assumption
    others = " or ".join(shlex.quote(str(value)) for value in answers if value != taken)
    if option == "encoding":
        others = "NAME, such as gbk, cp932, cp1251 or mac-roman"
    flag = f"--{option.replace('_', '-')}"
    return f"{question} Took: {answers[taken]}. To change it, add {flag} {others}"
