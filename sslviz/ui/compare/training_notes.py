"""This module writes the caption of a training's losses."""

from collections.abc import Sequence

from sslviz.models import Losses, Recipe
from sslviz.phrases import counted


def losses_sentence(losses: Sequence[Losses], recipe: Recipe) -> str:
    """Write the caption for the plot of the four terms by epoch."""
    first, last = losses[0].labels, losses[-1].labels
    start = " The first half of them prepared it on the predictions." if recipe.pretrain else ""
    return (
        f"The network went over its rows {counted(len(losses), 'time')}, lowering the sum of these "
        f"four terms.{start} Its misfit to the labels went from {first:.2f} to {last:.2f}."
    )
