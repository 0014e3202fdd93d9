"""Merging joins the logs of copies of one project, by what each person said about each row.

A record gives way only to a later one by the same person in a copy that knew it. All others stand
side by side, so every answer survives, and the row is disputed where they differ. In a field of
tags, all this holds for each pair of a row and a tag.
"""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.log import actions
from sslviz.log.actions import Entry, Origin
from sslviz.log.annotations import OWNER, Annotation, Kind
from sslviz.log.fields import Log, joined
from sslviz.log.ledger import Ledger
from sslviz.log.merged_classes import merge_classes
from sslviz.log.merged_fields import MergedField, merge_fields
from sslviz.log.records import Slot
from sslviz.log.schema import Schema
from sslviz.log.tag_values import as_set, pack
from sslviz.log.tagging import Tagging
from sslviz.provenance import GIVEN

MERGED = "merge"
_ALIKE = ["ruling", "time", "id", "who", "kind", "source", "is_vote"]
"""Records that agree in these become one annotation. The first four make an entry."""


def merge_logs(copies: Sequence[Log], start: Log, place: str) -> Log:
    """Return `start` with the copies' work. Whoever works at `place` is the owner of the result."""
    own, fields = Origin(MERGED, place=place), merge_fields(copies)
    known = [log.known_entries() for log in copies]
    openings: dict[int, actions.Action] = {}
    steps = _latest(
        [log.ledger() for log in copies], lambda s: actions.Configure(asdict(s.settings))
    )
    said: dict[Any, dict[int, list[Annotation]]] = defaultdict(lambda: defaultdict(list))
    for id, field in fields.items():
        merger = _Merger(field, known, place)
        entries = known[0][:0] if openings else np.unique(np.concatenate(known))
        about = field.name, field.has_tags, field.origins
        openings[id] = actions.Inherit(merger.classes, entries, *about)
        steps += [step._replace(action=_in({id: step.action})) for step in _edits(field, own)]
        for key, annotation in merger.annotations() if field.exists else ():
            said[key[:4]][id].append(annotation)
    # The records keep their old order and their old IDs, but the rulings come last.
    for (_, time, id, who), parts in sorted(said.items()):
        action = _in({field: actions.Annotate(each) for field, each in parts.items()})
        steps.append(Entry(0, action, own._replace(who=who), time or None, int(id)))
    steps = [Entry(0, _in(openings), own), *steps, Entry(0, actions.Baseline(), own)]
    return start.then(
        *(e._replace(number=n, id=e.id or secrets.randbits(63)) for n, e in enumerate(steps, 1))
    )


def _in(parts: dict[int, actions.Action]) -> actions.Action:
    action = joined(parts)
    assert action
    return action


def _edits(field: MergedField, own: Origin) -> list[Entry]:
    """Restate a field's name and question, with their times for a later merge, or remove it."""
    if not field.exists:
        return [Entry(0, actions.RemoveField(), own)]
    edits = _latest(
        field.copies.values(), lambda s: actions.DescribeField(s.question, s.instructions)
    )
    if field.renamed:
        edits.append(field.renamed._replace(action=actions.RenameField(field.name)))
    return edits


def _latest(copies: Iterable[Ledger], restating: Callable[[Schema], actions.Edit]) -> list[Entry]:
    """Restate a part of the schema as it is in the copy that changed it last, if any did."""
    chosen = [
        entry._replace(action=restated)
        for ledger in copies
        for restated in [restating(ledger.schema)]
        for entry in ledger.standing()
        if type(entry.action) is type(restated)
    ]
    return sorted(chosen, key=lambda entry: (entry.time or 0, repr(entry.action)))[-1:]


class _Merger:
    """It merges one field. A copy is numbered here by its place among those that have the field."""

    def __init__(self, field: MergedField, known: list[Array], place: str) -> None:
        self._ledgers, self._has_tags = list(field.copies.values()), field.has_tags
        self._known, self._place = [known[copy] for copy in field.copies], place
        self.classes, self._ids = merge_classes(self._ledgers)
        self._merged = replace(self._ledgers[0].start, every_class={c.id: c for c in self.classes})
        made = (
            [(e.number, e.id, e.time or 0.0, e.origin.place or place) for e in ledger.entries]
            for ledger in self._ledgers
        )
        self._entries = [pd.DataFrame(each, columns=["at", "id", "time", "place"]) for each in made]

    def annotations(self) -> Iterator[tuple[Any, Annotation]]:
        """Yield the records that survive, each group with its values of `_ALIKE`."""
        tags = list(self._merged.by_id) if self._has_tags else []
        found = [self._survivors(tag) for tag in (tags if self._has_tags else [None])]
        if not (tables := [table for table in found if table is not None]):
            return
        said = pd.concat(tables, ignore_index=True)
        blank = np.where(said.skipped, Kind.skip, Kind.removal)
        said["kind"] = said.kind.where(said.label >= 0, blank)
        for key, group in (_without_gaps(said) if self._has_tags else said).groupby(_ALIKE):
            ruling, *_, kind, source, is_vote = key
            rows, labels = group.row.to_numpy(), group.label.to_numpy()
            annotation = Annotation(
                Kind.ruling if ruling and kind == Kind.answer else Kind(kind),
                rows,
                labels[labels >= 0],
                overrules=bool(ruling),
                source=GIVEN[source],
                as_vote=bool(is_vote and not ruling),
            )
            of_tags = self._has_tags and labels[0] >= 0
            for each in _of_tags(annotation, group, tags) if of_tags else [annotation]:
                yield key, each

    def _survivors(self, tag: int | None) -> pd.DataFrame | None:
        tables = [
            self._table(copy, who, slot, said)
            for copy, ledger in enumerate(self._ledgers)
            for who, slot in ledger.state.records
            if slot != Slot.clearing and (said := self._records(copy, who, slot, tag)) is not None
        ]
        if not tables:
            return None
        said = _surviving(pd.concat(tables, ignore_index=True), self._known)
        return said[[*_ALIKE, "row", "label", "skipped"]].assign(tag=tag)

    def _records(self, copy: int, who: str, slot: Slot, tag: int | None) -> Array | None:
        """Return (n,) a person's records by the merged classes, or of one of the merged tags."""
        state, rows = self._ledgers[copy].state, np.arange(self._ledgers[copy].state.size)
        matches = {id: self._ids[copy, id] for id in state.every_class}
        if tag is None:
            heirs = np.full(self._ledgers[copy].next_id + 1, -1)
            heirs[list(matches)] = [self._merged.successor(id) for id in matches.values()]
            said = state.said(who, rows, slot)
            said["label"] = heirs[said["label"]]
            return said
        group = [id for id in state.by_id if self._merged.successor(matches[id]) == tag]
        if not (group and isinstance(state, Tagging)):
            return None
        own = {state.successor(id) for id, match in matches.items() if match == tag} & set(group)
        said = state.said_of_tag(who, rows, slot, as_set(own), as_set(group))
        # An undecided tag may have been removed, and so replaces what its author said before.
        is_ruled = state.said_of_tag(who, rows, Slot.ruling, as_set(group))["label"] >= 0
        said["at"][(said["label"] < 0) & (is_ruled | (slot == Slot.ruling or not own))] = 0
        return said

    def _table(self, copy: int, who: str, slot: Slot, records: Array) -> pd.DataFrame:
        """Whoever owned the copy elsewhere is a guest in the result."""
        rows = np.flatnonzero(records["at"])
        said = pd.DataFrame(records[rows]).assign(row=rows).merge(self._entries[copy], on="at")
        people = "copy-" + said["place"] if who in (OWNER, "") else pd.Series(who, said.index)
        people = people.replace(f"copy-{self._place}", OWNER)
        return said.assign(
            copy=copy,
            who=people,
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


def _without_gaps(said: pd.DataFrame) -> pd.DataFrame:
    """A skip or a removal is about a whole row, so a tag that is merely undecided is neither."""
    is_tagged = (said.label >= 0).groupby([said.who, said.row]).transform("any")
    blanks = said[(said.label < 0) & (said.skipped | ~is_tagged)]
    blanks = blanks.sort_values(["skipped", "time"]).drop_duplicates(["who", "row"], keep="last")
    return pd.concat([said[said.label >= 0], blanks])


def _of_tags(like: Annotation, said: pd.DataFrame, tags: list[int]) -> Iterator[Annotation]:
    """Yield one annotation for each set of tags that these pairs decide in some row."""
    rows, places = np.unique(said.row, return_inverse=True)
    labels = np.full((len(rows), len(tags)), -1)
    labels[places, pd.Index(tags).get_indexer(said.tag)] = said.label
    decided, sets = pack(labels >= 0, tags), pack(labels == 1, tags)
    for about in dict.fromkeys(decided):
        some = decided == about
        yield replace(like, rows=rows[some], values=(), tags=sets[some].tolist(), about=about)
