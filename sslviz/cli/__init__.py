"""This package is the `sslviz` command. A subcommand is a module with `add_arguments` and `run`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from sslviz.errors import InputError, StorageError
from sslviz.version import VERSION

COMMANDS = {
    "app": "Open the app in a browser, on FILE if one is given",
    "propagate": "Fill the blank cells of a partly labeled column",
    "simulate": "Measure how few questions a file needs",
    "compare": "Measure whether the unlabeled rows help a model",
    "ask": "Ask a language model for guesses about a project's rows",
    "export": "Write a project's rows with their labels",
    "report": "Write one page with what is proved about a project",
    "merge": "Join copies of a project that were labeled apart",
    "train": "Train a model on a project",
    "predict": "Label a new file with a trained model",
}
"""Each command is a module here. Only the chosen one is imported, since that takes seconds."""


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not arguments or arguments[0] not in {*COMMANDS, "-h", "--help", "--version"}:
        arguments.insert(0, "app")
    args = _parser(arguments[0]).parse_args(arguments)
    try:
        args.run(args)
    except (InputError, StorageError) as error:
        print(f"sslviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "sslviz",
        description="Label a few dozen items and let the rest follow. "
        "With no command, it opens the app.",
    )
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        # An abbreviation would stop working once a later flag began with it too.
        command = commands.add_parser(name, help=summary, allow_abbrev=False)
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    return parser
