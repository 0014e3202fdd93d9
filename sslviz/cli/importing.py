"""This module has the flags that every command with a FILE shares."""

import argparse
import shlex
import sys
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import pandas as pd

from sslviz.data import (
    DEFAULT_MODEL,
    Assumption,
    Dataset,
    ImportOptions,
    ReadOptions,
    Role,
    Table,
    choose_roles,
    prepare,
    read_classes,
    read_table,
)
from sslviz.data.choices import ITEMS, TEXTS, field_names
from sslviz.errors import InputError
from sslviz.io.exports import is_export
from sslviz.io.roles import unused_tags
from sslviz.phrases import listed
from sslviz.progress import Progress, part, silent
from sslviz.table.class_names import placeholders
from sslviz.table.tag_cells import name_counts

MOST_NAMES = 12
AGAIN = "; may be repeated"


def add_import_flags(parser: argparse.ArgumentParser, *, label_required: bool = False) -> None:
    parser.add_argument(
        "more_files",
        metavar="FILE",
        type=Path,
        nargs="*",
        default=[],
        help="more files, to be joined",
    )
    flags = parser.add_argument_group("reading FILE")
    repeated = partial(flags.add_argument, action="append", default=[])
    repeated(
        "--label-column",
        metavar="NAME",
        dest="fields",
        type=lambda name: (name, Role.label),
        required=label_required,
        help="a column of labels, in which a blank cell is an unlabeled row; each one is a field",
    )
    repeated(
        "--tags-column",
        metavar="NAME",
        dest="fields",
        type=lambda name: (name, Role.tags),
        help="a column with any number of tags in a cell, as in card;pin; each one is a field",
    )
    repeated("--unlabeled", metavar="VALUE", help=f"a value that means no label, such as -1{AGAIN}")
    repeated(
        "--classes",
        metavar="[FIELD=]LIST",
        help="a text file with a class or tag on each line, or a table with name and description",
    )
    repeated(
        "--guess-column", metavar="[FIELD=]NAME", help=f"guesses from a model or a rule{AGAIN}"
    )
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
    columns = [name for name, _ in args.fields]
    if len(set(columns)) < len(columns):
        raise InputError(f"The columns {listed(columns)} hold one twice. Name each field once.")
    files = [args.file, *args.more_files]
    table = read_table(files, options=reading_options(args), progress=part(progress, 0, 0.4))
    roles = dict(args.role)
    if (split := getattr(args, "split_column", None)) is not None:
        roles[split] = Role.ignored
    # One that is left over belongs to a column of guesses that is found by its name.
    roles |= dict.fromkeys(args.confidence_column[len(args.guess_column) :], Role.confidence)
    options = ImportOptions(
        roles=roles,
        fields=dict(args.fields),
        same_unit=args.same_unit,
        item=args.item,
        text=args.text,
        embed=args.embed,
        embeddings=args.embeddings,
        display_column=args.display_column,
        unlabeled=args.unlabeled,
    )
    dataset = prepare(
        table, _with_fields_of_flags(table, options, args), progress=part(progress, 0.4, 1)
    )
    views = map(dataset.of_field, dataset.field_ids)
    if needs_labels and not any(pd.notna(v.labels).any() or v.classes or v.guesses for v in views):
        raise InputError(
            f"{dataset.table.name} has no label to spread. Name a column that has some with "
            "--label-column, bring --classes or a --guess-column, or give the first in the app."
            + "".join(f" {offer}" for offer in _offers(dataset))
        )
    print(*_describe(dataset, options), sep="\n", file=sys.stderr)
    return dataset


def _with_fields_of_flags(
    table: Table, options: ImportOptions, args: argparse.Namespace
) -> ImportOptions:
    """Add the lists of classes and the guesses, each for the field that is named in front of it."""
    fields = {name: name for name in options.fields}
    if not fields and any("=" in flag for flag in (*args.classes, *args.guess_column)):
        found = field_names(table, choose_roles(table, replace(options, roles={})), options)
        fields = {name: column for column, name in found.items()}

    def split(flag: str, value: str) -> tuple[str | None, str]:
        for name in sorted(fields, key=len, reverse=True):
            if value.startswith(f"{name}="):
                return fields[name], value.removeprefix(f"{name}=")
        if len(options.fields) > 1:
            raise InputError(
                f"Say which of the fields {listed(list(fields), MOST_NAMES)} {flag} is for, as in "
                f"{flag} {next(iter(fields))}={value.rpartition('=')[2]}."
            )
        return None, value

    paths = dict(split("--classes", flag) for flag in args.classes)
    lists = {column: read_classes(Path(path)) for column, path in paths.items()}
    guesses = [split("--guess-column", flag) for flag in args.guess_column]
    guess_columns = [name for _, name in guesses]
    return replace(
        options,
        classes=lists.get(None, ()),
        field_classes={column: own for column, own in lists.items() if column is not None},
        guess_columns=guess_columns,
        guess_fields={name: column for column, name in guesses if column is not None},
        confidence_columns=dict(zip(guess_columns, args.confidence_column, strict=False)),
    )


def _named_role(flag: str) -> tuple[str, Role]:
    name, equals, role = flag.rpartition("=")
    if not equals or role not in list(Role):
        raise argparse.ArgumentTypeError(
            f"{flag!r} is not NAME=ROLE, with one of the roles {', '.join(Role)}"
        )
    return name, Role(role)


def _describe(dataset: Dataset, options: ImportOptions) -> list[str]:
    rows, features = dataset.features.shape
    lines = [f"{dataset.table.name}: {rows:,} rows, {features:,} features"]
    for role in Role:
        if names := dataset.with_role(role):
            lines.append(f"  {role + ':':<9} {listed(names, MOST_NAMES)}")
    lines += dataset.notes + list(map(say_assumed, dataset.table.assumptions + dataset.assumptions))
    for own in map(dataset.of_field, dataset.field_ids):
        used = name_counts(own.labels).elements()
        doubts = [name for name in placeholders(used) if name not in own.classes]
        if doubts and pd.notna(own.labels).all():
            flags = " ".join(f"--unlabeled {shlex.quote(name)}" for name in doubts)
            lines.append(f"If these rows have no label yet, add {flags}")
        if len(dataset.field_ids) > 1:
            lines += [f"Took {name!r} as guesses for {own.field_name!r}." for name in own.guesses]
        is_asked_for = options.fields or Role.tags in options.roles.values()
        if own.has_tags and not (
            is_asked_for
            or own.label_column in dataset.table.roles
            or is_export(dataset.table.frame)
        ):
            flag = shlex.quote(f"{own.label_column}=label")
            lines.append(
                f"Took {own.label_column!r} as tags, as --tags-column does. If each cell is one "
                f"class, add --role {flag}"
            )
    return lines + _offers(dataset)


def _offers(dataset: Dataset) -> list[str]:
    return [
        f"{name!r} looks like tags. To label with them, add --tags-column {shlex.quote(name)}"
        for name in unused_tags(dataset.table, dataset.roles)
    ]


def say_assumed(assumption: Assumption) -> str:
    option, question, answers, taken = assumption
    others = " or ".join(shlex.quote(str(value)) for value in answers if value != taken)
    if option == "encoding":
        others = "NAME, such as gbk, cp932, cp1251 or mac-roman"
    flag = f"--{option.replace('_', '-')}"
    return f"{question} Took: {answers[taken]}. To change it, add {flag} {others}"
