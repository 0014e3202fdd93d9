"""This is the labeling loop of a field of tags."""

from dataclasses import replace

import numpy as np

from sslviz.arrays import Array
from sslviz.goals import Goals
from sslviz.graph import Graph
from sslviz.learners import Setup
from sslviz.learners.tags import TagBeliefs, TagEvidence, TagModel
from sslviz.log.tagging import Tagging
from sslviz.log.targets import AboutTag, Accuracy
from sslviz.loop.loop import Loop
from sslviz.loop.refits import thresholds
from sslviz.queries import tags as asking
from sslviz.result import Question
from sslviz.tag_result import TagResult


class TagLoop(Loop):
    """Its model learns all that it needs with each answer, so nothing runs in the background."""

    _model: TagModel | None = None
    _evidence: TagEvidence

    def adopt_refits(self) -> None:
        pass

    @property
    def fit_key(self) -> None:
        return None

    def goals(self) -> Goals:
        ledger, known = self.ledger, self._goals and self._goals.result
        if not known or known.state is not ledger.state or known.models is not self.models:
            beliefs = self._believe()
            setup = Setup(self.features, self.graph, {}, beliefs.weights)
            parts = ledger, self._dataset, self.graph, setup, beliefs, None
            self._goals = Goals(TagResult(*parts, models=self.models))
        elif known.ledger is not ledger:
            self._goals = Goals(replace(known, ledger=ledger))
        assert self._goals
        return self._goals

    def questions(self, count: int = 1) -> list[Question]:
        """While an earlier row may have a newer tag, every other question or so is about one."""
        goals = self.goals()
        if goals.leading and (asked := goals.leading.questions(count)) is not None:
            return asked
        situation, known = self._situation(), self._evidence.known
        nodes = asking.rank_tag_questions(situation, count, self._state.settings.strategy)
        reasons = dict.fromkeys(nodes.tolist(), asking.REASON)
        earlier = self._evidence.nodes[(2 * known.sum(axis=0) >= len(known)) & ~known.all(axis=0)]
        is_due = len(earlier) and situation.rng.random() < 0.5
        if is_due and (again := asking.second_look(situation, earlier)) is not None:
            reasons = {again: "", **reasons} | {again: asking.AGAIN}
        return [Question(self._row_of(node), reason) for node, reason in reasons.items()][:count]

    def value_of_asking(self) -> Array:
        return asking.worth_of_asking(self._situation())

    def expect(self, row: int) -> None:
        self.goals()
        assert self._model
        self._model.prepare(int(self.graph.node_of[row]))

    @property
    def _state(self) -> Tagging:
        assert isinstance(self.ledger.state, Tagging)
        return self.ledger.state

    def _believe(self) -> TagBeliefs:
        state, features = self._state, self.features
        if not self._model or self._model.features.graph is not features.graph:
            self._model = TagModel(features, self.seed or 0)
        self._evidence = evidence_of(state, features.graph)
        passed = (
            thresholds(len(self._evidence.nodes), informed=True) if state.settings.refit else []
        )
        by_f1 = aims_at_f1(state)
        return self._model.believe(self._evidence, features.weak, max(passed, default=0), by_f1)

    def _situation(self) -> asking.TagSituation:
        """Its randomness follows from the state, so the same state asks the same question."""
        result, state, graph = self.result(), self._state, self.graph
        assert isinstance(result, TagResult) and self._model
        # With no tag yet, a row of the matrix stands for those that the first answers will bring.
        is_open = np.tile(~graph.empty, (max(len(state.tags), 1), 1))
        is_open[:, self._evidence.nodes] = ~self._evidence.known if len(state.tags) else False
        is_open[:, graph.node_of[state.skipped]] = False
        if isinstance(state.target, AboutTag):
            is_open[state.tags != state.target.tag] = False
        rng = np.random.default_rng([self.seed or 0, int(np.count_nonzero(~is_open))])
        return asking.TagSituation(result.beliefs, self._model.ridge, is_open, rng)

    def _row_of(self, node: int) -> int:
        """Of several copies, ask about the one that has some of its tags already."""
        rows = self._state.pairs.rows
        begun = rows[self.graph.node_of[rows] == node]
        return int(begun[0] if len(begun) else self.graph.first_row[node])


def aims_at_f1(state: Tagging) -> bool:
    """A proof of accuracy counts errors, which are fewest if the likelier outcome is taken."""
    target = state.target.target if isinstance(state.target, AboutTag) else state.target
    return not isinstance(target, Accuracy)


def evidence_of(state: Tagging, graph: Graph) -> TagEvidence:
    """Copies share a node, where a tag that any of them has applies. Blank rows teach nothing."""
    rows, labels, *_ = state.pairs
    kept = np.flatnonzero(~graph.empty[graph.node_of[rows]])
    kept = kept[np.argsort(graph.node_of[rows[kept]], kind="stable")]
    nodes, starts = np.unique(graph.node_of[rows[kept]], return_index=True)
    labels, records = labels[kept].astype(np.int8), state.agreed[rows[kept]]
    since, latest = records["since"], records["at"]
    if len(nodes) < len(kept):
        labels, latest = np.maximum.reduceat(labels, starts), np.maximum.reduceat(latest, starts)
        since = np.minimum.reduceat(since, starts)
    return TagEvidence(state.tags, nodes, np.ascontiguousarray(labels.T), since, latest)
