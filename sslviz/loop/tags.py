"""This is the labeling loop of a field of tags."""

import numpy as np

from sslviz.arrays import Array
from sslviz.goals import Goals
from sslviz.graph import Graph
from sslviz.learners import Setup
from sslviz.learners.tags import TagEvidence, TagModel
from sslviz.log.tagging import Tagging
from sslviz.log.targets import AboutTag
from sslviz.loop.loop import Loop
from sslviz.queries.tags import REASON, errors_saved_by_tags, rank_tag_questions
from sslviz.result import Question
from sslviz.tag_result import TagResult


class TagLoop(Loop):
    """Its learners follow each answer in closed form, so it has no refits."""

    _model: TagModel | None = None

    def adopt_refits(self) -> None:
        pass

    @property
    def fit_key(self) -> None:
        return None

    def goals(self) -> Goals:
        ledger, known = self.ledger, self._goals and self._goals.result
        if not known or known.ledger is not ledger:
            features = self.features
            if not self._model or self._model.features is not features:
                self._model = TagModel(features, self.seed or 0)
            is_same = isinstance(known, TagResult) and known.state is ledger.state
            beliefs = known.beliefs if known and is_same else self._model.believe(self._evidence())
            setup = Setup(features, self.graph, {}, beliefs.weights)  # type: ignore[union-attr]
            self._goals = Goals(TagResult(ledger, self._dataset, self.graph, setup, beliefs, None))  # type: ignore[arg-type]
        assert self._goals
        return self._goals

    def questions(self, count: int = 1) -> list[Question]:
        goals = self.goals()
        if goals.leading and (asked := goals.leading.questions(count)) is not None:
            return asked
        result, rng = self._result, self._randomness()
        nodes = rank_tag_questions(result.beliefs, self._open_pairs(), count, rng)
        return [Question(int(row), REASON) for row in self.graph.first_row[nodes]]

    def value_of_asking(self) -> Array:
        return errors_saved_by_tags(self._result.beliefs, self._open_pairs(), self._randomness())

    def expect(self, row: int) -> None:
        assert self._model
        self._model.prepare(int(self.graph.node_of[row]))

    @property
    def _result(self) -> TagResult:
        result = self.result()
        assert isinstance(result, TagResult)
        return result

    def _evidence(self) -> TagEvidence:
        assert isinstance(self.ledger.state, Tagging)
        return evidence_of(self.ledger.state, self.graph)

    def _open_pairs(self) -> Array:
        """Return (K, m) the tags that an answer at each node would decide, or only the goal's."""
        state, graph, evidence = self._result.state, self.graph, self._evidence()
        # With no tag yet, a row of the matrix stands for those that the first answers will bring.
        is_open = np.tile(~graph.empty, (max(len(state.tags), 1), 1))
        is_open[:, evidence.nodes] = evidence.labels < 0 if len(state.tags) else False
        is_open[:, graph.node_of[state.skipped]] = False
        if isinstance(state.target, AboutTag):
            is_open[state.tags != state.target.tag] = False
        return is_open


def evidence_of(state: Tagging, graph: Graph) -> TagEvidence:
    """Copies share a node, where a tag that any of them has applies."""
    rows, labels, *_ = state.pairs
    linked = ~graph.empty[graph.node_of[rows]]
    nodes, places = np.unique(graph.node_of[rows[linked]], return_inverse=True)
    by_node = np.full((len(nodes), len(state.tags)), -1, np.int8)
    np.maximum.at(by_node, places, labels[linked])
    return TagEvidence(state.tags, nodes, by_node.T)
