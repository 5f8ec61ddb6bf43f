"""How an answer or a rating follows from a member's scores.

A member perceives the difference of two scores with Gaussian noise, and taps the key whose
interval it falls in, or with a small chance any key at all. Functions that take `Any` serve both
NumPy and PyTensor.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

from ranking.arrays import Matrix, Vector
from ranking.hyperparameters import Habits
from ranking.observations import WEIGHTS, Rating

YEAR = 365.25 * 86400
FAR = 1e4  # stands for infinity at the outer ends of the two "clearly" keys
SCALE_PRIOR_RATINGS = 4  # a member's own spread counts for half after about this many ratings

# Each key's bounds, in the order of WEIGHTS, as multiples of (same, clear, FAR).
UPPER = np.array([[0, 0, 1], [0, 1, 0], [1, 0, 0], [-1, 0, 0], [0, -1, 0]], float)
LOWER = -UPPER[::-1]


def key_bounds(habits: Habits) -> tuple[Vector, Vector]:
    """The lower and upper ends of the perceived difference, for each of the five keys."""
    edges = habits.same, habits.clear, FAR
    return LOWER @ edges, UPPER @ edges


def noise_variance(noise: Any, drift: Any, age: Any) -> Any:
    """Scores drift as a random walk, so an observation says less of today's the older it is."""
    return noise**2 + drift * age


def key_chance(
    lower: Any, upper: Any, mean: Any, sd: Any, lapse: Any, cdf: Callable[[Any], Any] = ndtr
) -> Any:
    """Chance of the key with these bounds, when the perceived difference has this mean and sd."""
    inside = cdf((upper - mean) / sd) - cdf((lower - mean) / sd)
    return (1 - lapse) * inside + lapse / len(WEIGHTS)


def key_slopes(
    lower: Vector, upper: Vector, mean: Vector, variance: Vector, lapse: Vector
) -> tuple[Vector, Vector]:
    """The first derivative of the log of `key_chance` in the mean, and minus the second."""
    sd = np.sqrt(variance)
    chance = key_chance(lower, upper, mean, sd, lapse) + 1e-14
    low, high = (lower - mean) / sd, (upper - mean) / sd
    scale = (1 - lapse) / (chance * sd)
    at_low, at_high = _density(low) * scale, _density(high) * scale
    slope = at_low - at_high
    return slope, slope**2 + (high * at_high - low * at_low) / sd


def information(mean: Vector, variance: Vector, habits: Habits) -> Vector:
    """Fisher information of an answer about the mean of the perceived difference."""
    sd = np.sqrt(variance)
    edges = np.array([-habits.clear, -habits.same, habits.same, habits.clear])
    z = (edges[:, None] - mean) / sd
    below: Matrix = np.zeros((len(WEIGHTS) + 1, len(mean)))
    density = below.copy()
    below[1:-1], below[-1], density[1:-1] = ndtr(z), 1, _density(z)
    attentive = 1 - habits.lapse
    chances = attentive * (below[1:] - below[:-1]) + (habits.lapse / len(WEIGHTS) + 1e-12)
    return ((density[1:] - density[:-1]) ** 2 / chances).sum(axis=0) * attentive**2 / variance


def _density(z: Vector) -> Vector:
    return np.exp(-0.5 * z * z) * 0.3989422804014327


class RatingScales(NamedTuple):
    """How ratings map to scores: (value - centre) / unit is the score less the anchor's."""

    centre: float
    usual_unit: float
    units: dict[str, float]

    def unit(self, person: str) -> float:
        return self.units.get(person, self.usual_unit)

    def standardise(self, rating: Rating) -> float:
        return (rating.value - self.centre) / self.unit(rating.person)


def rating_scales(ratings: Sequence[Rating]) -> RatingScales:
    """Each member's spread of ratings, shrunk towards everybody's."""
    if not ratings:
        return RatingScales(0.0, 1.0, {})
    people, rater, counts = np.unique(
        [rating.person for rating in ratings], return_inverse=True, return_counts=True
    )
    values = np.array([rating.value for rating in ratings])
    means = np.bincount(rater, values) / counts
    squares = np.bincount(rater, (values - means[rater]) ** 2)
    # With one rating or a few equal ones, only their size hints at the scale.
    overall = values.var() or (values[0] / 5) ** 2 or 1.0
    pooled = (squares.sum() + overall) / ((counts - 1).sum() + 1)
    own = (squares + SCALE_PRIOR_RATINGS * pooled) / (counts - 1 + SCALE_PRIOR_RATINGS)
    spread = 1 + Habits().rating_noise ** 2  # a rating's variance, in scores
    units = dict(zip(people.tolist(), np.sqrt(own / spread).tolist(), strict=True))
    return RatingScales(float(means.mean()), float(np.sqrt(pooled / spread)), units)
