"""These steps start, answer and end a project's audit. Doing one twice is as doing it once."""

from sslviz.goals.audit import next_audit, under_way
from sslviz.log import Ledger, actions
from sslviz.log.conflicts import Conflict
from sslviz.project import Project

AUDITING = actions.Origin("audit")


def start_audit(project: Project, count: int) -> None:
    """Start or extend one. One that is under way, perhaps in another tab, goes on instead."""
    snapshot = project.settled()
    step = next_audit(snapshot, count, project.sampling_seed())

    def intent(ledger: Ledger) -> actions.Action | None:
        if under_way(ledger):
            return None
        if ledger.position != snapshot.position:
            raise Conflict("The labels changed while the sample was drawn.")
        return step

    project.do(intent, AUDITING)


def end_audit(project: Project, number: int) -> None:
    """Make do with the rows before the first unanswered one."""

    def intent(ledger: Ledger) -> actions.ResizeAudit | None:
        if not (audit := under_way(ledger)) or audit.number != number:
            return None
        return actions.ResizeAudit(list(audit.draw.asked).index(audit.waiting[0]))

    project.do(intent, AUDITING)


def check_waiting(ledger: Ledger, number: int, row: int) -> None:
    """Of two tabs' answers to one question, the first stays."""
    audit = under_way(ledger)
    if not audit or audit.number != number:
        raise Conflict("That audit has ended.")
    if row not in audit.waiting:
        raise Conflict("That question was answered meanwhile.")


def check_last_answer(ledger: Ledger, number: int, row: int, who: str) -> None:
    """Undo reaches only the latest edit, so to take back an answer it must be that one."""
    last = ledger.to_undo(who)
    annotations = actions.annotations_of(last.action) if last and last.number > number else ()
    if not any(list(each.rows) == [row] for each in annotations):
        raise Conflict("That answer cannot be undone here, since other work followed it.")


def answer_from_sample(project: Project, number: int) -> None:
    """Give the remaining answers as one step, from those that a sample comes with."""
    known = project.snapshot().answers

    def intent(ledger: Ledger) -> actions.Annotate | None:
        if not (audit := under_way(ledger)) or audit.number != number or not known:
            return None
        ids, new = ledger.class_ids(known.of(row, ledger.state) for row in audit.waiting)
        return actions.label(audit.waiting, ids, new=new, source="sample")

    project.do(intent, AUDITING)
