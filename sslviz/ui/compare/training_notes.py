"""This module writes the caption of a training's losses."""

from collections.abc import Sequence

from sslviz.models import Losses, Recipe
from sslviz.phrases import counted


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
