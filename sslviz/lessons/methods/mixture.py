"""This module fits one Gaussian per class to labeled and unlabeled points, by EM."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from sslviz.arrays import Array

LEAST_SPREAD = 0.04
"""Without this floor on its standard deviation, a Gaussian on one point is infinitely likely."""


class Mixture(NamedTuple):
    """A mixture has one component for each class that has labels, in ascending order."""

    priors: Array  # (K,)
    means: Array  # (K, d)
    axes: Array  # (K, d, d), the eigenvectors of each covariance, one per column
    spreads: Array  # (K, d), the standard deviation along each axis

    def log_joint(self, X: Array) -> Array:
        """Return log p(x, class), of shape (n, K)."""
        z = (X - self.means[:, None]) @ self.axes / self.spreads[:, None]
        volume = np.log(np.sqrt(2 * np.pi) * self.spreads).sum(axis=1)
        return np.log(self.priors) - volume - (z**2).sum(axis=2).T / 2

    def posterior(self, X: Array) -> Array:
        return softmax(self.log_joint(X), axis=1)


def expectation_maximization(X: Array, y: Array) -> Iterator[tuple[Mixture, float]]:
    """Yield the supervised fit, then each round's for ever, with its mean log likelihood."""
    given = y[:, None] == np.unique(y[y >= 0])
    possible = given | (y < 0)[:, None]
    memberships = given.astype(float)
    while True:
        mixture = _maximize(X, memberships)
        joint = np.where(possible, mixture.log_joint(X), -np.inf)
        yield mixture, float(logsumexp(joint, axis=1).mean())
        memberships = softmax(joint, axis=1)


def _maximize(X: Array, memberships: Array) -> Mixture:
    """Do the M-step. Clipping the eigenvalues is exact under the floor, so EM stays monotone."""
    masses = memberships.sum(axis=0)
    means = memberships.T @ X / masses[:, None]
    gaps = X - means[:, None]
    variances, axes = np.linalg.eigh(np.einsum("nk,kni,knj->kij", memberships / masses, gaps, gaps))
    spreads = np.sqrt(np.maximum(variances, LEAST_SPREAD**2))
    return Mixture(masses / masses.sum(), means, axes, spreads)
