"""Train a model for every field of a project, and save them as one file."""

import argparse
import sys

from sslviz.cli.flags import add_output, add_project
from sslviz.models import Update, learn_from
from sslviz.models.describing import UNTRAINED, kind_sentence, score_sentence
from sslviz.models.field_model import KINDS
from sslviz.models.model_file import check_destination, save_model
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
    fields = list(open_project(args.project).settled_fields().values())
    stages = set()

    def say_each_stage(update: Update) -> None:
        if update.doing not in stages:
            stages.add(update.doing)
            print(update.doing, file=sys.stderr)

    model = learn_from(fields[0].dataset, *fields, kind=args.kind, callback=say_each_stage)
    save_model(model, args.output)
    for name, own in model.fields.items():
        heading = [f"\n{name}:"] * (len(model.fields) > 1)
        said = [kind_sentence(own), score_sentence(own)] if own else [UNTRAINED]
        print(*heading, *said, sep="\n", file=sys.stderr)
    print(f"Wrote {args.output}", file=sys.stderr)
