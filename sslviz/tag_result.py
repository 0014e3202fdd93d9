"""A result of a field of tags holds every row's set of tags at one moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.learners import Beliefs
from sslviz.learners.tags import TagBeliefs
from sslviz.log import actions
from sslviz.log.freezes import freezes_in_force
from sslviz.log.one_tag import WITH, WITHOUT, frozen_of_tag
from sslviz.log.tag_values import pack, unpack
from sslviz.log.tagging import Tagging
from sslviz.log.targets import AboutTag
from sslviz.provenance import PARTIAL
from sslviz.result import Result


@dataclass(frozen=True, eq=False)
class TagResult(Result):
    """A row's class is its whole set of tags here. `of_tag` gives a result about one tag."""

    beliefs: TagBeliefs  # type: ignore[assignment]

    @property
    def state(self) -> Tagging:
        assert isinstance(self.ledger.state, Tagging)
        return self.ledger.state

    @cached_property
    def row_tags(self) -> Array:
        """(n, K) It says whether each row has each of `state.tags`: given, frozen or predicted."""
        state, held = self.state, self._inferred_tags.copy()
        rows, labels, *_ = state.pairs
        held[rows] = np.where(labels >= 0, labels == 1, held[rows])
        return held

    @cached_property
    def row_chances(self) -> Array:
        """(n, K) Each tag applies with this probability, which is 0 or 1 where it is given."""
        chances = self.beliefs.probabilities.T[self.graph.node_of]
        rows, labels, *_ = self.state.pairs
        chances[rows] = np.where(labels >= 0, labels, chances[rows])
        return chances

    @cached_property
    def reached(self) -> Array:
        """(n,) It says whether anything is given, frozen or predicted of a row."""
        reached = self.beliefs.reached[self.graph.node_of]
        reached[self.state.pairs.rows] = True
        for _, freeze, *_ in self.freezes:
            reached[freeze.first : freeze.rows.stop] |= np.asarray(freeze.labels, object) >= 0
        return reached

    @cached_property
    def row_classes(self) -> Array:
        return np.where(self.reached, pack(self.row_tags, self.state.tags), -1)

    @cached_property
    def row_confidence(self) -> Array:
        """(n,) A row's set is wholly right with this probability, if its tags are independent."""
        right = np.where(self.row_tags, self.row_chances, 1 - self.row_chances)
        return right.prod(axis=1) * self.reached

    @cached_property
    def leading_classes(self) -> Array:
        """(n,) Each row has the ID of the likeliest of its tags, or -1 if it has none."""
        chances = np.pad(np.where(self.row_tags, self.row_chances + 1, 0), [(0, 0), (1, 0)])
        return np.r_[-1, self.state.tags][chances.argmax(axis=1)]

    def has_class(self, id: int) -> Array:
        return np.any(self.row_tags[:, self.state.tags == id], axis=1)

    @property
    def unreached(self) -> int:
        return int(np.count_nonzero(~self.reached))

    def predictions(self) -> pd.DataFrame:
        """A label is a list of names. Given and predicted tags together are `partial`."""
        frame, (rows, labels, *_) = super().predictions(), self.state.pairs
        frame.loc[rows[(labels < 0).any(axis=1)], "source"] = PARTIAL
        lists = [None if names is None else list(names) for names in frame["label"]]
        return frame.assign(label=pd.Series(lists, dtype=object))

    def probabilities(self) -> pd.DataFrame:
        """Return rows by tags, with the probability that each applies. An unreached row is NaN."""
        names = pd.Index([self.state.by_id[id].name for id in self.state.tags], tupleize_cols=False)
        return pd.DataFrame(np.where(self.reached[:, None], self.row_chances, np.nan), None, names)

    @cached_property
    def tags_with_goals(self) -> list[int]:
        """These tags have had a goal or an audit of their own."""
        steps = (getattr(entry.action, "target", entry.action) for entry in self.ledger.steps)
        tags = {each.tag for each in steps if isinstance(each, AboutTag | actions.OfTag)}
        return sorted(tags & self.state.by_id.keys())

    def of_tag(self, id: int) -> Result:
        """Return the result of two classes that `log/one_tag.py` makes of this tag."""
        ledger, beliefs = self.ledger.of_tag(id), self.beliefs
        place = int(np.searchsorted(self.state.tags, id))
        chance, applies = beliefs.probabilities[place], beliefs.applies[place]
        two = Beliefs(
            np.array([WITHOUT, WITH]),
            np.array([1 - chance, chance]),
            np.where(beliefs.reached, applies.astype(int), -1),
            np.where(applies, chance, 1 - chance) * beliefs.reached,
            np.array([applies, ~applies], np.intp),
            np.abs(2 * chance - 1),
            beliefs.reached.astype(np.float32),
        )
        held = [(each.first, frozen_of_tag(each, id).labels) for _, each, *_ in self.freezes]
        parts = ledger, self.dataset, self.graph, self.setup, two, None
        return Result(*parts, held=held, models=self.models)

    @cached_property
    def _inferred_tags(self) -> Array:
        tags, held = self.state.tags, self.beliefs.applies.T[self.graph.node_of]
        for id in self.tags_with_goals:
            for _, freeze, *_ in freezes_in_force(self.ledger.of_tag(id)):
                place = np.searchsorted(tags, id)
                held[freeze.first : freeze.rows.stop, place] = np.equal(freeze.labels, WITH)
        for _, freeze, *_ in self.freezes:
            held[freeze.first : freeze.rows.stop] = unpack(freeze.labels, tags)
        return held
