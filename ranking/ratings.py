"""Each member's own scale of ratings, and the way from it to scores and back.

A standardised rating is a noisy observation of the item's score less the member's anchor. The map
is monotone. It starts as the board's mean and spread, and with more ratings becomes the member's
own and leans on their ranks, so that a skewed scale or one wild rating does little harm.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ranking.arrays import Vector
from ranking.hyperparameters import Habits
from ranking.observations import Rating

SPREAD = np.hypot(1, Habits().rating_noise)  # of a member's standardised ratings
OWN_SPREAD_FROM = 4  # ratings, at which a member's own spread counts as much as the board's
RANKS_FROM = 30  # and their ranks as much as their values
LARGEST_OFFSET = 1.5


class Scale(NamedTuple):
    values: Vector  # the distinct ratings given, ascending
    scores: Vector  # the same, standardised
    unit: float  # rating points to one of score, beyond the ends

    def standardise(self, value: float) -> float:
        return float(np.interp(value, self.values, self.scores))

    def restore(self, score: float) -> float:
        beyond = score - np.clip(score, self.scores[0], self.scores[-1])
        return float(np.interp(score, self.scores, self.values) + self.unit * beyond)


class RatingScales:
    def __init__(self, ratings: Sequence[Rating]) -> None:
        given: dict[str, list[float]] = {}
        for rating in ratings:
            given.setdefault(rating.person, []).append(rating.value)
        each = [np.array(values) for values in given.values()] or [np.zeros(1)]
        everything = np.concatenate(each)
        # With one rating or a few equal ones, only their size hints at the scale.
        overall = everything.var() or (everything[0] / 5) ** 2 or 1.0
        squares = sum(len(values) * values.var() for values in each)
        variance = (squares + overall) / (len(everything) - len(each) + 1)
        centre = float(np.mean([values.mean() for values in each]))
        self._usual = Scale(np.array([centre]), np.zeros(1), np.sqrt(variance) / SPREAD)
        self._own = {p: _scale(v, centre, variance) for p, v in zip(given, each, strict=False)}

    def of(self, person: str) -> Scale:
        return self._own.get(person, self._usual)

    def standardise(self, rating: Rating) -> float:
        return self.of(rating.person).standardise(rating.value)


def _scale(given: Vector, centre: float, usual_variance: float) -> Scale:
    values, counts = np.unique(given, return_counts=True)
    count, mean, variance = len(given), given.mean(), given.var()
    if len(values) > 2:  # they may be using quite another scale
        usual_variance = np.clip(usual_variance, variance / 3, variance * 3)
    pooled = (count * variance + OWN_SPREAD_FROM * usual_variance) / (count - 1 + OWN_SPREAD_FROM)
    unit = np.sqrt(pooled) / SPREAD
    deviations = values - mean
    if len(values) > 2:
        rank = (np.cumsum(counts) - counts / 2) / count
        ranked = ndtri(rank) + np.sqrt(12) * rank
        ranked -= counts @ ranked / count
        ranked *= np.sqrt(count * variance / (counts @ ranked**2))
        deviations += (ranked - deviations) / (1 + (RANKS_FROM / count) ** 2)
    offset = np.clip((mean - centre) / unit, -LARGEST_OFFSET, LARGEST_OFFSET)
    # Many high ratings mean a generous member rather than good items.
    return Scale(values, deviations / unit + offset * 2 / (1 + count), unit)
