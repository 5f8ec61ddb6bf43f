"""The Gaussian prior of the shared scores and of each member's taste.

Both covariances are a Kronecker product, criteria by items. Each criterion has one coordinate
more than there are items: the *anchor*, which is the score that a member would give the board's
average rating. A rating is then a difference of two coordinates, just as an answer is.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.linalg import block_diag

from ranking.arrays import Matrix, Vector
from ranking.features import Features
from ranking.hyperparameters import Correlation, Hyperparameters

SHARED_ANCHOR_VARIANCE = 0.2
PERSONAL_ANCHOR_VARIANCE = 0.5
SINGLE_PRECISION_FROM = 400  # coordinates; halves the time and memory of a big board


def unexplained(explained: Any, described: Any) -> Any:
    """Share of each item's variance that its attributes leave open. NumPy or PyTensor."""
    return 1 - explained * described


def block_shares(usual: Any, relevance: Any) -> Any:
    """How the explained variance is split between blocks of features. NumPy or PyTensor."""
    weights = usual * relevance
    return weights / (weights.sum() + 1e-12)


class Prior:
    def __init__(
        self,
        items: Sequence[str],
        criteria: Sequence[str],
        features: Features,
        hyperparameters: Hyperparameters,
    ) -> None:
        self.features, self.hyperparameters = features, hyperparameters
        self.shape = len(criteria), len(items) + 1
        self.size = self.shape[0] * self.shape[1]
        self.dtype = np.float32 if self.size >= SINGLE_PRECISION_FROM else np.float64
        usual = hyperparameters.usual_correlation
        self.shared_correlation = _correlation(criteria, hyperparameters.shared_correlation, usual)
        self.taste_correlation = _correlation(criteria, hyperparameters.taste_correlation, usual)
        self.loadings = _loadings(items, hyperparameters)  # items x factors
        self.block_shares: Vector = block_shares(
            np.array([block.weight for block in features.blocks]),
            np.array([hyperparameters.relevance.get(block.name, 1) for block in features.blocks]),
        )
        self.changed_at = np.array(  # for each coordinate, when its score last jumped
            [
                hyperparameters.changes.get(item, {}).get(criterion, -np.inf)
                for criterion in criteria
                for item in (*items, "")
            ]
        )
        self.taste = self._across_criteria(
            self.taste_correlation, block_diag(self.taste_covariance(), PERSONAL_ANCHOR_VARIANCE)
        )

    def shared_covariance(self) -> Matrix:
        """Of the shared scores on any one criterion; items x items."""
        return self.hyperparameters.shared * self._kernel(self.hyperparameters.shared_explained)

    def taste_covariance(self) -> Matrix:
        """Of one member's taste on any one criterion; items x items."""
        own = self._kernel(self.hyperparameters.taste_explained)
        if not self.loadings.size:
            return (1 - self.hyperparameters.shared) * own
        explained = (self.loadings**2).sum(axis=1).mean()
        factors = self.loadings @ self.loadings.T
        return (1 - self.hyperparameters.shared) * (max(1 - explained, 0.05) * own + factors)

    def weight_variances(self) -> tuple[Vector, Vector]:
        """Of each feature's weight: in the shared scores, and in one member's taste."""
        learned, shares = self.hyperparameters, self.block_shares[self.features.block_of]
        own = max(1 - (self.loadings**2).sum(axis=1).mean(), 0.05)
        return (
            learned.shared * learned.shared_explained * shares,
            (1 - learned.shared) * own * learned.taste_explained * shares,
        )

    def shared_precision(self) -> Matrix:
        """Inverse covariance of all the shared coordinates."""
        covariance = block_diag(self.shared_covariance(), SHARED_ANCHOR_VARIANCE)
        return self._across_criteria(
            np.linalg.inv(self.shared_correlation), np.linalg.inv(covariance)
        )

    def _kernel(self, explained: float) -> Matrix:
        features = self.features
        weighted = features.values * (explained * self.block_shares[features.block_of])
        return weighted @ features.values.T + np.diag(unexplained(explained, features.described))

    def _across_criteria(self, between: Matrix, within: Matrix) -> Matrix:
        return np.kron(between.astype(self.dtype), within.astype(self.dtype))


def _correlation(criteria: Sequence[str], learned: Correlation, usual: float) -> Matrix:
    matrix = np.array(
        [[1 if a == b else learned.get(a, {}).get(b, usual) for b in criteria] for a in criteria]
    ).reshape(len(criteria), len(criteria))
    # Learned and usual entries need not fit together once a criterion has been added.
    sizes, directions = np.linalg.eigh(matrix)
    matrix = directions * np.maximum(sizes, 0.03) @ directions.T
    sd = np.sqrt(np.diag(matrix))
    return matrix / np.outer(sd, sd)


def _loadings(items: Sequence[str], hyperparameters: Hyperparameters) -> Matrix:
    none = [0.0] * len(next(iter(hyperparameters.loadings.values()), []))
    rows = [hyperparameters.loadings.get(item, none) for item in items]
    return np.array(rows).reshape(len(items), len(none))
