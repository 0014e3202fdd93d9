"""An audit: the person labels a random sample of the inferred rows without seeing the guesses.

The draw is an entry in the log. The answers are ordinary labels after it, so they spread, survive
a crash and can be undone like any other, and the audit's state is read from the log.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Role
from sslviz.errors import InputError
from sslviz.loop import Ledger, actions
from sslviz.loop.actions import AUDIT, KEPT, Entry, Origin
from sslviz.loop.proving import proving_of
from sslviz.project import Project, Snapshot
from sslviz.project.conflicts import Conflict
from sslviz.stats.interval import Verdict, judge

MOST_ROWS = 2000
"""So many are drawn at the start, for the audit to be extended later."""

_AUDITING = Origin(AUDIT)


@dataclass(frozen=True, eq=False)
class Audit:
    number: int
    """That of the entry that began it, which is its ID."""
    draw: actions.StartAudit
    count: int
    answers: dict[int, int | None]
    """A class's ID by the row asked about, the latest last. None stands for "cannot tell"."""

    @property
    def questions(self) -> list[int]:
        return list(dict.fromkeys(map(int, self.draw.asked[: self.count])))

    @property
    def waiting(self) -> list[int]:
        """The questions that have no answer yet. The audit is over when there are none."""
        return [row for row in self.questions if row not in self.answers]

    @property
    def spare(self) -> int:
        """By how many rows it can be extended."""
        return len(self.draw.rows) - self.count

    def checks(self, ledger: Ledger) -> list[tuple[Hashable, Hashable]]:
        """Of a finished audit, each row's guess and answer by the names that they now have."""
        state = ledger.state
        names = {id: name for entry in ledger.entries for id, name in _names_given(entry)}

        def name(id: int | None) -> Hashable:
            if id is None:
                return None
            heir = state.by_id.get(state.heir(id))
            return heir.name if heir else f"{names[id]} (deleted)"

        pairs = zip(self.draw.guesses[: self.count], self.draw.asked, strict=False)
        return [(name(int(guess)), name(self.answers[int(row)])) for guess, row in pairs]

    def verdict(self, ledger: Ledger) -> Verdict:
        return judge(self.checks(ledger), self.draw.population)


def latest_audit(ledger: Ledger) -> Audit | None:
    begun: list[tuple[int, actions.StartAudit, int]] = []
    for number, action, *_ in ledger.entries:
        if isinstance(action, actions.StartAudit):
            begun.append((number, action, action.count))
        elif isinstance(action, actions.ResizeAudit):
            begun[-1:] = [(*begun[-1][:2], action.count)] if action.count else []
    if not begun:
        return None
    number, draw, count = begun[-1]
    answers: dict[int, int | None] = {}
    for entry in ledger.standing:
        match entry.number > number and entry.origin.why == AUDIT and entry.action:
            case actions.Label(rows, classes):
                answers |= dict(zip(map(int, rows), map(int, classes), strict=True))
            case actions.Skip(rows):
                answers |= dict.fromkeys(map(int, rows))
    return Audit(number, draw, count, answers)


def why_stale(audit: Audit, now: Snapshot) -> str | None:
    """Why the audit no longer describes the project, if it does not. Its own answers are no why."""
    then = now.ledger.at(audit.number)
    before, after = ({e.number: e for e in ledger.standing} for ledger in (then, now.ledger))
    names_count = Role.text in now.dataset.roles.values()
    undone = [entry for number, entry in before.items() if number not in after]
    later = [e for number, e in after.items() if number not in before and e.origin.why != AUDIT]
    if now.state.size != audit.draw.size or now.state.additions != then.state.additions:
        return "The rows have changed"
    if any(_moves_labels(entry, names_count) for entry in later):
        return "The labels have changed"
    if any(_moves_labels(entry, names_count) for entry in undone):
        return "Earlier work was undone"
    return "A refit has changed the guesses" if now.ledger.fit is not then.fit else None


def draw_audit(snapshot: Snapshot, count: int, seed: int = 0) -> actions.StartAudit:
    """The same labels draw the same rows, so starting over cannot fish for an easier sample."""
    if not 1 <= count <= MOST_ROWS:
        raise InputError(f"An audit takes from 1 to {MOST_ROWS:,} rows, not {count:,}.")
    if not len(inferred := snapshot.inferred_rows):
        raise InputError("No label is inferred, so there is nothing to audit.")
    rng = np.random.default_rng([seed, snapshot.state.given, len(inferred)])
    rows = rng.choice(inferred, min(MOST_ROWS, len(inferred)), replace=False)
    guesses, asked = snapshot.row_classes[rows], _first_alike(snapshot, rows)
    size = snapshot.state.size
    return actions.StartAudit(min(count, len(rows)), size, len(inferred), rows, guesses, asked)


def start_audit(project: Project, count: int) -> None:
    """One that is under way, perhaps in another tab or program, goes on instead."""
    snapshot = project.settled()
    draw = draw_audit(snapshot, count)

    def plan(ledger: Ledger) -> actions.StartAudit | None:
        if under_way(ledger):
            return None
        if (ledger.state, ledger.fit) != (snapshot.state, snapshot.ledger.fit):
            raise Conflict("The labels changed while the sample was drawn.")
        return draw

    project.do(plan, _AUDITING)


def extend_audit(project: Project, seen: Audit, more: int) -> None:
    """Check `more` rows of the same draw. Asking twice for the same extension makes one."""
    if stale := why_stale(seen, snapshot := project.settled()):
        raise InputError(f"{stale} since this audit, so it cannot be extended. Start another.")

    def plan(ledger: Ledger) -> actions.ResizeAudit | None:
        audit = latest_audit(ledger)
        if not audit or (audit.number, audit.count) != (seen.number, seen.count):
            return None
        if ledger.state is not snapshot.state:
            raise Conflict("The labels changed meanwhile.")
        return actions.ResizeAudit(audit.count + min(more, audit.spare))

    project.do(plan, _AUDITING)


def end_audit(project: Project, number: int) -> None:
    """Make do with the rows before the first unanswered one. If there are none, drop the audit."""

    def plan(ledger: Ledger) -> actions.ResizeAudit | None:
        if not (audit := under_way(ledger)) or audit.number != number:
            return None
        return actions.ResizeAudit(list(audit.draw.asked).index(audit.waiting[0]))

    project.do(plan, _AUDITING)


def check_waiting(ledger: Ledger, number: int, rows: Sequence[int]) -> None:
    """Of two tabs' answers to one question, the first stays."""
    audit = under_way(ledger)
    if not audit or audit.number != number:
        raise Conflict("That audit has ended.")
    if not set(rows) <= set(audit.waiting):
        raise Conflict("That question was answered meanwhile.")


def check_last_answer(ledger: Ledger, number: int, row: int, who: str = actions.OWNER) -> None:
    """Undo reaches only the latest edit, so to take back an answer it must be that one."""
    last = ledger.to_undo(who)
    is_answer = last and last.number > number and last.origin.why == AUDIT
    if not (last and is_answer and row in getattr(last.action, "rows", ())):
        raise Conflict("That answer cannot be undone here, since other work followed it.")


def answer_from_sample(project: Project, number: int) -> None:
    """Give the remaining answers as one step, from those that a sample comes with."""
    known = project.snapshot().answers

    def plan(ledger: Ledger) -> actions.Label | None:
        if not (audit := under_way(ledger)) or audit.number != number or not known:
            return None
        ids, new = ledger.class_ids(known.of(row, ledger.state) for row in audit.waiting)
        return actions.Label(audit.waiting, ids, "sample", new)

    project.do(plan, _AUDITING)


def hidden_rows(snapshot: Snapshot) -> Array:
    """(n,) whether showing a row's label would give away the guess for a waiting question."""
    node_of, audit = snapshot.graph.node_of, under_way(snapshot.ledger)
    proving = proving_of(snapshot)
    checks = [each.row for each in (proving and proving.questions(2)) or () if each.blind]
    return np.isin(node_of, node_of[checks + (audit.waiting if audit else [])])


def under_way(ledger: Ledger) -> Audit | None:
    """One whose rows were taken out of the project again cannot go on."""
    audit = latest_audit(ledger)
    return audit if audit and audit.waiting and audit.draw.size <= ledger.state.size else None


def _first_alike(snapshot: Snapshot, rows: Array) -> Array:
    """Copies may differ in a column that is only shown, and then their answers may differ too."""
    graph = snapshot.graph
    first: dict[Hashable, int] = {}
    asked = []
    for row, node in zip(rows, graph.node_of[rows], strict=True):
        look = graph.counts[node] > 1 and repr(snapshot.dataset.item(row))
        asked.append(first.setdefault((node, look), row))
    return np.array(asked)


def _names_given(entry: Entry) -> list[tuple[int, Hashable]]:
    return [(id, name) for id, name, _ in getattr(entry.action, "new", ())]


def _moves_labels(entry: Entry, names_count: bool) -> bool:
    """`names_count` is whether the classes' names and descriptions bear on the guesses."""
    match entry.action:
        case actions.Skip():
            return False
        case actions.AddClasses() | actions.RenameClass() | actions.DescribeClasses():
            return names_count
        case actions.Configure(changes):
            return bool(set(changes) - {"strategy"})
    return entry.origin.why != KEPT
