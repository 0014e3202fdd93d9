"""This module adds and removes the apostrophe that keeps a spreadsheet from running a cell."""

import pandas as pd

# A cell that looks guarded already gains another apostrophe, so that undoing it is exact.
_FORMULA = r"'*[ \t\r\n]*[=+\-@]"
_NUMBER = r" *[+-]?[.,]?[0-9][0-9.,]*(?:[eE][+-]?[0-9]+)?%?"


def _needs_guard(text: pd.Series) -> pd.Series:
    return text.str.match(_FORMULA) & ~text.str.fullmatch(_NUMBER)


def guarded(text: pd.Series) -> pd.Series:
    needs = _needs_guard(text)
    return text.mask(needs, "'" + text) if needs.any() else text


def unguarded(text: pd.Series) -> pd.Series:
    starts = text.str.startswith("'")
    if not starts.any():
        return text
    rest = text.str.slice(1)
    return text.mask(starts & _needs_guard(rest), rest)
