"""This module writes the sentences that describe a trained model."""

from collections.abc import Sequence

from sslviz.experiments.scope import ROUGH_BELOW
from sslviz.models import HeldOut, Losses, Recipe
from sslviz.phrases import counted


def held_out_sentence(held_out: HeldOut | None, inferred: int) -> str:
    audit = "An audit on the Review page measures how right this file's labels are."
    if inferred:
        return (
            f"It also learned from {counted(inferred, 'inferred row')}, which carry what the class "
            f"names and guesses say. Expect it to be a little less right than they are. {audit}"
        )
    if held_out is None:
        return (
            "There is no score, since no label was held out. That takes a class with two labels, "
            f"and a setting left on Auto. {audit}"
        )
    right = round(held_out.accuracy * held_out.labels)
    share = f" ({held_out.accuracy:.0%})" if held_out.labels >= ROUGH_BELOW else ""
    return (
        f"Right on {right:,} of {counted(held_out.labels, 'held-out label')}{share}. That is not "
        "the accuracy over the whole file: the labeled rows need not be typical, and they also "
        f"chose the settings. {audit}"
    )


def losses_sentence(losses: Sequence[Losses], recipe: Recipe, inferred: int) -> str:
    """Write the caption for the plot of the four terms by epoch."""
    first, last = losses[0].labels, losses[-1].labels
    if recipe.graph_weight:
        unlabeled = "the graph term kept neighbours' answers alike"
    elif recipe.pretrain or recipe.entropy_weight or inferred:
        unlabeled = "the graph term was off"
    else:
        unlabeled = "the unlabeled rows played no part in the loss"
    start = ", the first of them spent on the propagated labels" if recipe.pretrain else ""
    return (
        f"Over {counted(len(losses), 'epoch')}{start}, the misfit to the labels went from "
        f"{first:.2f} to {last:.2f}, and {unlabeled}."
    )
