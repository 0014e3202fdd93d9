"""Synthesize the sample of sounds: six kinds, each clip with its own pitch, pace and noise."""

import io
import zipfile
from pathlib import Path

import av
import numpy as np
from scipy import signal

RATE, EACH = 16_000, 20
TIME = np.arange(int(0.9 * RATE)) / RATE


def tone(pitch, strengths):
    """Harmonics of a pitch in Hz, which may change from sample to sample."""
    phase = 2 * np.pi * np.cumsum(np.broadcast_to(pitch, TIME.shape)) / RATE
    heard = enumerate(strengths[: int(RATE / 2 / np.max(pitch))], 1)
    return sum(strength * np.sin(number * phase) for number, strength in heard)


def bell(rng):
    pitch, decay = rng.uniform(350, 900), rng.uniform(2, 5)
    partials = enumerate([1, 2.0, 2.76, 4.07, 5.4], 1)
    return sum(
        tone(pitch * ratio, [1 / n]) * np.exp(-decay * n**0.5 * TIME) for n, ratio in partials
    )


def bird(rng):
    within = TIME * rng.uniform(4, 9) % 1
    pitch = rng.uniform(2200, 3600) + rng.uniform(-1200, 1600) * within
    return tone(pitch, [1, 0.1]) * np.sin(np.pi * np.minimum(within / 0.6, 1)) ** 2


def drum(rng):
    since = TIME % rng.uniform(0.25, 0.5)
    skin = tone(rng.uniform(70, 160) * (1 + np.exp(-30 * since)), [1, 0.3])
    return (skin + rng.uniform(0.1, 0.6) * rng.normal(size=len(TIME))) * np.exp(-18 * since)


def horn(rng):
    pitch, strengths = rng.uniform(250, 480), np.arange(1, 16) ** -rng.uniform(0.5, 1)
    held = np.clip(40 * TIME, 0, 1) * np.clip(30 * (rng.uniform(0.5, 0.85) - TIME), 0, 1)
    return (tone(pitch, strengths) + tone(1.26 * pitch, strengths)) * held


def string(rng):
    """Karplus and Strong's: a burst of noise goes round a delay that dulls it."""
    delay = int(RATE / rng.uniform(110, 440))
    burst = np.pad(rng.uniform(-1, 1, delay), (0, len(TIME) - delay))
    return signal.lfilter([1], [1, *np.zeros(delay - 1), -0.496, -0.496], burst)


def siren(rng):
    sweep = np.sin(2 * np.pi * (rng.uniform(1.5, 4) * TIME + rng.random()))
    return tone(rng.uniform(700, 1200) * (1 + rng.uniform(0.15, 0.35) * sweep), [1, 0.2, 0.3])


def recorded(samples, rng):
    """Opus in Ogg, with a little of a room's noise."""
    noise = signal.lfilter([1], [1, -0.9], rng.normal(0, rng.uniform(0.0005, 0.004), len(TIME)))
    samples = rng.uniform(0.15, 0.35) * samples / np.abs(samples).max() + noise
    samples = (samples * np.clip(20 * TIME[::-1], 0, 1)).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate, buffer = RATE, io.BytesIO()
    with av.open(buffer, "w", format="ogg", container_options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream(
            "libopus", RATE, {"application": "lowdelay"}, layout="mono", bit_rate=20_000
        )
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return buffer.getvalue()


def write(path: Path) -> None:
    """The files are numbered in random order, and only labels.csv has their classes."""
    rng, lines = np.random.default_rng(0), ["file,label"]
    kinds = rng.permutation([bell, bird, drum, horn, string, siren] * EACH)
    with zipfile.ZipFile(path, "w") as archive:
        for number, kind in enumerate(kinds, 1):
            archive.writestr(zipfile.ZipInfo(f"{number:03}.ogg"), recorded(kind(rng), rng))
            lines.append(f"{number:03}.ogg,{kind.__name__}")
        archive.writestr(zipfile.ZipInfo("labels.csv"), "\n".join(lines) + "\n")
