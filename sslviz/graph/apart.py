"""This module runs the search by faiss in a process of its own, where torch may be in this one.

Each of the two brings its own OpenMP library. On macOS and Windows the second to start aborts the
process, however few threads it has.
"""

import importlib.util
import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress

from sslviz.arrays import Array
from sslviz.graph.exact import Neighbours
from sslviz.progress import Progress


def may_meet_torch() -> bool:
    """Say whether torch is loaded, or could be later on a system where that would abort."""
    if "torch" in sys.modules:
        return True
    return sys.platform != "linux" and importlib.util.find_spec("torch") is not None


def search_cells_apart(
    points: Array, queries: Array, k: int, seed: int, progress: Progress, recall: float
) -> Neighbours:
    """Return what `search_cells` does. The child reports its progress, and then the neighbours."""
    command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    with tempfile.TemporaryFile() as task, tempfile.TemporaryFile() as log:
        pickle.dump((points, queries, k, seed, recall), task, pickle.HIGHEST_PROTOCOL)
        task.seek(0)
        with subprocess.Popen(
            command, env=environment, stdin=task, stdout=subprocess.PIPE, stderr=log
        ) as child:
            assert child.stdout is not None
            try:
                with suppress(EOFError, pickle.UnpicklingError):
                    while not isinstance(message := pickle.load(child.stdout), Neighbours):
                        progress(*message)
                    return message
            finally:
                child.kill()
        log.seek(0)
        reason = log.read().decode(errors="replace")[-300:]
    raise RuntimeError(f"The search for neighbours failed: {reason}")


def _serve() -> None:
    """Do the search. If the parent is gone, the next report fails and ends this process."""
    from sslviz.graph.approximate import search_cells

    def send(message: object) -> None:
        pickle.dump(message, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()

    points, queries, k, seed, recall = pickle.load(sys.stdin.buffer)
    send(search_cells(points, queries, k, seed, lambda *report: send(report), recall))
