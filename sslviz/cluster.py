"""This module runs work on a Dask cluster, which needs the `cluster` extra."""

import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from sslviz.errors import InputError
from sslviz.extras import install_hint

Piece = TypeVar("Piece")
Result = TypeVar("Result")

WORKER_WAIT_SECONDS = 60
"""Once all workers are gone, the client waits this long for a new one."""
MOST_PENDING = 64


def connect(address: str) -> Any:
    """Connect to the scheduler at `address`, if it has workers. The caller closes the client."""
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(f"A scheduler needs Dask. {install_hint('cluster')}") from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address!r}. Use the address that `dask scheduler` "
            "prints, such as tcp://127.0.0.1:8786."
        ) from error
    if not client.nthreads():
        client.close()
        raise InputError(f"The scheduler at {address!r} has no workers. Run `dask worker`.")
    return client


def map_in_order(
    function: Callable[[Any, Piece], Result], shared: Any, pieces: Iterable[Piece], address: str
) -> Iterator[tuple[Piece, Result]]:
    """Yield each piece with `function(shared, piece)`, in order, with only a few pending at once.

    `shared` and the pieces travel as parts of tasks, which the scheduler keeps. So it repeats the
    work of a worker that dies, where scattered data would be lost with it.
    """
    with connect(address) as client:
        most = min(2 * sum(client.nthreads().values()), MOST_PENDING)
        sent = _submit(client, lambda: shared)
        pending: deque[tuple[Piece, Any]] = deque()
        for piece in pieces:
            pending.append((piece, _submit(client, function, sent, piece)))
            if len(pending) > most:
                yield _first_done(client, pending)
        while pending:
            yield _first_done(client, pending)


def _submit(client: Any, function: Callable[..., Any], *arguments: Any) -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(function, *arguments, pure=False)


def _first_done(client: Any, pending: deque[tuple[Piece, Any]]) -> tuple[Piece, Any]:
    from distributed import KilledWorker

    piece, future = pending.popleft()
    worker_seen = time.monotonic()
    try:
        while time.monotonic() - worker_seen < WORKER_WAIT_SECONDS:
            try:
                return piece, future.result(timeout=5)
            except TimeoutError:
                worker_seen = time.monotonic() if client.nthreads() else worker_seen
    except KilledWorker as error:
        raise InputError("The same rows killed several workers. Give them more memory.") from error
    except (CancelledError, OSError) as error:
        raise InputError("The Dask scheduler went away. Start it, and try again.") from error
    raise InputError(
        f"The cluster has had no worker for {WORKER_WAIT_SECONDS} s. Run `dask worker`."
    )
