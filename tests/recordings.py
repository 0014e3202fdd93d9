"""Made-up recordings for the tests."""

import io
import wave

import av
import numpy as np

CODECS = {"flac": "flac", "ogg": "libopus", "mp3": "mp3", "m4a": "aac"}
PITCHES = {"low": 300, "middle": 1000, "high": 3000}


def tone(pitch, seconds=0.5, rate=16_000, seed=0):
    time = np.arange(round(seconds * rate)) / rate
    noise = np.random.default_rng(seed).normal(0, 0.005, len(time))
    return 0.3 * np.sin(2 * np.pi * pitch * time) + noise


def wav(samples, rate=16_000):
    """This is written by the standard library, and so owes nothing to the decoder."""
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((np.asarray(samples) * 2**15).round().astype("<i2").tobytes())
    return buffer.getvalue()


def compressed(samples, kind, rate=48_000):
    """The samples, in stereo, as a file with that suffix."""
    frame = av.AudioFrame.from_ndarray(np.float32([samples, samples]), "fltp", "stereo")
    frame.sample_rate, buffer = rate, io.BytesIO()
    with av.open(buffer, "w", format="ipod" if kind == "m4a" else kind) as container:
        stream = container.add_stream(CODECS[kind], rate)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return buffer.getvalue()


def in_class_folders(each=4, seconds=0.5, seed=0):
    """The files of a few tones of each pitch, by their paths."""
    return {
        f"{name}/{name[0]}{seed + n}.wav": wav(tone(pitch * (1 + n / 200), seconds, seed=seed + n))
        for name, pitch in PITCHES.items()
        for n in range(each)
    }


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
