"""This module gives a table its clips: whole recordings, windows of them, or stated parts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.io.file import File
from sslviz.phrases import counted, listed
from sslviz.progress import Progress
from sslviz.table import clips, limits
from sslviz.table.assumptions import Assumption, ReadOptions
from sslviz.table.clips import RATE
from sslviz.table.lazy import LazyMedia, Spool
from sslviz.table.media import SOUNDS
from sslviz.table.table import Table, frame_of

START, END = "start", "end"
LONG, USUAL_WINDOW, SHORTEST_WINDOW = 60, 5, 0.1
"""If most recordings last more than LONG seconds, all are cut into windows of the usual length."""
OFFERED_WINDOWS = (1, 2, 3, 5, 10, 30)
TIMES = {"used": "The part of the recording to use", "ignored": "Something else"}


class _Piece(NamedTuple):
    row: int  # of the table that names the recordings
    start: int  # in samples
    samples: Array


class _Clip(NamedTuple):
    row: int
    start: float  # in seconds
    end: float
    number: int  # in the spool
    flaw: str | None


def with_sounds(
    table: Table, files: Sequence[File | None], options: ReadOptions, progress: Progress
) -> Table:
    """Add the sound of each row's file. A recording that is cut gives a row for each window."""
    _check_window(options.window)
    rows_of: dict[File | None, list[int]] = defaultdict(list)
    for row, file in enumerate(files):
        rows_of[file].append(row)
    lengths = _stated_lengths(list(filter(None, rows_of)), progress)
    seconds = np.array([lengths[file] if file else np.nan for file in files])
    parts = _stated_parts(table, seconds, repeats=len(lengths) < sum(map(bool, files)))
    assumed = []
    if parts is not None:
        question = f"What are the columns {START!r} and {END!r}?"
        assumed.append(Assumption("times", question, TIMES, options.times or "used"))
        parts = None if options.times == "ignored" else parts
    seconds = np.nan_to_num(seconds) if parts is None else (parts[:, 1] - parts[:, 0]) / RATE
    window = _usual_window(seconds, parts) if options.window is None else options.window
    limits.check_sound(total := seconds.sum())
    limits.check_count(int(total / (window or math.inf)), limits.most().clips, "clips")

    spool, made, heard = Spool(), [], 0.0
    for file, rows in rows_of.items():
        for row, start, samples in _pieces(file, rows, window, parts):
            progress(min(heard / (total or 1.0), 1.0), "Reading sound")
            limits.check_sound(heard := heard + len(samples) / RATE)
            flaw = _flaw(samples) if file else "missing"
            number = spool.add(clips.MISSING if flaw else clips.encode(samples))
            made.append(_Clip(row, start / RATE, (start + len(samples)) / RATE, number, flaw))
            limits.check_count(len(made), limits.most().clips, "clips")
    made.sort()

    is_cut = bool(window) and (parts is None or len(made) > len(table))
    is_whole = parts is None and len(made) == len(table)
    notes = [*table.notes, *_flaw_notes(made, files, is_whole=is_whole)]
    if all(clip.flaw for clip in made):
        raise InputError(f"{table.name} holds no sound that can be heard. {notes[-1]}")
    if is_cut:
        table = _with_windows(table, made)
        notes.append(
            f"Cut {counted(len(lengths), 'recording')} into {counted(len(made), 'window')} of "
            f"{window:g} s. Each has its recording's columns, and its own start and end."
        )
    return replace(
        table,
        media=LazyMedia(len(made), lambda row: spool.read(made[row].number)),
        medium=SOUNDS,
        window=window or None,
        originals=[file.original() if file else None for file in files] if is_whole else None,
        notes=tuple(notes),
        assumptions=(*table.assumptions, *assumed, *_window_assumption(window, seconds.max())),
    )


def _check_window(window: float | None) -> None:
    longest = limits.most().clip_seconds
    if window is None or (isinstance(window, int | float) and window == 0):
        return
    if not isinstance(window, int | float) or not SHORTEST_WINDOW <= window <= longest:
        raise InputError(
            f"The window is {window!r}. Give {SHORTEST_WINDOW} to {longest} seconds, or 0 to keep "
            "the recordings whole."
        )


def _stated_lengths(files: list[File], progress: Progress) -> dict[File, float]:
    """Read only the headers, so that too much sound is refused before any is decoded."""
    limits.check_count(len(files), limits.most().clips, "clips")
    lengths, total = {}, 0.0
    for file in files:
        progress(0.0, "Looking at the recordings")
        lengths[file] = clips.stated_seconds(file.open)
        limits.check_sound(total := total + lengths[file])
    return lengths


def _usual_window(seconds: Array, parts: Array | None) -> float:
    if parts is not None or not len(known := seconds[seconds > 0]):
        return 0
    is_long = np.median(known) > LONG or known.max() > limits.most().clip_seconds
    return USUAL_WINDOW if is_long else 0


def _stated_parts(table: Table, seconds: Array, *, repeats: bool) -> Array | None:
    """Return (n, 2) the samples at which each row starts and ends, if its columns say so.

    Clips that were cut already often come with their times in the source. Those times do not fit
    into the clips, and no file `repeats`.
    """
    names = {name.casefold(): name for name in table.frame}
    if START not in names or END not in names:
        return None
    start, end = table.numbers(names[START]), table.numbers(names[END])
    if not ((start >= 0) & (end >= start) & (end - start <= limits.most().clip_seconds)).all():
        return None
    fits = ~(end > seconds + 0.5) | (seconds == 0)
    if not (fits.all() or (repeats and fits.mean() > 0.5)):
        return None
    return (np.column_stack([start, end]) * RATE).round().astype(np.int64)


def _pieces(
    file: File | None, rows: list[int], window: float, parts: Array | None
) -> Iterator[_Piece]:
    """Decode a file once, for all the rows that name it."""
    tape = _Tape(clips.decode(file.open) if file else ())
    if parts is not None:
        for row in sorted(rows, key=lambda row: parts[row, 0]):
            first, part = int(parts[row, 0]), tape.read(*parts[row])
            within = _windows(_Tape([part]), window) if window else [(0, part)]
            yield from (_Piece(row, first + start, samples) for start, samples in within)
    elif window:
        for start, samples in _windows(tape, window):
            yield from (_Piece(row, start, samples) for row in rows)
    else:
        longest = limits.most().clip_seconds
        samples = tape.read(0, longest * RATE + 1)
        if file and len(samples) > longest * RATE:
            raise InputError(
                f"{file.path} lasts more than {longest} seconds, the limit for one clip. Cut it "
                "into windows, in the preview or with --window SECONDS."
            )
        yield from (_Piece(row, 0, samples) for row in rows)


def _windows(tape: "_Tape", window: float) -> Iterator[tuple[int, Array]]:
    """Yield each window's start and samples. A rest of under half a window joins the last one."""
    size = round(window * RATE)
    start, ahead = 0, size + size // 2
    while len(samples := tape.read(start, start + ahead)) == ahead:
        yield start, samples[:size]
        start += size
    yield start, samples


class _Tape:
    """A tape reads stretches of a recording in the order of their starts, and forgets the rest."""

    def __init__(self, blocks: Iterable[Array]) -> None:
        self._blocks, self._held, self._end = iter(blocks), np.zeros(0, np.float32), 0

    def read(self, start: int, end: int) -> Array:
        held = [self._from(start, self._held)]
        while self._end < end and (block := next(self._blocks, None)) is not None:
            self._end += len(block)
            if self._end > start:
                held.append(self._from(start, block))
        self._held = np.concatenate(held)
        return self._held[: end - start]

    def _from(self, start: int, latest: Array) -> Array:
        """Return the part from `start` on of the samples that were decoded last."""
        return latest[max(len(latest) - (self._end - start), 0) :]


def _flaw(samples: Array) -> str | None:
    if not len(samples):
        return "empty"
    if np.isnan(swing := np.ptp(samples)):
        return "damaged"
    return "silent" if swing <= clips.SILENCE else None


def _flaw_notes(made: list[_Clip], files: Sequence[File | None], *, is_whole: bool) -> list[str]:
    names = defaultdict(list)
    for row, start, _, _, flaw in made:
        if flaw and (file := files[row]):
            names[flaw].append(file.path if is_whole else f"{file.path} at {start:g} s")
        elif flaw:
            names[flaw].append(f"row {row + 1:,}")
    return [
        f"Left {counted(len(some), f'{flaw} clip')} unreached: {listed(some)}."
        for flaw, some in names.items()
    ]


def _with_windows(table: Table, made: list[_Clip]) -> Table:
    """Repeat each row for each of its windows, but not the bytes of a whole recording."""
    kept = [name for name, cells in table.frame.items() if "binary" not in str(cells.dtype)]
    own = table.frame[kept].take([clip.row for clip in made]).reset_index(drop=True)
    times = pd.DataFrame([(clip.start, clip.end) for clip in made], columns=[START, END]).round(3)
    columns = [*own.items(), *times.items()]
    frame = frame_of((str(name) for name, _ in columns), (cells for _, cells in columns), len(own))
    roles = {name: role for name, role in table.roles.items() if name in kept}
    return replace(table, frame=frame, roles=roles | dict.fromkeys(frame.columns[-2:], "shown"))


def _window_assumption(taken: float, longest: float) -> list[Assumption]:
    windows = {taken, *(each for each in OFFERED_WINDOWS if 1.5 * each <= longest)}
    windows |= {0} if longest <= limits.most().clip_seconds else set()
    answers = {w: f"A window of {w:g} s" if w else "A whole recording" for w in sorted(windows)}
    return [Assumption("window", "What is one item?", answers, taken)] * (len(answers) > 1)
