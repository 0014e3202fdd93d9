"""Accuracy per answer on clips in class folders, and the cost of features for a long recording.

    python benchmarks/sound.py DATA/audio/spoken_digits.zip DATA/audio/sounds.zip [--embed]
    python benchmarks/sound.py --minutes 60
    python benchmarks/sound.py --search DATA/audio/sounds.zip

The peer is logistic regression on the same features, which asks by smallest margin. The long
recording is an MP3 of noise and tones, in stereo at 44.1 kHz. Times are those of the processor.
The search is for a few calls in an hour of other sounds, all taken from the classes of ESC-10.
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

import sslviz
from sslviz.data import DEFAULT_MODEL, ImportOptions, load
from sslviz.table import clips

RATE = 44_100
BUDGETS = [20, 50, 100]
CALL, BACKGROUNDS = "Rooster", ["Rain", "Sea waves", "Fire crackling", "Helicopter", "Chainsaw"]


def accuracy(files, embed, seeds):
    records = []
    for path in files:
        data = load(path, ImportOptions(embed=embed))
        for method in ("sslviz", "logreg_margin"):
            points = (point for seed in range(seeds) for point in run(method, data, BUDGETS, seed))
            records += [(path.stem, method, each.budget, 100 * each.accuracy) for each in points]
    frame = pd.DataFrame(records, columns=["data", "method", "answers", "accuracy"])
    print(frame.pivot_table("accuracy", ["data", "method"], "answers", sort=False).round(1))


def search(file, seeds):
    """Count the answers until all calls are found, from one known call and one window without."""
    data = load(file)
    sounds = [np.resize(clips.samples_of(clip), 5 * clips.RATE) for clip in data.table.media]
    sounds = np.array([0.03 * each / each.std() for each in sounds])
    backgrounds, calls = sounds[np.isin(data.labels, BACKGROUNDS)], sounds[data.labels == CALL]
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        pairs = backgrounds[rng.integers(len(backgrounds), size=(720, 2))]
        hour = np.array([a + np.roll(b, rng.integers(len(b))) for a, b in pairs]) / 2**0.5
        hits = rng.choice(len(hour), len(calls), replace=False)
        hour[hits] += calls
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "field.flac").write_bytes(clips.encode(hour.ravel()))
            session = sslviz.open(Path(folder, "field.flac"), seed=seed)
        session.label(int(hits[0]), "call")
        session.label(int(np.setdiff1d(range(len(hour)), hits)[0]), "other")
        session.find("call")
        found = [True, False]
        while sum(found) < len(hits) and (row := session.suggest()) is not None:
            found.append(row in hits)
            session.label(row, "call" if found[-1] else "other")
        print(f"Of {len(hits)} calls, each was found at answer", np.flatnonzero(found) + 1)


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
    parser.add_argument("--search", type=Path, help="a zip of ESC-10 in class folders")
    options = parser.parse_args()
    if options.files:
        accuracy(options.files, options.embed, options.seeds)
    if options.search:
        search(options.search, options.seeds)
    if options.minutes:
        cost(options.minutes)
