"""This module describes clips by their mel-frequency cepstral coefficients, with no download."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.features.encoder import Fitted
from sslviz.features.spectra import FLOOR, decibels, mel_power
from sslviz.progress import Progress
from sslviz.table.clips import samples_of, seconds_of
from sslviz.table.media import SOUNDS
from sslviz.table.table import Table

BANDS, COEFFICIENTS, COARSE, TERMS = 40, 20, 13, 3
PAUSE, RANGE = 30, 50
"""Frames so many decibels below the loudest are left out, and no band counts as lower than RANGE.

The second keeps out what only the microphone, the sampling rate or the codec put there.
"""
GROUPS = dict.fromkeys(["mean", "deviation", "change", "peak"], COEFFICIENTS) | {
    "course": TERMS * COARSE
}
BRIEF_SECONDS, BRIEF_COURSE = 2.0, 4.0
"""A brief clip is one event, such as a word, and its course weighs so many times another group.

In a longer clip, and in any window, an event may come at any time, so the course is left out.
"""
_COSINES = fft.dct(np.eye(BANDS, dtype=np.float32), norm="ortho")[:, :COEFFICIENTS]


def clips_of(table: Table) -> Sequence[bytes]:
    if table.media is None or table.medium != SOUNDS:
        raise InputError(f"{table.name} holds no sound. Give a recording, or a folder of them.")
    return table.media


@dataclass(frozen=True)
class Acoustics:
    """This encoder centres and weighs the features of `describe`. A missing clip gets zeros."""

    columns: list[str]
    centre: list[float]
    weights: list[float]  # as many as it keeps of the features

    @property
    def names(self) -> list[str]:
        names = [f"{group} {index}" for group, width in GROUPS.items() for index in range(width)]
        return names[: len(self.weights)]

    def transform(self, table: Table, progress: Progress) -> Array:
        return self.encode(_describe_all(table, progress))

    def encode(self, described: Array) -> Array:
        centred = (described - self.centre)[:, : len(self.weights)]
        return np.nan_to_num(centred * self.weights).astype(np.float32)


def fit_acoustics(table: Table, progress: Progress) -> Fitted:
    """Divide each feature by the root of its deviation, and give the groups equal variances.

    Standardizing would make the fine coefficients, which are mostly noise, count like the coarse.
    """
    described = _describe_all(table, progress)
    deviations = np.maximum(np.nanstd(described, axis=0), 1e-3)
    groups = np.split(deviations, np.cumsum(list(GROUPS.values()))[:-1])
    *weights, course = (1 / np.sqrt(group * group.sum()) for group in groups)
    if not table.window and _median_seconds(table) <= BRIEF_SECONDS:
        weights.append(BRIEF_COURSE * course)
    centre = np.nanmean(described, axis=0)
    encoder = Acoustics([], centre.tolist(), np.concatenate(weights).tolist())
    return Fitted(encoder, encoder.encode(described))


def describe(samples: Array) -> Array:
    """Return the features in `GROUPS`. None depends on how loud the recording is as a whole.

    The peak is the cepstrum of each band's highest level, which a short call changes. The course
    is the first terms of a cosine series over time, in which loud frames last longer.
    """
    power = mel_power(samples, BANDS)
    loudness = power.sum(axis=1) + FLOOR
    is_heard = decibels(loudness) >= decibels(loudness.max()) - PAUSE
    levels = decibels(power[is_heard])
    levels = np.maximum(levels - levels.max(), -RANGE)
    cepstra = levels @ _COSINES
    changes = np.diff(cepstra, axis=0, prepend=cepstra[:1])
    shares = loudness[is_heard] ** 0.3  # Perceived loudness grows so with power (Stevens).
    shares /= shares.sum()
    waves = np.cos(np.pi * np.outer(np.arange(1, TERMS + 1), np.cumsum(shares) - shares / 2))
    course = (waves * shares) @ cepstra[:, :COARSE]
    moments = [cepstra.mean(axis=0), cepstra.std(axis=0), changes.std(axis=0)]
    return np.concatenate([*moments, levels.max(axis=0) @ _COSINES, course.ravel()])


def _median_seconds(table: Table) -> float:
    return float(np.median([seconds_of(clip) for clip in clips_of(table) if clip]))


def _describe_all(table: Table, progress: Progress) -> Array:
    described = np.full((len(table), sum(GROUPS.values())), np.nan, np.float32)
    for row, clip in enumerate(clips_of(table)):
        progress(row / len(table), "Describing sound")
        if len(samples := samples_of(clip)):
            described[row] = describe(samples)
    return described
