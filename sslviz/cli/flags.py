"""This module has the flags and the kinds of value that several commands share."""

import argparse
from pathlib import Path


def add_output(parser: argparse.ArgumentParser, metavar: str = "OUT") -> None:
    parser.add_argument(
        "-o", "--output", metavar=metavar, type=Path, required=True, help="the file to write"
    )


def add_table_output(parser: argparse.ArgumentParser) -> None:
    add_output(parser)
    parser.add_argument(
        "--format",
        metavar="NAME",
        help="excel-csv for a CSV whose accents Excel shows rightly, or label-studio for its "
        "tasks; by default the suffix of OUT decides",
    )


def add_project(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="a project's name or its file")


def count(flag: str) -> int:
    if not flag.strip().isdecimal() or int(flag) < 1:
        raise argparse.ArgumentTypeError(f"{flag!r} is not a whole number above 0")
    return int(flag)


def counts(flag: str) -> tuple[int, ...]:
    return tuple(map(count, flag.split(",")))


def target(flag: str) -> float:
    if not 0 < float(flag) < 1:
        raise argparse.ArgumentTypeError(f"{flag!r} is not a share between 0 and 1, such as 0.98")
    return float(flag)
