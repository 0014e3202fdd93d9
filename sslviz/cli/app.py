"""Open the app in a browser, on FILE if one is given."""

import argparse
from contextlib import suppress
from pathlib import Path

import joblib

from sslviz.cli.flags import count
from sslviz.cli.importing import add_import_flags, load_from_flags
from sslviz.data import Dataset, Role, unpack
from sslviz.data.packing import is_from_earlier_release
from sslviz.errors import InputError, StorageError
from sslviz.features.numbers import Numbers
from sslviz.features.pretrained import Pretrained
from sslviz.project import Project, create_project
from sslviz.store import Catalog, Store
from sslviz.store.catalog import SUFFIX
from sslviz.store.records import fingerprint
from sslviz.table.thumbnails import look_alike


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, nargs="?", help="data to label, or a project file"
    )
    parser.add_argument(
        "--port", metavar="N", type=count, help="default: the first free one from 8501 on"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    sharing = parser.add_argument_group("other people")
    sharing.add_argument(
        "--host",
        metavar="ADDRESS",
        default="127.0.0.1",
        help="where to listen, such as 0.0.0.0; off loopback, everybody needs an invitation",
    )
    sharing.add_argument(
        "--url",
        type=lambda typed: typed.rstrip("/"),
        help="the address that people type, if a proxy is in front; it too needs invitations",
    )
    sharing.add_argument(
        "--classroom", action="store_true", help="give each visitor a private sandbox instead"
    )
    add_import_flags(parser)


def run(args: argparse.Namespace) -> None:
    from sslviz.ui.server import check_address, serve  # Streamlit takes a second to import.

    if args.classroom and args.file:
        raise InputError("A classroom starts each visitor on the samples. Leave out FILE.")
    check_address(args.host, args.port, args.url)
    first = _project_of(args) if args.file else None
    serve(
        args.port,
        open_browser=not args.no_browser,
        first_project=first,
        host=args.host,
        url=args.url,
        classroom=args.classroom,
    )


def _project_of(args: argparse.Namespace) -> Path:
    """The same data, read in the same way, leads back to the labels that it already has."""
    if args.file.suffix == SUFFIX and args.file.is_file():
        return Project(args.file).path
    dataset = load_from_flags(args)
    wanted = fingerprint(dataset)
    for listing in Catalog().listings():
        found = None if listing.problem else _fingerprint_of(store := Store(listing.path))
        may_be_older = found and not (args.item or args.text)
        if found == wanted or (may_be_older and _is_older_import(store, listing.rows, dataset)):
            return listing.path
    path = create_project(dataset)
    Store(path).write(documents={"fingerprint": wanted})
    return path


def _is_older_import(store: Store, rows: int, dataset: Dataset) -> bool:
    """An earlier release made other features of the same rows, and smaller copies of pictures."""
    with suppress(InputError, StorageError):
        if rows >= len(dataset) and is_from_earlier_release(parts := store.parts("data")):
            old = unpack(parts)
            before, now = old.table, dataset.table
            # Columns of remarks and short answers were once not taken for text.
            settled = [name for name, role in dataset.roles.items() if role != Role.text]
            return (
                before.frame.equals(now.frame)
                and joblib.hash(before.array) == joblib.hash(now.array)
                and all(old.roles[name] == dataset.roles[name] for name in settled)
                and _choices(old) == _choices(dataset)
                and all(map(look_alike, before.pictures or [], now.pictures or []))
            )
    return False


def _choices(dataset: Dataset) -> list[object]:
    """Return what the flags decide, apart from the roles."""
    encoders = dataset.pipeline.encoders
    models = [each.model for each in encoders if isinstance(each, Pretrained)]
    same_unit = any(isinstance(each, Numbers) and each.scale is None for each in encoders)
    return [models, same_unit, list(dataset.labels), dataset.classes, dataset.display_column]


def _fingerprint_of(store: Store) -> str | None:
    """Only a project that this command made has one. Format 1 noted only that it had a source."""
    with suppress(InputError, StorageError):
        if store.document("source"):
            return fingerprint(unpack(store.parts("data")))
    return store.document("fingerprint")
