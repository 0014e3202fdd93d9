"""This module computes the expected error, after Zhu, Lafferty and Ghahramani (2003).

    risk(k) = Σ_c F_kc Σ_i (1 - max_c' F⁺(k, c)_ic'),    F⁺(k, c) = F + N_k (e_c - F_k)ᵀ

where N_k = G[:, k] / G[k, k] is how far each node follows a label at k.
"""

from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.propagation.textbook import check_graph, harmonic, laplacian
from sslviz.queries.situation import Situation

MOST_ROWS = 20_000
"""The textbook form inverts a dense matrix, which takes 3 GB at this size."""
BLOCK = 1 << 17
ANSWERS_TRIED = 3


def expected_error(W: Any, y: Any) -> Array:
    """Return the number of errors (n,) expected after asking about each row; NaN if labeled.

    `W` and `y` are as for `harmonic`, and the best question is `np.nanargmin` of the result.
    In a component with no label all classes are equally likely, and one answer settles it.
    """
    W, y = check_graph(W, y)
    unlabeled = np.flatnonzero(y < 0)
    if len(unlabeled) == len(y):
        raise InputError("y holds no label, so there is no class to be wrong about. Label a row.")
    if len(unlabeled) > MOST_ROWS:
        raise InputError(
            f"{len(unlabeled):,} unlabeled rows are more than the {MOST_ROWS:,} that the exact "
            "expected error can hold. Use Labeler, which estimates it at any size."
        )
    F = harmonic(W, y)[unlabeled]
    reached = ~np.isnan(F[:, 0])
    F[~reached] = 1 / F.shape[1]

    components = connected_components(W, directed=False)[1][unlabeled]
    influence = (components[:, None] == components).astype(float)
    G = np.linalg.inv(laplacian(W)[unlabeled[reached]][:, unlabeled[reached]].toarray())
    influence[np.ix_(reached, reached)] = (G / G.diagonal()).T

    risk = np.full(len(y), np.nan)
    risk[unlabeled] = len(F) - _expected_peaks(F.T, influence).sum(axis=1)
    return risk


def _expected_peaks(values: Array, influence: Array) -> Array:
    """Return the mean (asked, nodes) over the answers of each node's largest value afterwards.

    `values` (K, nodes) is F, and `influence` (nodes, nodes) is N. With B = F - N F_k,
    the answer c leaves max(max B, B_c + N), because N ≥ 0. So a node costs K steps and not K².
    """
    peaks = np.empty_like(influence)
    for start in range(0, len(influence), step := max(1, BLOCK // max(values.size, 1))):
        block = slice(start, start + step)
        after = influence[block] * values[:, block, None]
        np.subtract(values[:, None, :], after, out=after)
        unhelped = after.max(axis=0)
        after += influence[block]
        np.maximum(after, unhelped, out=after)
        peaks[block] = np.einsum("kc,kcn->cn", values[:, block], after)
    return peaks


def errors_saved(situation: Situation, candidates: Array, sample_size: int) -> Array:
    """Return how many errors each candidate's answer should save, judged on `sample_size` nodes.

    F is the beliefs' probabilities as far as anything reaches. The rest is spread evenly over the
    known classes and one that is unseen. So a region that no label reaches carries risk, and new
    classes are found. The cost does not grow with the classes: a node can only keep one of its
    two likeliest or take the answer, and all unlikely answers are taken as one.
    """
    solution, beliefs = situation.solution, situation.beliefs
    nodes, weights = situation.evaluation_sample(sample_size)
    chances, reach = beliefs.probabilities, beliefs.reach[nodes]
    asked = chances[:, candidates] * beliefs.reach[candidates]
    unknown = (1 - beliefs.reach[candidates, None]) / (len(asked) + 1)
    influence = solution.solver.covariances(candidates, nodes).astype(np.float32)
    influence /= solution.solver.variances(candidates)[:, None]

    # The even shares are left out of the values, which they would drown in single precision.
    leaders = beliefs.leaders[:, nodes]
    leading, unhelped = chances[leaders, nodes] * reach, np.zeros_like(influence)
    for places, values in zip(leaders, leading, strict=True):
        np.maximum(unhelped, values - influence * asked.T[:, places], out=unhelped)
    gains, unlikely = -influence * unknown - leading[0], np.ones_like(unknown)
    for answers in np.argsort(-asked, axis=0, kind="stable")[:ANSWERS_TRIED]:
        own = asked[answers, np.arange(len(candidates)), None]
        helped = _among(chances, answers, nodes) * reach + influence * (1 - own)
        gains += (own + unknown) * np.maximum(unhelped, helped)
        unlikely -= own + unknown
    gains += unlikely * np.maximum(unhelped, influence)
    # A candidate's own gain is large and known, so it must not depend on the draw.
    gains[candidates[:, None] == nodes] = 0
    doubt = 1 - asked.max(axis=0) - unknown[:, 0]
    return gains @ weights + solution.graph.counts[candidates] * doubt


def _among(chances: Array, places: Array, nodes: Array) -> Array:
    """Return chances[places][:, nodes], copying no whole row and gathering each class once."""
    distinct, each = np.unique_inverse(places)
    return np.array([chances[place].take(nodes) for place in distinct])[each]
