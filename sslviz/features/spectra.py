"""This module turns samples into a mel spectrogram, as numbers and as a picture."""

import io
from functools import cache

import numpy as np
from PIL import Image
from scipy import fft

from sslviz.arrays import Array
from sslviz.table.clips import RATE, samples_of

FRAME, HOP, PADDED = 400, 160, 512
"""A frame lasts 25 ms, and one starts every 10 ms."""
FLOOR = 1e-10
_TAPER = np.hanning(FRAME).astype(np.float32)

PICTURE_SIZE, PICTURE_BANDS, PICTURE_DECIBELS = (480, 240), 80, 60
_COLOURS = np.array([(0, 0, 4), (81, 18, 124), (183, 55, 121), (252, 137, 97), (252, 253, 191)])
"""These are five steps of the colour map Magma, from quiet to loud."""


def mel_power(samples: Array, bands: int) -> Array:
    """Return the (frames, bands) power of (n,) samples. There is always at least one frame."""
    samples = np.pad(samples - samples.mean(), (0, max(FRAME - len(samples), 0)))
    frames = np.lib.stride_tricks.sliding_window_view(samples, FRAME)[::HOP]
    powers = []
    for start in range(0, len(frames), 1000):
        spectrum = fft.rfft(frames[start : start + 1000] * _TAPER, PADDED)
        powers.append((spectrum.real**2 + spectrum.imag**2) @ _mel_filters(bands))
    return np.concatenate(powers)


def decibels(power: Array) -> Array:
    return 10 * np.log10(power + np.float32(FLOOR))


def spectrogram(clip: bytes) -> bytes:
    """Draw a project's clip as JPEG, with time to the right and pitch upward."""
    samples = samples_of(clip)
    shades = np.zeros((1, 1))
    if len(samples):
        power = mel_power(samples, PICTURE_BANDS)
        # Each column shows the loudest of its frames, so that a short call is not averaged away.
        columns = np.unique(np.linspace(0, len(power), PICTURE_SIZE[0], endpoint=False).astype(int))
        levels = decibels(np.maximum.reduceat(power, columns)).T[::-1]
        shades = (1 + (levels - levels.max()) / PICTURE_DECIBELS).clip(0, 1)
    picture = Image.fromarray((255 * shades).astype(np.uint8))
    picture = picture.resize(PICTURE_SIZE, Image.Resampling.BILINEAR)
    steps = np.linspace(0, 255, len(_COLOURS))
    palette = np.column_stack([np.interp(np.arange(256), steps, each) for each in _COLOURS.T])
    picture.putpalette(palette.astype(np.uint8).tobytes())
    picture.convert("RGB").save(buffer := io.BytesIO(), "JPEG", quality=80)
    return buffer.getvalue()


@cache
def _mel_filters(bands: int) -> Array:
    """Return (frequencies, bands) triangles, evenly spaced in mel = 2595 log10(1 + Hz / 700)."""
    mels = np.log10(1 + fft.rfftfreq(PADDED, 1 / RATE) / 700)
    centres, step = np.linspace(0, mels[-1], bands + 2, retstep=True)
    return (1 - np.abs(mels[:, None] - centres[1:-1]) / step).clip(0).astype(np.float32)
