"""The group's scores: the mean of the members', weighted by the chance that each has tried it.

The group is these members, not a sample from a population: once each has answered enough, nothing
about its order is left uncertain, however much they differ.
"""

from typing import NamedTuple

import numpy as np

from ranking.arrays import Indices, Matrix, Vector
from ranking.gaussian import Gaussian, View

FLOOR = 0.1  # the least weight of a member who has not tried the item, against 1 for one who has
OVERHEAD = 60  # a member's fixed cost, as if their matrices had this many more rows


class GroupView(NamedTuple):
    """The group's scores at some coordinates."""

    mean: Vector
    covariance: Matrix
    on_shared: Matrix  # slopes on the shared scores; these coordinates x all
    weights: Matrix  # people x these coordinates

    def covariance_with(self, position: int, member: View) -> Matrix:
        """Between these scores (rows) and those of one of the people averaged (columns)."""
        direct = self.weights[position, :, None] * member.given_shared
        return self.on_shared @ member.with_shared + direct


class Group:
    def __init__(
        self, gaussian: Gaussian, members: list[int | None], tried: Matrix, lapses: Vector
    ) -> None:
        """`members` has None for somebody who has said nothing; `tried` is members x items."""
        self.gaussian, self.members = gaussian, members
        self._means = np.array([gaussian.mean if m is None else gaussian.means[m] for m in members])
        # Where one member alone has tried an item, all count alike: no enthusiast can carry it.
        floor = FLOOR + (1 - FLOOR) / np.maximum(tried.sum(axis=0), 1) ** 2
        voice = (1 - lapses) ** 2 / self._emphasis() + 1e-9  # random taps are not an opinion
        weights = (floor + (1 - floor) * tried) * voice[:, None]
        self.weights = weights / weights.sum(axis=0)

    def mean(self, coordinates: Indices) -> Vector:
        return (self._weights_at(coordinates) * self._means[:, coordinates]).sum(axis=0)

    def view(self, coordinates: Indices, budget: float) -> GroupView:
        """Past `budget` multiplications, the covariance is that of the unweighted mean."""
        gaussian = self.gaussian
        weights: Matrix = self._weights_at(coordinates).astype(gaussian.prior.dtype)
        taste: Matrix = gaussian.prior.taste.take(coordinates, axis=1)
        members = [
            (gaussian.members[m], weight)
            for m, weight in zip(self.members, weights, strict=True)
            if m is not None
        ]
        cost = sum((len(member.support) + OVERHEAD) ** 2 for member, _ in members)
        if cost * len(coordinates) <= budget or len(members) < 2:
            slopes: Matrix = np.zeros_like(taste)
            given_shared = taste[coordinates] * (weights.T @ weights)
            for member, weight in members:
                touched = taste[member.support] * weight
                released = member.precision @ touched
                slopes[member.support] -= released
                given_shared -= released.T @ touched
        else:
            share = 1 / len(weights)
            weights = np.full_like(weights, share)
            slopes = -share * (gaussian.pooled @ taste)
            given_shared = share * (taste[coordinates] + slopes.T @ taste)
        slopes[coordinates, np.arange(len(coordinates))] += 1
        covariance = slopes.T @ (gaussian.covariance @ slopes) + given_shared
        return GroupView(self.mean(coordinates), covariance, slopes.T, weights)

    def _emphasis(self) -> Vector:
        """How far each member's scores outspread the prior: tapping "clearly" buys no weight."""
        scores = self._means.reshape(len(self.members), *self.gaussian.prior.shape)[..., :-1]
        variance = (scores**2).sum(axis=2).max(axis=1) / max(scores.shape[2], 1)
        return np.sqrt(np.maximum(variance, 1))

    def _weights_at(self, coordinates: Indices) -> Matrix:
        return self.weights[:, coordinates % self.gaussian.prior.shape[1]]
