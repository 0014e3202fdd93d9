"""This module simulates a person who reads each item once, and answers all its fields."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.experiments.simulate import fallible, score_classes
from sslviz.graph import build_graph
from sslviz.log import Intent, Ledger, Settings, actions, add_classes, label_by_name, tag_by_name
from sslviz.loop import Loop, kind_of_loop
from sslviz.loop.across import FINALISTS, Offer, questions_across
from sslviz.loop.features import brought_classes
from sslviz.table.tag_cells import distinct_names

Scores = dict[str, float]


class KnownField(NamedTuple):
    dataset: Dataset
    """It holds the field's list of classes and its guesses."""
    answers: Array  # (n,) a class or None, or else a tuple of tags
    has_tags: bool = False


class Simulation:
    """The fields are about the same rows. With the chance `mistakes`, an answer is wrong."""

    def __init__(
        self, fields: Sequence[KnownField], seed: int, *, mistakes: float = 0.0, **settings: Any
    ) -> None:
        rows = fields[0].dataset
        graphs = cache(partial(build_graph, rows.features, empty=rows.empty, seed=seed))
        blank = Ledger(len(rows), Settings(distance=rows.labeling_distance, **settings))
        self.fields, self.readings = fields, 0
        self._mistakes, self._rng = mistakes, np.random.default_rng(seed)
        self._names = [
            distinct_names(each.answers)
            if each.has_tags
            else [*filter(None, pd.unique(each.answers))]
            for each in fields
        ]
        self.loops: list[Loop] = []
        for dataset, answers, has_tags in fields:
            ledger = blank.doing(actions.OpenField("tags", True)) if has_tags else blank
            loop = kind_of_loop(ledger)(ledger, graphs, dataset=dataset, seed=seed)
            if classes := brought_classes(dataset):
                loop.apply(add_classes(classes))
            if len(unknown := np.flatnonzero(pd.isna(answers))):
                loop.apply(actions.skip(unknown))
            self.loops.append(loop)

    def run(self, budgets: Sequence[int]) -> Iterator[tuple[int, list[Scores]]]:
        """Yield each budget, smallest first, with the fields' scores after so many readings."""
        for budget in sorted(set(budgets)):
            while self.readings < budget and self.read() is not None:
                pass
            yield budget, self.scores()

    def read(self) -> int | None:
        """Answer the next item, and return its row. Return None if there is none left."""
        offers, count = {}, FINALISTS if len(self.loops) > 1 else 1
        for id, loop in enumerate(self.loops):
            loop.catch_up()
            offers[id] = Offer(loop.goals(), loop.questions(count))
        for row, _, _, asked in questions_across(offers):
            for id in asked:
                self.loops[id].expect(row)
                self.loops[id].apply(self.answer(id, row))
            self.readings += 1
            return row
        return None

    def scores(self) -> list[Scores]:
        labels = (loop.catch_up().predictions()["label"].to_numpy() for loop in self.loops)
        return [
            (score_tags if field.has_tags else score_classes)(own, field.answers)
            for field, own in zip(self.fields, labels, strict=True)
        ]

    def answer(self, id: int, row: int) -> Intent:
        """A wrong answer about tags has one too many or one too few."""
        names, answer, rng = self._names[id], self.fields[id].answers[row], self._rng
        if not self.fields[id].has_tags:
            place = fallible(names.index(answer), len(names), self._mistakes, rng)
            return label_by_name([row], [names[place]])
        if rng.random() < self._mistakes:
            slip = names[rng.integers(len(names))]
            answer = [name for name in answer if name != slip] + [slip] * (slip not in answer)
        return tag_by_name([row], [answer])


def score_tags(labels: Array, answers: Array) -> Scores:
    """Score lists of tags. The macro mean is over the tags that are true or predicted anywhere.

    An unreached row, whose label is None, has no tag and is not wholly right.
    """
    pairs = [(set(own or ()), set(true)) for own, true in zip(labels, answers, strict=True)]
    hits = Counter(name for own, true in pairs for name in own & true)
    uses = Counter(name for own, true in pairs for name in (*own, *true))
    right = np.array([own == true for own, true in pairs]) & pd.notna(labels)
    return {
        "micro_f1": 2 * hits.total() / uses.total(),
        "macro_f1": float(np.mean([2 * hits[name] / uses[name] for name in sorted(uses)])),
        "accuracy": float(right.mean()),
    }
