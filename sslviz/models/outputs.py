"""This module has a network's two outputs: a softmax for classes, and sigmoids for tags.

A row of p holds one or more distributions side by side, and the objective sums over them all.
Its first K columns belong to the K logits.
"""

import numpy as np

from sslviz.arrays import Array


class Softmax:
    """A row of p (n, K) is one distribution over the classes."""

    columns_per_logit = 1

    def log_p(self, logits: Array) -> Array:
        """Return log p, for which `logits` (n, K) may be overwritten."""
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return logits

    def totals(self, values: Array) -> Array:
        """Return for each entry of `values`, which are laid out like p, its distribution's sum."""
        return values.sum(axis=1, keepdims=True)

    def outcomes(self, p: Array) -> int:
        """Return the number of outcomes in one distribution."""
        return p.shape[1]

    def first_logits(self, targets: Array) -> Array | float:
        """Return the logits (K,) around which a new network starts."""
        return 0.0

    def cases(self, chances: Array, targets: Array) -> Array:
        """Return a row for each distribution in `chances` (n, K) that has a target."""
        return chances


class Sigmoids:
    """A row of p (n, 2K) has the chance that each tag applies, and then that each does not.

    So a tag is a softmax of two classes, whose second logit is 0. A pair of a row and a tag is
    unknown if both of its targets are 0.
    """

    columns_per_logit = 2

    def log_p(self, logits: Array) -> Array:
        log_applies = np.minimum(logits, 0) - np.log1p(np.exp(-np.abs(logits)))
        return np.hstack([log_applies, log_applies - logits])

    def totals(self, values: Array) -> Array:
        count = values.shape[1] // 2
        sums = values[:, :count] + values[:, count:]
        return np.hstack([sums, sums])

    def outcomes(self, p: Array) -> int:
        return 2

    def first_logits(self, targets: Array) -> Array | float:
        """Start at each tag's odds, or hidden units would saturate to say that tags are rare."""
        applying, others = np.split(targets.sum(axis=0) + 0.5, 2)
        return np.log(applying / others)

    def cases(self, chances: Array, targets: Array) -> Array:
        known = chances[self.totals(targets)[:, : chances.shape[1]] > 0]
        return np.column_stack([known, 1 - known])


Output = Softmax | Sigmoids
SOFTMAX, SIGMOIDS = Softmax(), Sigmoids()
OUTPUTS: dict[str, Output] = {"softmax": SOFTMAX, "sigmoid": SIGMOIDS}
