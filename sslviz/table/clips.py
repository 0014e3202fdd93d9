"""This module decodes recordings, and makes the copy of each clip that a project keeps."""

import io
import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.table import limits

SUFFIXES = (".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".m4a")
FORMATS = {"wav": ".wav", "flac": ".flac", "ogg": ".ogg", "mp3": ".mp3", "m4a": ".m4a"}
"""FFmpeg may use only these readers. Others, such as those of playlists, open further files."""
RATE = 16_000
"""A project's clips are FLAC of one channel, with so many samples of 16 bits in a second."""
FULL_SCALE = 2**15
SILENCE = 4 / FULL_SCALE
"""Samples that vary by no more than this are silence, or the dither of a converter."""
SHORTEST_GAP, LONGEST_GAP = 0.05, 60
"""In seconds. A smaller jump in a file's times is jitter, and a larger one is not believed."""
MISSING = b""
"""This is the clip of a row that has no sound. Such a row is empty."""

Open = Callable[[], IO[bytes]]


def suffix_of(content: bytes) -> str | None:
    """Return the usual suffix of a recording's format, or None if it is no recording."""
    try:
        with _opened(lambda: io.BytesIO(content)) as container:
            return next(FORMATS[n] for n in container.format.name.split(",") if n in FORMATS)
    except Exception:
        return None


def stated_seconds(open: Open) -> float:
    """Return the length that a recording's header states, or 0. It may be an estimate."""
    try:
        with _opened(open) as container:
            return max(container.duration or 0, 0) / 1e6
    except (InputError, MemoryError):
        raise
    except Exception:
        return 0.0


def decode(open: Open) -> Iterator[Array]:
    """Yield a recording's samples at `RATE`, from -1 to 1, in blocks of a few seconds.

    What cannot be decoded is NaN, so the times of all that follows stay right.
    """
    try:
        with _opened(open) as container:
            yield from _blocks(container)
    except (InputError, MemoryError):
        raise
    except Exception:  # FFmpeg, the disk and each of a zip's decoders have errors of their own.
        yield np.full(1, np.nan, np.float32)


def encode(samples: Array) -> bytes:
    """Return (n,) samples at `RATE` as a project's clip."""
    import av

    whole = (samples * FULL_SCALE).clip(-FULL_SCALE, FULL_SCALE - 1).astype(np.int16)
    frame = av.AudioFrame.from_ndarray(whole[None], format="s16", layout="mono")
    frame.sample_rate, buffer = RATE, io.BytesIO()
    bare = {"metadata_header_padding": "0", "fflags": "+bitexact"}
    with av.open(buffer, "w", format="flac", container_options=bare) as container:
        quick = {"compression_level": "0", "frame_size": "4096"}
        stream: Any = container.add_stream("flac", RATE, quick, layout="mono", format="s16")
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return buffer.getvalue()


def samples_of(clip: bytes) -> Array:
    """Return the (n,) samples of a project's clip. A missing or damaged one has none."""
    import av

    blocks, room = [np.zeros(0, np.int16)], 2 * limits.most().clip_seconds * RATE
    try:
        with av.open(io.BytesIO(clip), "r", format="flac") as container:
            for frame in container.decode(audio=0):
                blocks.append(frame.to_ndarray()[0])
                if (room := room - frame.samples) < 0:
                    break
    except av.FFmpegError:
        return np.zeros(0, np.float32)
    return np.concatenate(blocks) / np.float32(FULL_SCALE)


def as_wav(clip: bytes) -> bytes:
    """Return a project's clip for a browser to play. Chromium fails to seek in some FLAC files."""
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples_of(clip) * FULL_SCALE).astype(np.int16).tobytes())
    return buffer.getvalue()


def seconds_of(clip: bytes) -> float:
    """Return the length of a project's clip, from the count of samples in FLAC's first block."""
    return int.from_bytes(clip[22:26]) / RATE


@contextmanager
def _opened(open: Open) -> Iterator[Any]:
    import av

    allowed = {"format_whitelist": ",".join(FORMATS)}
    with (
        open() as file,
        av.open(file, "r", container_options=allowed, metadata_errors="ignore") as container,
    ):
        yield container


def _blocks(container: Any) -> Iterator[Array]:
    import av

    stream, resampler = container.streams.audio[0], _Resampler()
    kind, tick, expected = container.format.name, float(stream.time_base), None
    if kind == "flac":
        stream.codec_context.options = {"err_detect": "crccheck+explode"}
    # Tags often lie between the frames of an MP3 file, and its decoder refuses them.
    filler = 0.0 if kind == "mp3" else np.nan

    def gap(seconds: float) -> list[Array]:
        count = max(round(min(seconds, LONGEST_GAP) * RATE), 1)
        return [*resampler.finish(), np.full(count, filler, np.float32)]

    # These two readers pass over what fails its checksum, which only the frames' times then show.
    is_timed = kind in ("flac", "ogg")
    for packet in container.demux(stream):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            yield from gap(0 if is_timed else (packet.duration or 0) * tick)
            continue
        for frame in frames:
            if is_timed:
                stated = None if frame.pts is None else frame.pts * tick
                expected = (stated or 0.0) if expected is None else expected
                if stated is not None and stated - expected > SHORTEST_GAP:
                    yield from gap(stated - expected)
                    expected = stated
                expected += frame.samples / frame.sample_rate
            yield from resampler.add(frame)
    yield from resampler.finish()


class _Resampler:
    """It gathers frames, since resampling each by itself takes as long as decoding it."""

    BATCH = 1 << 17

    def __init__(self) -> None:
        self._begin()

    def add(self, frame: Any) -> list[Array]:
        frame.pts, done = None, []
        try:
            self._waiting.write(frame)
        except ValueError:  # Recordings that were joined may differ in their rate or channels.
            done = self.finish()
            self._waiting.write(frame)
        return done + self._resampled(self._waiting.read()) if self._is_full else done

    def finish(self) -> list[Array]:
        rest = self._waiting.read()
        done = (self._resampled(rest) if rest else []) + self._resampled(None)
        self._begin()
        return done

    @property
    def _is_full(self) -> bool:
        return self._waiting.samples >= self.BATCH

    def _begin(self) -> None:
        import av

        self._waiting, self._resampler = av.AudioFifo(), av.AudioResampler("s16", "mono", RATE)

    def _resampled(self, frame: Any) -> list[Array]:
        frames = self._resampler.resample(frame)
        return [each.to_ndarray()[0] / np.float32(FULL_SCALE) for each in frames]
