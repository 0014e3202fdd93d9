"""The flags that every command with a FILE shares."""

import argparse
import sys
from pathlib import Path

from sslviz.data import DEFAULT_MODEL, Dataset, ImportOptions, Role, load
from sslviz.errors import InputError
from sslviz.phrases import listed
from sslviz.progress import Progress, silent

MOST_NAMES = 12


def add_import_flags(parser: argparse.ArgumentParser, *, label_required: bool = False) -> None:
    flags = parser.add_argument_group("reading FILE")
    flags.add_argument(
        "--label-column",
        metavar="NAME",
        required=label_required,
        help="the column of labels, in which a blank cell is an unlabeled row",
    )
    flags.add_argument(
        "--role",
        metavar="NAME=ROLE",
        type=_named_role,
        action="append",
        default=[],
        help=f"replace a column's guessed role with one of {', '.join(Role)}; may be repeated",
    )
    flags.add_argument(
        "--same-unit",
        action="store_true",
        default=None,
        help="the number columns share one unit, so do not standardize them",
    )
    features = flags.add_mutually_exclusive_group()
    features.add_argument(
        "--embed",
        metavar="MODEL",
        nargs="?",
        const=DEFAULT_MODEL,
        help="describe text or pictures with a pretrained model: MiniLM or DINOv2-small, "
        "or the hub name or folder given (needs the embed extra)",
    )
    features.add_argument(
        "--embeddings",
        metavar="ARRAY",
        type=Path,
        help="your own features: a .npy or .npz file with one row for each row of FILE",
    )
    flags.add_argument("--display-column", metavar="NAME", help="the column to show as the item")


def load_from_flags(
    args: argparse.Namespace, *, needs_labels: bool = False, progress: Progress = silent
) -> Dataset:
    """Load `args.file`, and say on standard error how it was understood."""
    roles = dict(args.role)
    if (split := getattr(args, "split_column", None)) is not None:
        roles[split] = Role.ignored
    options = ImportOptions(
        roles, args.label_column, args.same_unit, args.embed, args.embeddings, args.display_column
    )
    dataset = load(Path(args.file), options, progress=progress)
    if needs_labels and not any(dataset.labels):
        raise InputError(
            f"{dataset.table.name} has no label to spread. Name a column that has some with "
            "--label-column, or give the first ones in the app."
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
            lines.append(f"  {role + ':':<10}{listed(names, MOST_NAMES)}")
    return lines + dataset.notes
