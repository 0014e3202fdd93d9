"""This module fits each learner, and weighs them all by answers that they have not seen."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.learners.calibration import LeftOut
from sslviz.learners.combiner import pool, weigh, worthwhile
from sslviz.learners.features import Features
from sslviz.learners.fit import LEARNERS, WEAK
from sslviz.learners.harmonic import Harmonic
from sslviz.learners.learner import Evidence, Learner, Opinion, Sample
from sslviz.learners.scores import as_left_out, foreseeable
from sslviz.learners.setup import FULL_TRUST, pooled_prior
from sslviz.propagation import Prior

LEAST_TRUST = 0.3
"""A prior with less trust than this would bring more noise than knowledge."""


class Verdict(NamedTuple):
    """This is what the labels say of the learners."""

    trusts: dict[str, float]
    weights: dict[str, float]
    learners: dict[str, Learner]
    held_out: LeftOut
    helpful: tuple[str, ...]
    """The learners were given these of the side columns."""


def judge(features: Features, labels: Array, seed: int, earlier: Array | None = None) -> Verdict:
    """Weigh the weak learners into a prior, and then all learners, as they start from that."""
    features = features.helped_by(features.telling_columns(labels))
    sample, plain = Sample.of(features, labels, seed), Evidence(features.graph, labels)
    trusts = _trusts(features, sample)
    weak = {name: WEAK[name](features, WEAK[name].fit(features, plain, seed)) for name in trusts}
    # The weak learners have now seen the labels, so only what they said before can be judged.
    prior = pooled_prior({name: each.zero_shot for name, each in weak.items()}, trusts)
    evidence, sample = replace(plain, prior=prior), sample.given(prior)
    older = evidence if earlier is None else replace(evidence, labels=earlier)
    usual = {name: kind.usual_weight(features, trusts) for name, kind in LEARNERS.items()}
    learners: dict[str, Learner] = {
        name: kind(features, kind.fit(features, older if kind is Harmonic else evidence, seed))
        for name, kind in LEARNERS.items()
        if usual[name] and name not in WEAK
    }
    learners |= weak
    opinions = {
        n: each.held_out(evidence, sample, seed) for n, each in learners.items() if usual[n]
    }
    small = sample.evidence
    weights = weigh(opinions, usual, small.targets, foreseeable(small))
    if max(weights, key=weights.__getitem__) == "harmonic":
        # It leads even on the sample, and unlike the others it gains from every further point.
        weights["harmonic"] *= max(int(np.sum(~features.graph.empty)) / len(sample.nodes), 1) ** 0.5
    weights = worthwhile(weights)
    pooled = pool((opinions[name], weight) for name, weight in weights.items())
    held_out = as_left_out(pooled, small)._replace(nodes=sample.labeled)
    return Verdict(trusts, weights, learners, held_out, features.helpful)


def _trusts(features: Features, sample: Sample) -> dict[str, float]:
    """Judge each weak learner as the prior of harmonic propagation, against an even prior."""
    usual = {name: trust for name, kind in WEAK.items() if (trust := kind.usual_trust(features))}
    if not usual:
        return {}
    priors = {
        name: WEAK[name](features, None).zero_shot._replace(trust=FULL_TRUST) for name in usual
    }
    classes = features.weak.classes
    even = np.broadcast_to(np.float32(1 / len(classes)), (len(classes), features.graph.size))
    priors = {"": Prior(classes, even, FULL_TRUST), **priors}
    evidence = {name: sample.given(prior).evidence for name, prior in priors.items()}
    opinions = {name: Harmonic(features, None).left_out(each) for name, each in evidence.items()}

    def trusted(among: dict[str, Opinion]) -> dict[str, float]:
        weights = weigh(among, usual | {"": 1}, evidence[""].targets, foreseeable(evidence[""]))
        weights = worthwhile(weights)
        return weights if weights.pop("") < 1 - LEAST_TRUST else {}

    # The patterns in useless guesses are nearly even, and would share the even prior's weight.
    trusts = trusted({name: each for name, each in opinions.items() if name != "guess-patterns"})
    return trusted(opinions) if "guesses" in trusts and "guess-patterns" in opinions else trusts
