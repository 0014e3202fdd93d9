"""Merging joins the logs of copies of one project, by what each person said about each row.

A record gives way only to a later one by the same person in a copy that knew it. All others stand
side by side, so every answer survives, and the row is disputed where they differ.
"""

import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.log import actions
from sslviz.log.actions import Entry, Origin
from sslviz.log.annotations import OWNER, Annotation, Kind
from sslviz.log.ledger import Ledger
from sslviz.log.merged_classes import Member, merge_classes
from sslviz.log.records import Slot
from sslviz.log.schema import Schema
from sslviz.provenance import GIVEN

MERGED = "merge"


def merge_logs(copies: Sequence[Ledger], start: Ledger, place: str) -> Ledger:
    """Return `start` with the copies' work. Whoever works at `place` is the owner of the result."""
    classes, ids = merge_classes(copies)
    known = [ledger.known_entries() for ledger in copies]
    own = Origin(MERGED, place=place)
    steps = [
        Entry(0, actions.Inherit(classes, np.unique(np.concatenate(known))), own),
        *_latest(copies, lambda schema: actions.Configure(asdict(schema.settings))),
        *_latest(copies, lambda s: actions.DescribeField(s.question, s.instructions)),
    ]
    if tables := [table for n, c in enumerate(copies) for table in _records(n, c, ids, place)]:
        steps += _entries(_surviving(pd.concat(tables, ignore_index=True), known), own)
    steps.append(Entry(0, actions.Baseline(), own))
    return start.then(
        *(e._replace(number=n, id=e.id or secrets.randbits(63)) for n, e in enumerate(steps, 1))
    )


def _latest(copies: Sequence[Ledger], restating: Callable[[Schema], actions.Edit]) -> list[Entry]:
    """Restate a part of the schema as it is in the copy that changed it last, if any did."""
    chosen = [
        entry._replace(action=restated)
        for ledger in copies
        for restated in [restating(ledger.schema)]
        for entry in ledger.standing()
        if type(entry.action) is type(restated)
    ]
    return sorted(chosen, key=lambda entry: (entry.time or 0, repr(entry.action)))[-1:]


def _records(
    copy: int, ledger: Ledger, ids: dict[Member, int], place: str
) -> Iterator[pd.DataFrame]:
    """Yield a copy's standing records. Whoever owned it elsewhere is a guest in the result."""
    state = ledger.state
    made = [(e.number, e.id, e.time or 0.0, e.origin.place or place) for e in ledger.entries]
    entries = pd.DataFrame(made, columns=["at", "id", "time", "place"])
    merged_ids = np.array([ids.get((copy, id), -1) for id in range(ledger.next_id + 1)])
    for who, slot in state.records:
        said = pd.DataFrame(state.said(who, np.arange(state.size), slot)).reset_index(names="row")
        said = said[(said["at"] > 0) & (slot != Slot.clearing)].merge(entries, on="at")
        people = "copy-" + said["place"] if who in (OWNER, "") else pd.Series(who, said.index)
        people = people.replace(f"copy-{place}", OWNER)
        yield said.assign(
            copy=copy,
            who=people,
            label=merged_ids[said["label"]],
            ruling=(slot == Slot.ruling) & (people == OWNER),
            is_vote=(said["is_vote"] | (slot == Slot.ruling)) & (said["kind"] != Kind.imported),
        )


def _surviving(said: pd.DataFrame, known: list[Array]) -> pd.DataFrame:
    said = _without_replaced(said, known)
    # A ruling decided only between the votes that its copy had. Beside a new one, it is a vote.
    pairs = _pairs(said[said.ruling], said[said.is_vote], ["row"])
    unseen = (pairs.label != pairs.label_other) & ~_knows(pairs["copy"], pairs.id_other, known)
    said.loc[pairs["index"][unseen], "ruling"] = False
    said = _without_replaced(said, known)

    # Where several copies hold one record, the copy that knows most has the person's latest name.
    said["knows"] = said["copy"].map(lambda copy: len(known[copy]))
    said = said.sort_values(["knows", "who"], ascending=[False, True])
    said = said.drop_duplicates(["id", "row", "label", "ruling"])

    # One person may have worked on two copies at once. Only their weightiest records count.
    person = ["who", "row", "ruling"]
    weight = (said.label >= 0) + 2 * said.is_vote
    said = said[weight == weight.groupby([said[k] for k in person]).transform("max")]
    said = said.sort_values(["kind", "time", "id", "label"], ascending=[True, False, True, True])
    said = said.drop_duplicates([*person, "label"])
    said["is_vote"] |= said.duplicated(person, keep=False)
    while (again := said.duplicated(person)).any():
        said.loc[again, "who"] += " (2)"
    return said


def _without_replaced(said: pd.DataFrame, known: list[Array]) -> pd.DataFrame:
    """Drop the records that their authors have replaced. A ruling replaces no vote.

    Where both copies know both records, one copy has undone the later, and that still stays.
    """
    pairs = _pairs(said, said, ["who", "row"])
    pairs = pairs[(pairs.id != pairs.id_other) & (pairs.ruling | ~pairs.ruling_other)]
    later = (pairs.time_other > pairs.time) | (
        (pairs.time_other == pairs.time) & (pairs.at_other > pairs["at"])
    )
    replaced = _knows(pairs.copy_other, pairs.id, known) & (
        later | ~_knows(pairs["copy"], pairs.id_other, known)
    )
    return said.drop(pairs["index"][replaced].unique())


def _pairs(ours: pd.DataFrame, theirs: pd.DataFrame, on: list[str]) -> pd.DataFrame:
    columns = ["who", "row", "copy", "id", "time", "at", "label", "ruling"]
    return ours[columns].reset_index().merge(theirs[columns], on=on, suffixes=("", "_other"))


def _knows(copies: pd.Series, ids: pd.Series, known: list[Array]) -> Array:
    return np.any([(copies == copy) & ids.isin(held) for copy, held in enumerate(known)], axis=0)


def _entries(said: pd.DataFrame, own: Origin) -> Iterator[Entry]:
    """Yield the records in their old order and under their old IDs, but the rulings last."""
    said["kind"] = said.kind.where(said.label >= 0, np.where(said.skipped, Kind.skip, Kind.removal))
    keys = ["ruling", "time", "id", "who", "kind", "source", "is_vote"]
    for (ruling, time, id, who, kind, source, is_vote), group in said.groupby(keys):
        rows, labels = group.row.to_numpy(), group.label.to_numpy()
        annotation = Annotation(
            Kind.ruling if ruling and kind == Kind.answer else Kind(kind),
            rows,
            labels[labels >= 0],
            overrules=bool(ruling),
            source=GIVEN[source],
            as_vote=bool(is_vote and not ruling),
        )
        yield Entry(0, actions.Annotate([annotation]), own._replace(who=who), time or None, int(id))
