"""This module runs calls in this thread, in joblib's worker processes or on a Dask cluster."""

import signal
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from sslviz.cluster import connect
from sslviz.errors import InputError
from sslviz.progress import Progress

Result = TypeVar("Result")

MOST_PROCESSES = 8
"""Processes are limited because each holds its own copy of the data."""
POLL_SECONDS = 0.2
"""Progress is reported this often, and each report is a chance to cancel."""


def run_all(
    function: Callable[..., Result],
    shared: Any,
    calls: Sequence[tuple],
    progress: Progress,
    noun: str,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Yield `function(shared, *call)` for each call, as it finishes.

    `progress` counts the results as `noun`. If it raises, or the iterator is closed, the rest is
    dropped. That is why this drives the executor: `joblib.Parallel` blocks until a call ends.
    `jobs` is the number of processes, one per core unless given. With 1, calls run in this thread.
    """

    def report(finished: int) -> None:
        progress(finished / len(calls), f"{finished} of {len(calls)} {noun} done")

    if jobs == 1 and not scheduler:
        for finished, call in enumerate(calls):
            report(finished)
            yield function(shared, *call)
        return
    count = min(jobs or min(cpu_count(), MOST_PROCESSES), len(calls))
    width = len(calls) if scheduler else count
    waiting, pending, finished = iter(calls), set[Future](), 0
    place = _cluster(scheduler, shared) if scheduler else _processes(count, shared, pending)
    with place as (pool, sent):
        while finished < len(calls):
            for call in islice(waiting, width - len(pending)):
                pending.add(pool.submit(function, sent, *call))
            report(finished)
            done = wait(pending, POLL_SECONDS, FIRST_COMPLETED).done
            pending -= done
            finished += len(done)
            yield from (future.result() for future in done)


@contextmanager
def _processes(count: int, shared: Any, pending: set[Future]) -> Iterator[tuple[Executor, Any]]:
    """Open a pool. Keep at most `count` calls `pending`, so that all of them start at once."""
    # Ctrl+C reaches every process of the terminal. Only this one acts on it, and ends the others.
    ignoring = signal.SIGINT, signal.SIG_IGN
    pool = ProcessPoolExecutor(count, initializer=signal.signal, initargs=ignoring)
    try:
        yield pool, shared
    except BrokenExecutor as error:
        raise InputError(
            "A worker process was stopped from outside, perhaps because memory ran out."
        ) from error
    finally:
        # loky's own thread dies of a KeyError if a call has yet to start when the workers go.
        while not all(future.running() or future.done() for future in pending):
            time.sleep(0.01)
        pool.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str, shared: Any) -> Iterator[tuple[Executor, Any]]:
    with connect(address) as client:
        (sent,) = client.scatter([shared], hash=False)
        yield client.get_executor(pure=False), sent
