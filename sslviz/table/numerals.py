"""This module reads numbers as people type them: `1,234.5`, `1.234,5`, `$12`, `(3)`, `4 kg`."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sslviz.arrays import Array
from sslviz.table.cells import as_text, from_arrow, is_text, spread, texts, trimmed

GAP_WORDS = ["", "na", "n/a", "n.a.", "nan", "null", "none", "missing", "?", "-", "--", "–", "—"]
GAP_WORDS += [".", "#n/a", "#div/0!", "#value!", "#num!", "inf", "-inf", "+inf", "infinity"]

_DECORATION = "[ '’$€£¥₹%]"


def _pattern(decimal: str) -> str:
    point, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    return rf"[+-]?(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][+-]?[0-9]+)?"


def _bare(text: pd.Series) -> pd.Series:
    """Remove currency, spaces and the column's unit, and put a plain minus in front."""
    if pc.all(pc.string_is_ascii(pa.array(text))).as_py() is False:
        text = from_arrow(pc.utf8_normalize(pa.array(text), "NFKC")).set_axis(text.index)
    # Only a unit that stands apart, or "3a" and "3b" would be the same number.
    units = set(text.iloc[:200].str.extract(r"^[^A-Za-z]*[0-9] ([^\s0-9]{1,6})$")[0].dropna())
    if len(units) == 1:
        text = text.str.removesuffix(units.pop())
    text = text.str.replace(_DECORATION, "", regex=True).str.replace("−", "-")
    return text.str.replace(r"^\((.*)\)$|^(.+)-$", r"-\1\2", regex=True)


def is_gap(text: pd.Series) -> Array:
    """Return (n,) whether each trimmed cell is a way to write that a value is missing."""
    return text.str.lower().isin(GAP_WORDS).to_numpy()


def comma_votes(text: pd.Series) -> int:
    """Count the cells that are numbers only with a decimal comma, less those only with a point."""
    bare = _bare(text)
    return int(bare.str.fullmatch(_pattern(",")).sum() - bare.str.fullmatch(_pattern(".")).sum())


def decimal_mark(frame: pd.DataFrame) -> str | None:
    """Return the mark that a table's numbers use, or None if no cell shows it."""
    sample = frame.iloc[spread(len(frame), 200), :200]
    columns = (as_text(cells).tolist() for _, cells in sample.items() if is_text(cells))
    votes = comma_votes(texts([cell for cells in columns for cell in cells]))
    return None if votes == 0 else "," if votes > 0 else "."


def is_ambiguous(column: pd.Series) -> bool:
    """Say whether a column holds the like of `1,234`, and nothing shows what the comma means."""
    if column.dtype.kind in "iufb":
        return False
    text = trimmed(column.iloc[spread(len(column), 2000)])
    return bool(text.str.contains("[0-9],[0-9]").any()) and comma_votes(text) == 0


def as_numbers(column: pd.Series, decimal: str | None = None) -> Array:
    """Return (n,) floats, with NaN where a cell holds no finite number.

    `1,234` is read as the column's other cells suggest, and failing that by the table's `decimal`.
    """
    if column.dtype.kind in "iufb":
        values = column.to_numpy(np.float64, na_value=np.nan)
    else:
        values = _parse(as_text(column), decimal)
    return np.where(np.isfinite(values), values, np.nan)


def _parse(text: pd.Series, decimal: str | None) -> Array:
    if decimal != ",":
        with suppress(pa.ArrowInvalid):  # Most columns are plain, and this is far quicker.
            return _floats(text)
    text = text.str.strip()
    if decimal != ",":
        with suppress(pa.ArrowInvalid):
            return _floats(text.mask(is_gap(text), ""))
    bare = _bare(text)
    votes = comma_votes(bare.iloc[spread(len(bare), 2000)])
    mark = (decimal or ".") if votes == 0 else "," if votes > 0 else "."
    other = "." if mark == "," else ","
    values = np.full(len(text), np.nan)
    # A column may mix the marks. A cell that reads both ways takes the column's.
    for point, group in ((other, mark), (mark, other)):
        fits = bare.str.fullmatch(_pattern(point)).to_numpy()
        plain = bare[fits].str.replace(group, "").str.replace(point, ".")
        values[fits] = _floats(plain)
    return values


def _floats(text: pd.Series) -> Array:
    """Parse plain numbers, with NaN for a blank. Raise `ArrowInvalid` for any other cell."""
    cells = pa.array(text)
    is_filled = pc.not_equal(pc.binary_length(cells), 0)
    if not pc.all(is_filled).as_py():
        cells = pc.if_else(is_filled, cells, None)
    pc.cast(cells[:100], pa.float64())  # Arrow would go through them all before it raises.
    return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)
