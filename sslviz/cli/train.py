"""Train a model on a project, and save it as one file."""

import argparse
import sys

from sslviz.cli.flags import add_output, add_project
from sslviz.models import Model, Update, learn_from
from sslviz.models.model_file import check_destination, save_model
from sslviz.phrases import counted
from sslviz.project import open_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_project(parser)
    add_output(parser, "MODEL")


def run(args: argparse.Namespace) -> None:
    check_destination(args.output)
    snapshot = open_project(args.project).settled()
    stages = set()

    def say_each_stage(update: Update) -> None:
        if update.doing not in stages:
            stages.add(update.doing)
            print(update.doing, file=sys.stderr)

    model = learn_from(snapshot.dataset, snapshot, callback=say_each_stage)
    save_model(model, args.output)
    print(*_describe(model), f"Wrote {args.output}", sep="\n", file=sys.stderr)


def _describe(model: Model) -> list[str]:
    lines = [", ".join(f"{name}={value}" for name, value in model.recipe._asdict().items())]
    if model.inferred:
        lines.append(
            f"Learned also from {counted(model.inferred, 'inferred row')}, which carry what the "
            "class names and guesses say. Expect it to be a little less right than they are."
        )
    if model.held_out:
        lines.append(
            f"Right on {model.held_out.accuracy:.0%} of {model.held_out.labels:,} held-out labels. "
            "That is not the accuracy over the whole file: only an audit measures that."
        )
    return lines
