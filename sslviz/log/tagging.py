"""A tagging is the state of a field of tags. Each pair of a row and a tag is decided by itself.

For each pair a ruling comes first, then the vote among the answers, and then the latest bulk or
imported label. A row has a given label, which is its set of tags, once all its pairs are decided.
"""

from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.log.annotations import Kind
from sslviz.log.labeling import Consensus, Labeling
from sslviz.log.records import CLEARINGS, RECORD, Slot, blank
from sslviz.log.schema import Schema
from sslviz.log.tag_values import TagValues, Word, pack, unpack, with_merged
from sslviz.log.votes import tally
from sslviz.provenance import GIVEN

UNKNOWN = -1


class Pairs(NamedTuple):
    """These are the pairs of all tags with the rows of which anything was said."""

    rows: Array  # (l,) ascending
    labels: Array  # (l, K) 1 where the tag applies, 0 where it does not, or UNKNOWN
    seen: Array  # (l, K) whether an answer or a ruling gave that
    shared: Array  # (l, K) whether several people voted
    disputed: Array  # (l, K)
    track_records: dict[str, tuple[float, int]]


@dataclass(frozen=True, eq=False)
class Tagging(Labeling):
    """Its classes are the tags. Its `labels` are sets of them, as `tag_values.py` defines."""

    values: TagValues = field(default_factory=TagValues)

    @cached_property
    def tags(self) -> Array:
        """(K,) These are the IDs of the tags, ascending. The pairs' columns follow them."""
        return np.array(sorted(self.by_id), np.intp)

    def said_of_tags(self, who: str, rows: Array, slot: Slot = Slot.own) -> tuple[Array, Array]:
        """Return this person's labels (l, K) of the rows, and whether each was an answer."""
        distinct, places = np.unique(self.said(who, rows, slot)["label"], return_inverse=True)
        values = [self.values[each].merged(self.heirs) for each in distinct.tolist()]
        applying, decided, seen = (unpack([v[i] for v in values], self.tags) for i in range(3))
        return np.where(decided, applying, np.int8(UNKNOWN))[places], seen[places]

    def said_of_tag(self, who: str, rows: Array, slot: Slot, own: int, merged: int = 0) -> Array:
        """Return this person's records of the rows as if the set `own` were the only tag.

        A label is 1 where that applies, or one of the set `merged` does, and 0 where it does not.
        """
        said, group = self.said(who, rows, slot), with_merged(own | merged, self.heirs)
        distinct, places = np.unique(said["label"], return_inverse=True)
        words = (self.values[each].word_on(own, group) for each in distinct.tolist())
        names = ["label", *Word._fields[1:]]
        kinds = [(name, RECORD[name]) for name in names]
        found = np.array([(label, *word[1:]) for label, word in words], kinds)[places]
        found["at"] = np.where(found["label"] >= 0, found["at"], said["at"])
        said[names] = found
        return said

    def of_tag(self, id: int, schema: Schema) -> "OneTag":
        """Return the labeling of one tag, under the `schema` of its view."""
        rows, parts = (
            np.arange(self.size),
            {f.name: getattr(schema, f.name) for f in fields(Schema)},
        )
        keys = (key for key in self.records if key != CLEARINGS)
        records = {(who, slot): self.said_of_tag(who, rows, slot, 1 << id) for who, slot in keys}
        return OneTag(**parts, records=records, tagging=self, id=id)

    @cached_property
    def pairs(self) -> Pairs:
        rows = np.flatnonzero(self._latest["label"] >= 0)
        labels = np.full((len(rows), len(self.tags)), UNKNOWN, np.int8)
        votes, rulings = [], labels.copy()
        denied, ruled_on_sight = np.zeros((2, *labels.shape), bool)
        for who in self.people:
            said, seen = self.said_of_tags(who, rows)
            labels, denied = np.maximum(labels, said), denied | (said == 0)
            votes.append(np.where(seen, said, np.int8(UNKNOWN)))
            if (who, Slot.ruling) in self.records:
                said, seen = self.said_of_tags(who, rows, Slot.ruling)
                rulings, ruled_on_sight = np.maximum(rulings, said), ruled_on_sight | seen
        cast = np.array(votes, np.int8).reshape(len(votes), *labels.shape)
        voters, ayes = (cast >= 0).sum(axis=0), (cast == 1).sum(axis=0)
        self._take_latest(labels, rows, (labels == 1) & denied & (voters == 0))
        labels, shared, records = np.where(voters > 0, ayes > 0, labels), voters > 1, {}
        if shared.any():
            counted = tally(cast[:, shared], rulings[shared], 2)
            labels[shared] = counted.winners
            tallies = zip(counted.right.tolist(), counted.answered.tolist(), strict=True)
            records = dict(zip(self.people, tallies, strict=True))
        labels, differ = np.where(rulings >= 0, rulings, labels), (ayes > 0) & (ayes < voters)
        seen = ruled_on_sight | ((voters > 0) & ~differ & (labels == (ayes > 0)))
        return Pairs(rows, labels, seen, shared, differ & (rulings < 0), records)

    def _take_latest(self, labels: Array, rows: Array, clashes: Array) -> None:
        """Decide in `labels` the pairs on which people's bulk or imported labels clash."""
        for place in np.flatnonzero(clashes.any(axis=0)):
            some, tag = clashes[:, place], 1 << int(self.tags[place])
            said = np.stack([self.said_of_tag(p, rows[some], Slot.own, tag) for p in self.people])
            latest = np.where(said["label"] >= 0, said["at"], 0).argmax(axis=0)
            labels[some, place] = said["label"][latest, np.arange(len(latest))]

    @cached_property
    def labels(self) -> Array:
        """(n,) Each row has its set of tags, or -1 while any of them is undecided."""
        rows, decided, *_ = self.pairs
        whole, labels = (decided >= 0).all(axis=1), np.full(self.size, -1, object)
        labels[rows[whole]] = pack(decided[whole] == 1, self.tags)
        return labels

    @cached_property
    def consensus(self) -> Consensus:
        pairs, agreed, answered = self.pairs, self._latest.copy(), np.zeros(self.size, bool)
        answered[pairs.rows] = pairs.seen.all(axis=1)
        partly = pairs.rows[(agreed["kind"][pairs.rows] == Kind.answer) & ~answered[pairs.rows]]
        unseen = (pairs.labels >= 0) & ~pairs.seen & ~pairs.disputed
        # One answered tag does not make answers of the others.
        mixed = np.intersect1d(partly, pairs.rows[unseen.any(axis=1)])
        agreed["kind"][mixed], agreed["source"][mixed] = Kind.bulk, GIVEN.index("bulk")
        outvoted = answered & (agreed["kind"] != Kind.answer)
        agreed["kind"][outvoted], agreed["source"][outvoted] = Kind.answer, GIVEN.index("human")
        shared, disputed = (pairs.rows[each.any(axis=1)] for each in (pairs.shared, pairs.disputed))
        return Consensus(agreed, answered, shared, disputed, pairs.track_records)

    @cached_property
    def is_open(self) -> Array:
        """(n,) It says whether a row has an undecided tag, and no skip."""
        is_open = ~self.skipped
        is_open[self.pairs.rows[(self.pairs.labels >= 0).all(axis=1)]] = False
        return is_open

    def votes(self, who: str, rows: Array) -> Array:
        """Return the set that this person answered for each row, or -1 unless they saw all tags."""
        labels, seen = self.said_of_tags(who, rows)
        whole = seen.all(axis=1) & (self.said(who, rows)["label"] >= 0)
        return np.where(whole, pack(labels == 1, self.tags), -1)

    def rows_with(self, id: int) -> Array:
        return self.pairs.rows[(self.pairs.labels[:, self.tags == id] == 1).any(axis=1)]

    @cached_property
    def class_sizes(self) -> dict[int, int]:
        sizes = (self.pairs.labels == 1).sum(axis=0)
        return dict(zip(self.tags.tolist(), sizes.tolist(), strict=True))

    def given_over(self, others: Array, first: int = 0) -> Array:
        """Each given tag takes its place, even in a row whose other tags are undecided."""
        rows, labels, *_ = self.pairs
        inside = (rows >= first) & (rows < first + len(others))
        rows, labels, result = rows[inside] - first, labels[inside], others.copy()
        held = np.where(labels >= 0, labels == 1, unpack(others[rows], self.tags))
        result[rows] = pack(held, self.tags)
        return result

    def names(self, ids: Array) -> Array:
        """Return for each set a tuple of its tags' names, and None for -1."""
        places, distinct = pd.factorize(np.asarray(ids, object))
        names, every = np.full(len(distinct), None), [self.by_id[id].name for id in self.tags]
        for place, held in enumerate(unpack(distinct, self.tags)):
            names[place] = tuple(compress(every, held)) if distinct[place] >= 0 else None
        return names[places]

    @cached_property
    def _latest(self) -> Array:
        """(n,) Each row has its latest record with a label, and is skipped if anybody did that."""
        latest = blank(self.size)
        for who, slot in self.records:
            rows = np.flatnonzero(self.records[who, slot]["at"])
            said, known = self.said(who, rows, slot), latest[rows]
            ranks = [each["at"] + ((each["label"] >= 0) << np.int64(32)) for each in (said, known)]
            latest[rows] = np.where(ranks[0] > ranks[1], said, known)
            latest["skipped"][rows] = said["skipped"] | known["skipped"]
        return latest


@dataclass(frozen=True, eq=False, kw_only=True)
class OneTag(Labeling):
    """It shows what people said of one tag of the `tagging` as two classes."""

    tagging: Tagging
    id: int

    @cached_property
    def labels(self) -> Array:
        """A dispute is decided as in the field, by people's records on all tags."""
        rows, decided, *_ = self.tagging.pairs
        labels = np.full(self.size, UNKNOWN, np.int32)
        labels[rows] = decided[:, np.searchsorted(self.tagging.tags, self.id)]
        return labels
