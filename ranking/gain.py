"""What each question is expected to do for the group's order.

An answer removes some variance from every difference of two group scores. That lowers the chance
of having the pair the wrong way round in proportion to the difference's density at zero. The gain
is the sum over all pairs on all criteria: the expected number of pairs put right.
"""

import numpy as np

from ranking.arrays import Indices, Matrix, Vector
from ranking.gaussian import View, difference_variance
from ranking.group import GroupView
from ranking.hyperparameters import Habits
from ranking.likelihood import information

TOP_LEAN = 0.1
SHARPNESS = 1.0  # 0.5 would be the density itself, but only part of the doubt will ever be removed
FINALISTS = 450  # questions whose information is worked out in full


class Stakes:
    """How much the variance of each pair's difference matters to the group's order."""

    def __init__(self, group: GroupView, criteria: int) -> None:
        self.group, self.criteria = group, criteria
        mean = group.mean.reshape(criteria, -1)
        variance = difference_variance(_diagonal_blocks(group.covariance, criteria))
        gap = mean[:, :, None] - mean[:, None, :]
        density = np.exp(-SHARPNESS * gap**2 / variance) / np.sqrt(8 * np.pi * variance)
        # Pairs near the top count for more, and more so as it becomes clear where the top is.
        height = np.exp(
            TOP_LEAN
            * (mean - mean.mean(axis=1, keepdims=True))
            / np.sqrt(variance.mean() + mean.var())
        )
        density *= (height[:, :, None] + height[:, None, :]) / (2 * height.mean())
        diagonal = np.arange(mean.shape[1])
        density[:, diagonal, diagonal] = 0
        density[:, diagonal, diagonal] = -density.sum(axis=2)
        self.laplacian = -density.astype(group.covariance.dtype)  # criteria x items x items

    def gains(
        self, position: int, member: View, habits: Habits, answerable: Matrix
    ) -> tuple[Indices, Vector]:
        """One member's best questions, as flat indices of `answerable`, and their gains.

        `answerable` (criteria x items x items) is the chance of an answer; 0 bars a question.
        """
        criteria, items = self.laplacian.shape[:2]
        moves = self.group.covariance_with(position, member)
        weighted = (self.laplacian @ moves.reshape(criteria, items, -1)).reshape(moves.shape)
        by_criterion = moves.T.reshape(criteria, items, -1)
        reach = by_criterion @ weighted.T.reshape(by_criterion.shape).transpose(0, 2, 1)
        worth = (difference_variance(reach) * answerable).ravel()
        variance = difference_variance(_diagonal_blocks(member.covariance, criteria)).ravel()
        variance += habits.noise**2

        candidates = np.flatnonzero(worth)
        mean = member.mean
        gap = mean[candidates // items] - mean[candidates // items**2 * items + candidates % items]
        if len(candidates) > FINALISTS:
            spread = variance[candidates]
            rough = worth[candidates] / (spread + np.maximum(np.abs(gap) - habits.clear, 0) ** 2)
            best = np.argpartition(-rough, FINALISTS)[:FINALISTS]
            candidates, gap = candidates[best], gap[best]
        return candidates, worth[candidates] * information(gap, variance[candidates], habits)


def _diagonal_blocks(covariance: Matrix, criteria: int) -> Matrix:
    """Covariances within each criterion; criteria x items x items."""
    items = len(covariance) // criteria
    return np.einsum("cicj->cij", covariance.reshape(criteria, items, criteria, items))
