"""This module runs the learners on a field of tags, and turns their scores into beliefs."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.special import expit, logit

from sslviz.arrays import Array, Matrix
from sslviz.learners.features import Features, WeakLabels
from sslviz.learners.forest import MOST_LABELS, Forest, Seedling
from sslviz.learners.harmonic import FAR
from sslviz.learners.kernel import variances
from sslviz.learners.kernel_ridge import KernelRidge, most_labels
from sslviz.learners.linear import fit_linear, predict_linear
from sslviz.learners.tags.evidence import Shares, TagEvidence
from sslviz.learners.tags.hints import Hint, Hints, find_hints
from sslviz.learners.tags.ridge import CentredKernel, TagRidge
from sslviz.learners.tags.stacking import Term, Usual, cuts_by_tag, fit_weights, learners_shares
from sslviz.propagation.soft import SoftSolution
from sslviz.table.cells import spread

T = TypeVar("T")

LEAK = 0.02
"""Neighbours share some tags and not others, so a tag spreads less far than a class."""
FIRST_PENALTY, LINEAR_PENALTY = 0.3, 1.0
SUREST = 11.0
"""No prediction has larger log odds than these."""
EVEN, BY_SHARE = Usual(0.5, 1), Usual(0.3, 0.4)
BY_RIDGE, BY_GRAPH, BY_FOREST = Usual(7, 3), Usual(0.5, 2), Usual(3, 3)
"""Their scores are near 0 or 1, and are taken about a half. A forest takes from the ridge's."""


@dataclass(frozen=True, eq=False)
class TagBeliefs:
    classes: Array  # (K,) the tags' IDs, ascending
    probabilities: Array  # (K, m) that each tag applies
    applies: Array  # (K, m) whether it is predicted
    reached: Array  # (m,) whether there is a prediction
    weights: Mapping[str, float]
    """Each learner carries the predictions so far, by its name in `LEARNERS`."""
    converged: bool = True

    @property
    def confidence(self) -> Array:
        """Return (m,) the probability that all of a node's predictions are right."""
        right = np.where(self.applies, self.probabilities, 1 - self.probabilities)
        return right.prod(axis=0) * self.reached


class TagModel:
    """Its beliefs follow from its arguments alone. It keeps what it can from one to the next."""

    ridge: TagRidge | None = None
    """This belongs to the latest beliefs, and knows what another answer would teach."""

    def __init__(self, features: Features, seed: int) -> None:
        self.features, self._seed = features, seed
        self._kept: dict[str, tuple[Hashable, Any]] = {}

    def prepare(self, node: int) -> None:
        """Start on the work that an answer about this node will need."""
        self._solution.solver.prepare(node)

    def believe(
        self, evidence: TagEvidence, weak: WeakLabels, settled: int = 0, by_f1: bool = True
    ) -> TagBeliefs:
        """The first `settled` nodes choose the penalty and grow the trees, as a refit would.

        Tags are predicted where that gives the best F1, or else where they are likelier than not.
        """
        graph, tags = self.features.graph, evidence.tags
        if not len(tags) or graph.empty.all():
            self.ridge, none = None, np.zeros((len(tags), graph.size), np.float32)
            return TagBeliefs(tags, none, none > 0, ~graph.empty & bool(len(evidence.nodes)), {})
        hints = self._keep(
            "hints", (weak, tags.tobytes()), lambda: find_hints(weak, self.features, tags)
        )
        early = evidence.take(evidence.order[:settled]).lasting()
        odds, weights = self._log_odds(evidence, hints, early)
        reached = ~graph.empty & (hints.reached | bool(len(evidence.nodes)))
        chances = expit(np.clip(odds, -SUREST, SUREST, out=odds), out=odds)
        is_open = reached.copy()
        is_open[evidence.nodes[np.all(evidence.known, axis=0)]] = False
        some = np.flatnonzero(is_open)[spread(int(is_open.sum()), 5000)]
        cut = cuts_by_tag(chances[:, some]) if by_f1 and len(some) else 0.5
        converged = self._solution.solver.converged
        return TagBeliefs(tags, chances, (chances > cut) & reached, reached, weights, converged)

    def _log_odds(
        self, evidence: TagEvidence, hints: Hints, early: TagEvidence
    ) -> tuple[Array, dict[str, float]]:
        """Return the log odds (K, m) and the learners' shares in them.

        The ridge is linear in its targets, so all its terms are summed before it scores the nodes.
        """
        places, older = self._support(evidence)
        shares = evidence.shares(hints.shares)
        support, own = evidence.take(places), shares.left_out[:, places]
        penalty, forest = self._keep("refit", _key(early), lambda: self._refit(early))
        ridge = self.ridge = TagRidge(self._kernel, support.nodes, support.known, penalty)
        every = hints.each + self._keep("older", _key(older), lambda: self._learn_from(older))

        scored = {"harmonic": (*self._spread(evidence, shares, places), BY_GRAPH)}
        by_ridge = BY_RIDGE
        if forest:
            scored["forest"] = (*_by_forest(forest, evidence, shares, places), BY_FOREST)
            by_ridge = Usual(BY_RIDGE.weight - BY_FOREST.weight, BY_RIDGE.leeway)
        surprises = ridge.surprises(support.applies) - own * ridge.surprises(np.ones_like(own))
        terms = [
            Term(None, np.ones(1, np.float32), EVEN),
            Term(None, logit(own), BY_SHARE),
            Term("kernel-ridge", support.applies - surprises - 0.5, by_ridge),
            *(Term(name, left_out - 0.5, usual) for name, (_, left_out, usual) in scored.items()),
        ]
        for hint in every:
            labeled = hint.scores[:, support.nodes]
            terms.append(Term(hint.learner, labeled, hint.direct))
            terms.append(Term(hint.learner, ridge.surprises(labeled), hint.fading))
        weights = fit_weights(terms, support.applies, support.unselected)

        even, by_share, slope, *others = weights.tolist()
        share, targets = shares.overall, slope * (support.applies - shares.overall)
        odds = np.zeros((len(share), self.features.graph.size), np.float32)
        odds += even + by_share * logit(share) + slope * (share - 0.5)
        for (scores, *_), weight in zip(scored.values(), others, strict=False):
            odds += weight * (scores - 0.5)
        pairs = np.reshape(others[len(scored) :], (-1, 2)).tolist()
        for hint, (direct, fading) in zip(every, pairs, strict=True):
            odds += (direct + fading) * hint.scores
            targets -= fading * hint.scores[:, support.nodes]
        odds += ridge.predict(targets)
        if len(places) > 2 and (found := learners_shares(terms, weights)):
            return odds, found
        speaking = [hint.learner for hint in every] + ["kernel-ridge"] * len(places)
        return odds, dict.fromkeys(speaking[:1], 1.0)

    def _support(self, evidence: TagEvidence) -> tuple[Array, TagEvidence]:
        """Return the places of the nodes that the ridge has room for, and the older ones.

        They grow old in batches, so that what is learned from them lasts for many answers. The
        ridge also takes a batch of older ones that have been answered again.
        """
        most, order = most_labels(self.features), evidence.order
        order = order[np.argsort(evidence.unselected[:, order].any(axis=0), kind="stable")]
        batch = most // 4
        count = max(len(order) - most + batch - 1, 0) // batch * batch
        older = order[:count]
        again = older[evidence.latest[older] > evidence.since[older]]
        again = again[np.argsort(-evidence.latest[again], kind="stable")[:batch]]
        return np.sort(np.r_[order[count:], again]), evidence.take(older).lasting()

    def _learn_from(self, older: TagEvidence) -> list[Hint]:
        """A linear model of the older labels is a hint, which the newer ones judge and correct."""
        if not len(older.nodes):
            return []
        columns, linear = self.features.columns, self._kernel.plain.linear
        blocks: list[Matrix] = [] if linear is None else [linear]
        if isinstance(columns, np.ndarray):
            scale = np.float32(variances(columns).sum() or 1) ** -0.5
            blocks.append((columns - columns.mean(axis=0)) * scale)
        targets = older.known * (older.applies - older.shares().overall)
        slopes = fit_linear([block[older.nodes] for block in blocks], targets.T, LINEAR_PENALTY)
        scores = np.ascontiguousarray(predict_linear(blocks, slopes).T)
        scores -= scores.mean(axis=1, keepdims=True)
        return [Hint("kernel-ridge", scores, Usual(0, 4), Usual(4, 4))]

    def _refit(self, early: TagEvidence) -> tuple[float, Forest | None]:
        if len(early.nodes) < 2:
            return FIRST_PENALTY, None
        features, seed = self.features.helped_by(self._telling_columns(early)), self._seed
        penalty = KernelRidge.fit(features, early.for_classes(early.shares().overall), seed).penalty
        if not Forest.usual_weight(features, ()):
            return penalty, None
        some = early.take(np.argsort(-early.known.sum(axis=0), kind="stable")[:MOST_LABELS])
        return penalty, Forest(features, Seedling(some.nodes, some.applies.T.astype(int), seed))

    def _telling_columns(self, early: TagEvidence) -> tuple[str, ...]:
        graph, side = self.features.graph, self.features.side
        if side is None:
            return ()
        labels = np.full((len(early.tags), graph.size), -1, np.int8)
        labels[:, early.nodes] = early.labels
        return side.telling(graph.first_row[~graph.empty], labels[:, ~graph.empty])

    def _spread(self, evidence: TagEvidence, shares: Shares, places: Array) -> tuple[Array, Array]:
        """Return the graph's scores at all nodes (K, m), and left out at the `places`.

        Where a tag applies and where it is known spread side by side. A score is their ratio,
        and falls back to the tag's share where little is known.
        """
        targets = np.stack([evidence.applies, evidence.known], axis=1, dtype=np.float32)
        self._solution.update(evidence.nodes, targets.reshape(2 * len(targets), -1))
        values = self._solution.values
        far = FAR * values[1::2].mean(axis=1, keepdims=True) + 1e-6

        def ratio(values: Array, share: Array) -> Array:
            return (values[::2] + far * share) / (np.maximum(values[1::2], 0) + far)

        left_out = self._solution.left_out(evidence.nodes[places])
        return ratio(values, shares.overall), ratio(left_out, shares.left_out[:, places])

    def _keep(self, name: str, key: Hashable, make: Callable[[], T]) -> T:
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = key, make()
        return self._kept[name][1]

    @cached_property
    def _kernel(self) -> CentredKernel:
        return CentredKernel(self.features, self._seed)

    @cached_property
    def _solution(self) -> SoftSolution:
        return SoftSolution(self.features.graph.weights, LEAK)


def _by_forest(
    forest: Forest, evidence: TagEvidence, shares: Shares, places: Array
) -> tuple[Array, Array]:
    read = evidence.for_classes(shares.overall)
    return forest.opinion(read).scores, forest.left_out(read).scores[:, places]


def _key(evidence: TagEvidence) -> Hashable:
    return evidence.nodes.tobytes(), evidence.labels.tobytes()
