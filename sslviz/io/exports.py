"""An export that is brought back: the labels that it was given, and those typed into it since."""

import zlib
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.provenance import CONFIDENCE, GIVEN, INFERRED, LABEL, SOURCE
from sslviz.table.cells import spread, trimmed
from sslviz.table.class_names import only, placeholders, read_class_names
from sslviz.table.numerals import as_numbers

SAMPLE = 1000


class Corrections(NamedTuple):
    names: Array  # (n,) the class that was typed into a row with no given label, or None
    doubtful: Array  # (n,) whether it might as well have been inferred from a list of classes
    is_sealed: bool  # whether every overwritten label shows


def sealed(confidence: pd.Series, labels: pd.Series) -> pd.Series:
    """To six decimals, and three more that are a checksum of the label beside it.

    An export has one column of labels, so nothing else would show that one was overwritten.
    """
    return (confidence.round(6).clip(upper=0.999999) + _seals(labels) / 1e9).round(9)


def is_export(frame: pd.DataFrame) -> bool:
    return LABEL in frame and SOURCE in frame


def exported_labels(frame: pd.DataFrame) -> Array:
    """(n,) the given labels, letter for letter: they are the names of a project's classes."""
    return only(_exported(frame), _has_source(frame, *GIVEN))


def find_corrections(frame: pd.DataFrame) -> Corrections:
    """An export holds no copy of what was inferred, so an edit shows only by what it breaks.

    That is a label with no confidence or a broken seal beside it, or a cell filled in the column
    from which the imported labels came. In a file without seals, a class that no row was given.
    """
    names, given = _exported(frame), _has_source(frame, *GIVEN)
    inferred, open_ = _has_source(frame, *INFERRED), ~given & pd.notna(names)
    is_sealed = False
    if CONFIDENCE in frame and (rated := (trimmed(frame[CONFIDENCE]) != "").to_numpy()).any():
        seals = np.nan_to_num(as_numbers(frame[CONFIDENCE], None) * 1e9).round() % 1000
        whole = seals == _seals(pd.Series(names))
        inferred = inferred & rated
        if is_sealed := bool(whole[inferred].sum() > inferred.sum() / 10):
            inferred &= whole | (seals % 10 == 0)
    typed = open_ & ~inferred
    new = open_ & inferred & given.any() & ~pd.Series(names).isin(names[given | typed]).to_numpy()
    new &= not is_sealed
    # A class that was inferred from its name is about as large as the others.
    sizes = pd.Series(names[~new]).value_counts()
    are_few = new.any() and pd.Series(names[new]).value_counts().max() <= max(2, sizes.median() / 4)
    corrected, doubtful = only(names, typed | new), new & (not are_few)
    if (origin := origin_of_labels(frame)) is not None:
        cells = _classes_in(frame[origin], names)
        filled = ~given & ~typed & pd.notna(cells)
        corrected, doubtful = np.where(filled, cells, corrected), doubtful & ~filled
    return Corrections(corrected, doubtful, is_sealed)


def origin_of_labels(frame: pd.DataFrame) -> str | None:
    """The column of a partly labeled file from which an export's imported labels came."""
    found = {name: fit for name, fit in _fits(frame).items() if fit.is_partial and fit.maps}
    return max(found, key=lambda name: found[name].agreement, default=None)


def earlier_label_columns(frame: pd.DataFrame) -> list[str]:
    """The columns of an export that would give its labels away."""
    return [name for name, fit in _fits(frame).items() if fit.is_partial or fit.agreement >= 0.8]


class _Fit(NamedTuple):
    agreement: float  # the share of given rows in which the column holds their label
    is_partial: bool  # filled in the imported rows, and blank in most of the inferred ones
    maps: bool  # its values are the labels, though classes may have been renamed or merged


def _fits(frame: pd.DataFrame) -> dict[str, _Fit]:
    if not is_export(frame):
        return {}
    imported, given = _has_source(frame, "imported"), _has_source(frame, *GIVEN)
    ours, others = (
        frame[rows].iloc[spread(rows.sum(), SAMPLE)]
        for rows in (imported if imported.any() else given, ~given)
    )
    labels, fits = _exported(ours), {}
    for name in frame.columns[~frame.columns.str.startswith("sslviz_")] if len(ours) else ():
        cells = _classes_in(ours[name], labels)
        filled, agreement = pd.notna(cells).mean(), float((cells == labels).mean())
        blank = pd.isna(_classes_in(others[name], labels)).mean() if len(others) else 0.0
        values, pairs = len(set(cells)), len(set(zip(cells, labels, strict=True)))
        maps = agreement >= 0.5 or pairs == values <= len(cells) / 2
        is_sparse = blank >= (0.5 if maps else 0.95)  # A feature may have many gaps too.
        if imported.any():
            fits[name] = _Fit(agreement, is_sparse and filled >= 0.8, maps)
        else:  # Every answer was given in the app, so the column was blank or hidden.
            is_blank = is_sparse and filled == 0 and name.casefold() in ("label", "class")
            fits[name] = _Fit(agreement * (values > 1 and len(cells) >= 5), is_blank, is_blank)
    return fits


def _classes_in(column: pd.Series, labels: Array) -> Array:
    known = set(labels) - {None}
    cells = read_class_names(column, known=known).names
    return only(cells, ~pd.Series(cells).isin(placeholders(cells).keys() - known).to_numpy())


def _seals(labels: pd.Series) -> Array:
    """From 1 to 999. None ends in 0, so a value that a spreadsheet has rounded breaks no seal."""
    codes, names = pd.factorize(labels)
    texts = trimmed(pd.Series(names, dtype=object)).str.normalize("NFC")
    sums = np.array([zlib.crc32(text.encode(errors="replace")) for text in texts] + [0]) % 900
    return (10 * (sums // 9) + sums % 9 + 1)[codes]


def _exported(frame: pd.DataFrame) -> Array:
    names = trimmed(frame[LABEL]).str.normalize("NFC").to_numpy(object)
    return only(names, names != "")


def _has_source(frame: pd.DataFrame, *sources: str) -> Array:
    return trimmed(frame[SOURCE]).str.lower().isin(sources).to_numpy()
