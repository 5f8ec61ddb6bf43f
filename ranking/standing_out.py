"""Scores against the holder's own average, which is what liking and disliking are measured from."""

import numpy as np
from scipy.special import ndtr

from ranking.arrays import Indices, Matrix, Vector
from ranking.belief import Belief

YARDSTICK = 40  # items that stand in for a large board in the uncertainty of its average


def relative_means(belief: Belief, criterion: str, person: str | None) -> Vector:
    """For every item, retired ones too, its score less the average of the active ones."""
    layout = belief.layout
    mean = belief.mean(person, layout.on(criterion, np.arange(len(layout.items))))
    return mean - mean[layout.active].mean()


def relative_moments(
    belief: Belief, criterion: str, person: str | None, items: Indices
) -> tuple[Vector, Matrix]:
    """Mean and covariance of the same, for a few items."""
    yardstick = spread_over(belief.layout.listed(), YARDSTICK)
    needed = np.union1d(items, yardstick)
    covariance = belief.moments(person, belief.layout.on(criterion, needed))[1]
    contrast = (items[:, None] == needed) - np.isin(needed, yardstick) / len(yardstick)
    return relative_means(belief, criterion, person)[items], contrast @ covariance @ contrast.T


def chance_above(mean: Vector, covariance: Matrix, level: float = 0) -> Vector:
    return ndtr((mean - level) / np.sqrt(np.maximum(np.diag(covariance), 1e-12)))


def mentions(belief: Belief, criterion: str, person: str | None) -> Indices:
    """For every item, the answers and ratings on it: one person's, or with None anybody's."""
    everything = belief.layout.on(criterion, np.arange(len(belief.layout.items)))
    return np.add(*belief.evidence(person, everything))


def highest(values: Vector, among: Indices, most: int) -> Indices:
    """Ties keep the board's order."""
    return among[np.argsort(-values[among].round(9), kind="stable")[:most]]


def spread_over(items: Indices, most: int) -> Indices:
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(np.intp)]
