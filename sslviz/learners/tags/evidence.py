"""This module holds what is known of the pairs of nodes and tags, and how common each tag is."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from sslviz.arrays import Array
from sslviz.learners.kernel_ridge import shuffled
from sslviz.learners.learner import Evidence

TAGS_IN_A_ROW, MOST_SHARE = 2, 0.3
"""Before any answer a row is expected to have so many tags, but no tag more than this share."""
IMAGINED_ROWS = 10
"""What is expected of a tag's share weighs as much as so many answers."""


@dataclass(frozen=True, eq=False)
class TagEvidence:
    tags: Array  # (K,) their IDs, ascending
    nodes: Array  # (l,) ascending
    labels: Array  # (K, l) 1 where the tag applies, 0 where it does not, and -1 where it is unknown
    since: Array  # (l,) the entry of the log that first labeled each node
    latest: Array  # (l,) and the one that last did

    def take(self, places: Array) -> "TagEvidence":
        places = np.sort(places)
        parts = self.nodes, self.labels, self.since, self.latest
        return TagEvidence(self.tags, *(each[..., places] for each in parts))

    def lasting(self) -> "TagEvidence":
        """Leave out the tags that most nodes lack, which each second look would change."""
        is_usual = 2 * self.known.sum(axis=1, keepdims=True) >= len(self.nodes)
        return replace(self, labels=np.where(is_usual, self.labels, np.int8(-1)))

    @cached_property
    def known(self) -> Array:
        return self.labels >= 0

    @cached_property
    def applies(self) -> Array:
        return (self.labels == 1).astype(np.float32)

    @cached_property
    def unselected(self) -> Array:
        """Return (K, l) the known pairs that were not picked for their outcome.

        The grid may give a tag to many rows and deny it to none. That shows what those rows are
        like, but not how common the tag is, or how often a prediction is right.
        """
        yes, no = self.labels == 1, self.labels == 0
        read = (yes.any(axis=0) & no.any(axis=0)) | (self.known.all(axis=0) & (len(yes) > 1))
        read |= no.sum(axis=0) > len(no) / 2 + 0.5
        two_sided = (yes & ~read).any(axis=1) & (no & ~read).any(axis=1)
        return self.known & (read | two_sided[:, None])

    @cached_property
    def order(self) -> Array:
        """Return the places (l,) of the nodes, the earliest first, and those of one step mixed."""
        return np.lexsort([shuffled(self.nodes), self.since])

    def shares(self, guessed: Array | None = None) -> "Shares":
        """Estimate how common each tag is, starting from its `guessed` share or the mean."""
        counted, hits = self.unselected, self.unselected * self.applies
        usual = min(TAGS_IN_A_ROW / len(self.tags), MOST_SHARE)
        mean = (hits.sum() + 1) / (counted.sum() + 1 / usual)
        expected = mean if guessed is None else 0.9 * guessed + 0.1 * mean
        yes = hits.sum(axis=1, keepdims=True) + np.float32(IMAGINED_ROWS * expected)
        total = counted.sum(axis=1, keepdims=True, dtype=np.float32) + IMAGINED_ROWS
        return Shares(yes / total, (yes - hits) / (total - counted))

    def for_classes(self, shares: Array) -> Evidence:
        """Return what the learners of classes read. An unknown pair is just as it was expected."""
        targets = np.where(self.known, self.applies, shares)
        return cast(Evidence, _AsClasses(self.nodes, targets, shares))


class Shares(NamedTuple):
    overall: Array  # (K, 1)
    left_out: Array  # (K, l) without each node's own label


class _AsClasses(NamedTuple):
    nodes: Array
    targets: Array
    shares: Array

    def expected(self, nodes: Array | slice) -> Array:
        return self.shares
