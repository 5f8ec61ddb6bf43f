"""All that is believed about a board at one moment, for questions and summaries to read."""

from dataclasses import dataclass

import numpy as np

from ranking.arrays import Indices, Matrix, Vector
from ranking.gaussian import View
from ranking.group import Group
from ranking.hyperparameters import Hyperparameters
from ranking.layout import Layout
from ranking.posterior import Posterior
from ranking.tried import Tried

VIEW_BUDGET = 5e8
STRANGER = ""  # stands in for the group while it has no members


@dataclass(frozen=True)
class Belief:
    layout: Layout
    posterior: Posterior
    tried: Tried
    people: list[str]  # those with a standing answer or rating

    @property
    def hyperparameters(self) -> Hyperparameters:
        return self.posterior.prior.hyperparameters

    def group(self, people: list[str] | None = None) -> Group:
        people = people or self.people or [STRANGER]
        members = [self.posterior.members.get(person) for person in people]
        lapses = np.array([self.hyperparameters.habits_of(person).lapse for person in people])
        return Group(self.posterior.gaussian, members, self.tried.chances(people), lapses)

    def view(self, person: str, coordinates: Indices) -> View:
        return self.posterior.gaussian.view(self.posterior.members.get(person), coordinates)

    def mean(self, person: str | None, coordinates: Indices) -> Vector:
        """Of one person's scores, or with None of the group's."""
        return self.group(None if person is None else [person]).mean(coordinates)

    def moments(self, person: str | None, coordinates: Indices) -> tuple[Vector, Matrix]:
        """Mean and covariance of one person's scores, or with None of the group's."""
        view = (
            self.group().view(coordinates, VIEW_BUDGET)
            if person is None
            else self.view(person, coordinates)
        )
        return view.mean, view.covariance.astype(float)

    def difference(self, person: str | None, coordinates: Indices) -> tuple[float, float]:
        """Mean and variance of the first of two scores less the second."""
        mean, covariance = self.moments(person, coordinates)
        contrast = np.array([1.0, -1.0])
        return float(contrast @ mean), max(float(contrast @ covariance @ contrast), 1e-12)

    def evidence(self, person: str | None, coordinates: Indices) -> tuple[Indices, Indices]:
        """How many standing answers, and how many ratings, involve each coordinate."""
        sites, size = self.posterior.sites, self.posterior.prior.size
        if person is not None:
            sites = sites[sites["member"] == self.posterior.members.get(person, -1)]
        rated = np.isfinite(sites["rating"])
        compared = np.concatenate([sites["first"][~rated], sites["last"][~rated]])
        answers = np.bincount(compared, minlength=size)
        ratings = np.bincount(sites["first"][rated], minlength=size)
        return answers[coordinates], ratings[coordinates]
