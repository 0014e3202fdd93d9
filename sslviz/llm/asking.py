"""This module has what a person can do with a language model: try it, ask it, or forget it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from filelock import FileLock, Timeout

from sslviz.errors import InputError, StorageError
from sslviz.llm.agenda import TRIAL, Agenda, Agreement
from sslviz.llm.sending import Sender, Tally
from sslviz.llm.server import Server
from sslviz.progress import Progress, silent
from sslviz.project import Project, Snapshot
from sslviz.store.replies import Run, forget_model, stored_runs


def runs_of(project: Project, snapshot: Snapshot) -> list[Run]:
    return stored_runs(project.store, project.field_id, snapshot.ledger)


def try_prompt(
    project: Project, server: Server, prompt: str, tally: Tally, progress: Progress = silent
) -> None:
    """Ask about a few labeled rows. Until the prompt is used for a run, no prediction changes."""
    with _turn(project):
        agenda = _agenda(project, server, prompt, None)
        with Sender(project, server, agenda, len(agenda.trial), tally, progress) as sender:
            sender.send(agenda.snapshot, agenda.trial, is_trial=True)


def ask_model(
    project: Project,
    server: Server,
    prompt: str,
    limit: int | None,
    tally: Tally,
    progress: Progress = silent,
    tried: Callable[[Agreement], None] = lambda _: None,
) -> None:
    """Ask about every row that has no reply from this model yet, or about `limit` rows in all.

    The first few are labeled ones, after which `tried` is told how far the model agrees.
    """
    with _turn(project):
        first = _agenda(project, server, prompt, limit)
        with Sender(project, server, first, first.count, tally, progress) as sender:
            sender.send(first.snapshot, first.labeled[:TRIAL], is_trial=True)
            tried(replace(first, runs=runs_of(project, first.snapshot)).agreement())
            sender.send(first.snapshot, first.labeled[TRIAL:])
            while (most := sender.left - len(first.failed)) > 0:
                agenda = _agenda(project, server, prompt, limit)
                if not (rows := agenda.next_round()[:most]):
                    break
                sender.send(agenda.snapshot, rows)
            sender.send(first.snapshot, first.failed)


def forget(project: Project, model: str) -> None:
    """Delete all of a model's replies in this field."""
    with _turn(project):
        forget_model(project.store, project.field_id, model)
    project.settled()


def _agenda(project: Project, server: Server, prompt: str, limit: int | None) -> Agenda:
    snapshot = project.settled()
    return Agenda(snapshot, runs_of(project, snapshot), server.model, prompt, limit)


@contextmanager
def _turn(project: Project) -> Iterator[None]:
    """Two runs at once would pay twice. The system releases the lock if the process is killed."""
    path = project.path.resolve()
    lock = path.with_name(f".{path.name}-{project.field_id}.lock")
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(lock).acquire(blocking=False))
        except Timeout:
            raise InputError("A model is already being asked about this field.") from None
        except OSError as error:
            raise StorageError(f"Cannot write beside {path}: {error.strerror}.") from error
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()
