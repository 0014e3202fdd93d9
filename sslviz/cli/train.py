"""Train a model on a project, and save it as one file."""

import argparse
import sys

from sslviz.cli.flags import add_output, add_project
from sslviz.models import Update, learn_from
from sslviz.models.describing import kind_sentence, score_sentence
from sslviz.models.model_file import KINDS, check_destination, save_model
from sslviz.project import open_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_project(parser)
    add_output(parser, "MODEL")
    parser.add_argument(
        "--kind",
        choices=list(KINDS),
        help="the kind of model; by default SSL-MLP, unless another is clearly better",
    )


def run(args: argparse.Namespace) -> None:
    check_destination(args.output)
    snapshot = open_project(args.project).settled()
    stages = set()

    def say_each_stage(update: Update) -> None:
        if update.doing not in stages:
            stages.add(update.doing)
            print(update.doing, file=sys.stderr)

    model = learn_from(snapshot.dataset, snapshot, kind=args.kind, callback=say_each_stage)
    save_model(model, args.output)
    said = kind_sentence(model), score_sentence(model), f"Wrote {args.output}"
    print(*said, sep="\n", file=sys.stderr)
