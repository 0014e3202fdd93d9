"""Open the app in a browser, on FILE if one is given."""

import argparse
from contextlib import suppress
from pathlib import Path

from sslviz.cli.flags import count
from sslviz.cli.importing import add_import_flags, load_from_flags
from sslviz.data import Dataset, unpack
from sslviz.errors import InputError, StorageError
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
        if found == wanted or (found and _has_smaller_copies(store, listing.rows, dataset)):
            return listing.path
    path = create_project(dataset)
    Store(path).write(documents={"fingerprint": wanted})
    return path


def _has_smaller_copies(store: Store, rows: int, dataset: Dataset) -> bool:
    """A project of format 1 kept smaller copies of the same pictures, and no record of these."""
    pictures = dataset.table.pictures
    if pictures is None or rows < len(dataset):
        return False
    with suppress(InputError, StorageError):
        old = unpack(store.parts("data"))
        models = [[getattr(e, "model", None) for e in d.pipeline.encoders] for d in (old, dataset)]
        return (
            old.table.originals is None
            and old.table.frame.equals(dataset.table.frame)
            and (old.roles, models[0]) == (dataset.roles, models[1])
            and all(map(look_alike, old.table.pictures or [], pictures))
        )
    return False


def _fingerprint_of(store: Store) -> str | None:
    """Only a project that this command made has one. Format 1 noted only that it had a source."""
    with suppress(InputError, StorageError):
        if store.document("source"):
            return fingerprint(unpack(store.parts("data")))
    return store.document("fingerprint")
