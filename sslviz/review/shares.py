"""This module puts a table of shares, or of their differences, into words."""

import numpy as np
import pandas as pd

UNCHECKED = "no check"


def in_words(table: pd.DataFrame) -> pd.DataFrame:
    """Return a column of text for the group, the class, the estimate and its interval.

    An interval is rounded outward, so that it holds all that it held.
    """
    is_share = "share" in table
    form = "{:.1%}".format if is_share else lambda x: f"{100 * x:+z.1f}".replace("-", "−")
    titles = ["Group", str(table.index.names[-1]).capitalize()][-table.index.nlevels :]
    words = {
        title: [str(name) for name in table.index.get_level_values(level)]
        for level, title in enumerate(titles)
    }
    words["Share" if is_share else "Difference, in points"] = [
        UNCHECKED if np.isnan(value) else form(value) for value in table.iloc[:, 0]
    ]
    lows = np.floor(1000 * table["low"] + 1e-9) / 1000
    highs = np.ceil(1000 * table["high"] - 1e-9) / 1000
    words["95% interval"] = [f"{form(a)} to {form(b)}" for a, b in zip(lows, highs, strict=True)]
    return pd.DataFrame(words)
