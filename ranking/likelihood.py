"""How an answer follows from a member's scores.

A member perceives the difference of two scores with Gaussian noise, and taps the key whose
interval it falls in, or with a small chance any key at all. Functions that take `Any` serve both
NumPy and PyTensor.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import ndtr

from ranking.arrays import Matrix, Vector
from ranking.hyperparameters import Habits
from ranking.observations import WEIGHTS

YEAR = 365.25 * 86400
FAR = 1e4  # stands for infinity at the outer ends of the two "clearly" keys

# Each key's bounds, in the order of WEIGHTS, as multiples of (same, clear, FAR).
UPPER = np.array([[0, 0, 1], [0, 1, 0], [1, 0, 0], [-1, 0, 0], [0, -1, 0]], float)
LOWER = -UPPER[::-1]


def key_bounds(habits: Habits) -> tuple[Vector, Vector]:
    """The lower and upper ends of the perceived difference, for each of the five keys."""
    edges = habits.same, habits.clear, FAR
    return LOWER @ edges, UPPER @ edges


def noise_variance(noise: Any, drift: Any, age: Any) -> Any:
    """Scores drift as a random walk, so an observation says less of today's the older it is."""
    return noise**2 + 2 * drift * age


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
