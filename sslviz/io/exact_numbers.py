"""This module turns a CSV's columns of numbers into numbers, for the formats that have types."""

from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sslviz.table.cells import as_text, from_arrow, is_text

GAPS = ["", "NA", "NaN", "nan"]
"""R and NumPy write a missing number in these ways."""
_WHOLE = r"(?:0|-?[1-9][0-9]{0,14})"
"""A longer integer is more likely a card's or an order's number, which Excel would round."""
_FRACTION = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+(?:[eE][+-]?[0-9]{1,3})?|[eE][+-][0-9]{1,3})"
_EXACT_DIGITS = 15


def with_exact_numbers(column: pd.Series, decimal: str | None) -> pd.Series:
    """Return the column as numbers if nothing is lost by it, and otherwise as it is.

    `007` and `+4420` would lose their first sign. `1.10` beside `1.2` would lose its last, whereas
    beside `1.25` it has merely been printed to two places.
    """
    if not is_text(column):
        return column
    text = as_text(column)
    if decimal == ",":
        if text.str.contains(".", regex=False).any():
            return column  # Its points may group thousands, or be a date's.
        text = text.str.replace(",", ".")
    is_gap = text.isin(GAPS)
    known = text[~is_gap]
    if known.empty or not known.head(20).str.fullmatch(f"(?:{_WHOLE}|{_FRACTION})").all():
        return column
    fractions = known[~known.str.fullmatch(_WHOLE)]
    if len(fractions) and not _are_exact(fractions):
        return column
    kind = pa.float64() if len(fractions) else pa.int64()
    return from_arrow(pc.cast(pa.array(text.where(~is_gap)), kind)).set_axis(column.index)


def _are_exact(fractions: pd.Series) -> bool:
    if not fractions.str.fullmatch(_FRACTION).all():
        return False
    places = fractions.str.replace(r"^[^.]*|[eE].*", "", regex=True)
    if places.str.contains("[0-9]0$").any() and places.str.len().nunique() > 1:
        return False
    risky = fractions[(fractions.str.len() > _EXACT_DIGITS) | fractions.str.contains("[eE]")]
    printed = as_text(from_arrow(pc.cast(pa.array(risky), pa.float64()))).set_axis(risky.index)
    return all(Decimal(repr(float(cell))) == Decimal(cell) for cell in risky[risky != printed])
