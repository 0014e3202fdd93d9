"""A freeze holds the labels of a batch of rows still, while they are checked and once proved."""

from typing import NamedTuple

import numpy as np

from sslviz.log import actions
from sslviz.log.ledger import Ledger
from sslviz.log.one_tag import WITH, frozen_of_tag
from sslviz.log.targets import Accuracy


class Frozen(NamedTuple):
    number: int
    """This entry holds the freeze."""
    freeze: actions.Freeze
    attempt: int
    """So many freezes began at the same row before it."""
    concluded: bool = False


def freezes_in_force(ledger: Ledger) -> list[Frozen]:
    """Return them in the order of their rows. No two overlap."""
    latest: dict[int, Frozen] = {}
    attempts: list[int] = []
    for number, step, *_ in ledger.steps:
        if isinstance(step, actions.Freeze):
            latest = {k: v for k, v in latest.items() if not overlap(v.freeze.rows, step.rows)}
            latest[step.first] = Frozen(number, step, attempts.count(step.first))
            attempts.append(step.first)
        elif isinstance(step, actions.OfTag) and isinstance(step.step, actions.Freeze):
            for first, (_, own, *_) in list(latest.items()):
                own = frozen_of_tag(own, step.tag) if ledger.schema.tag is None else own
                if _contradicts(step.step, own):
                    del latest[first]
        elif isinstance(step, actions.Thaw):
            latest.pop(step.first, None)
        elif isinstance(step, actions.Conclude) and step.first in latest:
            latest[step.first] = latest[step.first]._replace(concluded=True)
    schema = ledger.schema
    return [
        frozen
        for _, frozen in sorted(latest.items())
        if (isinstance(schema.target, Accuracy) or (schema.keeps_proved and frozen.concluded))
        and schema.additions[: len(frozen.freeze.additions)] == tuple(frozen.freeze.additions)
        and _has_same_classes(ledger, frozen)
    ]


def _contradicts(later: actions.Freeze, earlier: actions.Freeze) -> bool:
    """A tag may be frozen by itself and with whole rows. An export can follow only one of them."""
    rows = np.arange(max(later.first, earlier.first), min(later.rows.stop, earlier.rows.stop))
    rows = np.setdiff1d(rows, later.first + np.asarray(later.excluded, np.intp))
    one, other = (np.equal(each.labels, WITH)[rows - each.first] for each in (later, earlier))
    return not np.array_equal(one, other)


def _has_same_classes(ledger: Ledger, frozen: Frozen) -> bool:
    """A frozen set of tags speaks of all tags, so even a new one makes it obsolete."""
    schema = ledger.schema
    if schema.has_tags:
        then = ledger.schema_at(frozen.number)
        return (then.by_id.keys(), then.heirs) == (schema.by_id.keys(), schema.heirs)
    ids = frozen.freeze.classes
    return all(id in schema.by_id and schema.split_at.get(id, 0) < frozen.number for id in ids)


def overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop
