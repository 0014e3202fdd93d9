"""Accuracy per answer on clips in class folders, and the cost of features for a long recording.

    python benchmarks/sound.py DATA/audio/spoken_digits.zip DATA/audio/sounds.zip [--embed]
    python benchmarks/sound.py --minutes 60

The peer is logistic regression on the same features, which asks by smallest margin. The long
recording is an MP3 of noise and tones, in stereo at 44.1 kHz. Times are those of the processor.
"""

import argparse
import io
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import av
import numpy as np
import pandas as pd
from accuracy import run
from measuring import peak_gigabytes

from sslviz.data import DEFAULT_MODEL, ImportOptions, load

RATE = 44_100
BUDGETS = [20, 50, 100]


def accuracy(files, embed, seeds):
    records = []
    for path in files:
        data = load(path, ImportOptions(embed=embed))
        for method in ("sslviz", "logreg_margin"):
            points = (point for seed in range(seeds) for point in run(method, data, BUDGETS, seed))
            records += [(path.stem, method, each.budget, 100 * each.accuracy) for each in points]
    frame = pd.DataFrame(records, columns=["data", "method", "answers", "accuracy"])
    print(frame.pivot_table("accuracy", ["data", "method"], "answers", sort=False).round(1))


def one_minute():
    """Bare MP3 frames, which can be repeated to any length."""
    rng, seconds = np.random.default_rng(0), np.arange(60 * RATE) / RATE
    tones = np.sin(2 * np.pi * seconds * np.repeat(rng.uniform(200, 5000, 60), RATE))
    samples = (0.2 * tones + rng.normal(0, 0.02, (2, len(tones)))).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout="stereo")
    frame.sample_rate, buffer = RATE, io.BytesIO()
    bare = {"write_xing": "0", "id3v2_version": "0"}
    with av.open(buffer, "w", format="mp3", container_options=bare) as container:
        stream = container.add_stream("mp3", RATE, bit_rate=128_000)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return buffer.getvalue()


def decode_to_arrays(path):
    with av.open(path) as container:
        return sum(frame.to_ndarray().shape[1] for frame in container.decode(audio=0))


def decode_only(path):
    with av.open(path) as container:
        return sum(frame.samples for frame in container.decode(audio=0))


def features(path):
    return len(load(path))


def measured(work, path):
    """The seconds that it took, and how far it raised the peak of memory, in MB."""
    before, start = peak_gigabytes(), time.process_time()
    work(path)
    return time.process_time() - start, 1000 * (peak_gigabytes() - before)


def cost(minutes):
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(max_tasks_per_child=1, max_workers=1) as pool,
    ):
        path, minute, found = Path(folder, "field.mp3"), pool.submit(one_minute).result(), {}
        for length, work in [
            (minutes, decode_only),
            (minutes, decode_to_arrays),
            (minutes // 6, features),
            (minutes, features),
        ]:
            with path.open("wb") as file:
                file.writelines([minute] * length)
            found[work], megabytes = pool.submit(measured, work, path).result()
            print(f"{work.__name__:<17}{length:4} min{found[work]:7.2f} s{megabytes:6.0f} MB more")
    for peer in (decode_only, decode_to_arrays):
        print(f"features / {peer.__name__}: {found[features] / found[peer]:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--embed", nargs="?", const=DEFAULT_MODEL)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--minutes", type=int, help="the length of the long recording")
    options = parser.parse_args()
    if options.files:
        accuracy(options.files, options.embed, options.seeds)
    if options.minutes:
        cost(options.minutes)
