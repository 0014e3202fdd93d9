"""What a model may learn from a project."""

import pandas as pd

from sslviz.arrays import Array
from sslviz.provenance import GIVEN


def given_only(predictions: pd.DataFrame) -> Array:
    """(n,) the class names that were given, and None for each row whose label is inferred."""
    labels = predictions["label"].to_numpy(object, copy=True)
    labels[~predictions["source"].isin(GIVEN).to_numpy()] = None
    return labels
