"""This module describes clips by their mel-frequency cepstral coefficients, with no download."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.features.encoder import Fitted
from sslviz.features.spectra import decibels, mel_power
from sslviz.progress import Progress
from sslviz.table.clips import samples_of
from sslviz.table.media import SOUNDS
from sslviz.table.table import Table

BANDS, COEFFICIENTS, COARSE, PARTS = 40, 20, 13, 4
QUIET = 1e-3
"""Frames with less than this share of the loudest one's power are pauses, and are left out."""
GROUPS = {
    "mean": COEFFICIENTS,
    "deviation": COEFFICIENTS,
    "change": COEFFICIENTS,
    "course": PARTS * COARSE,
}
_COSINES = fft.dct(np.eye(BANDS, dtype=np.float32), norm="ortho")[:, :COEFFICIENTS]


def clips_of(table: Table) -> Sequence[bytes]:
    if table.media is None or table.medium != SOUNDS:
        raise InputError(f"{table.name} holds no sound. Give a recording, or a folder of them.")
    return table.media


@dataclass(frozen=True)
class Acoustics:
    """This encoder standardizes each feature of `describe`. A row with no sound gets zeros."""

    columns: list[str]
    centre: list[float]
    scale: list[float]

    @property
    def names(self) -> list[str]:
        return [f"{group} {index}" for group, width in GROUPS.items() for index in range(width)]

    def transform(self, table: Table, progress: Progress) -> Array:
        return self.encode(_describe_all(table, progress))

    def encode(self, described: Array) -> Array:
        return np.nan_to_num((described - self.centre) / self.scale).astype(np.float32)


def fit_acoustics(table: Table, progress: Progress) -> Fitted:
    described = _describe_all(table, progress)
    scale = np.maximum(np.nanstd(described, axis=0), 1e-3)
    encoder = Acoustics([], np.nanmean(described, axis=0).tolist(), scale.tolist())
    return Fitted(encoder, encoder.encode(described))


def describe(samples: Array) -> Array:
    """Return the coefficients' means and deviations, and the deviations of their changes.

    The means of the coarse ones over each quarter follow, since a word is a sequence of sounds.
    """
    power = mel_power(samples, BANDS)
    loudness = power.sum(axis=1)
    cepstra = decibels(power[loudness >= QUIET * loudness.max()]) @ _COSINES
    cepstra = np.repeat(cepstra, PARTS, axis=0) if len(cepstra) < PARTS else cepstra
    course = [each[:, :COARSE].mean(axis=0) for each in np.array_split(cepstra, PARTS)]
    changes = np.diff(cepstra, axis=0)
    return np.concatenate([cepstra.mean(axis=0), cepstra.std(axis=0), changes.std(axis=0), *course])


def _describe_all(table: Table, progress: Progress) -> Array:
    described = np.full((len(table), sum(GROUPS.values())), np.nan, np.float32)
    for row, clip in enumerate(clips_of(table)):
        progress(row / len(table), "Describing sound")
        if len(samples := samples_of(clip)):
            described[row] = describe(samples)
    return described
