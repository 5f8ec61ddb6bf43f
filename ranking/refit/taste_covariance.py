"""Which items are liked by the same people: collaborative filtering, as a covariance of taste.

It has far too many entries to sample well, and their Monte Carlo error would outweigh what a few
members can say. So it is found by EM on the live posterior, under an inverse-Wishart-like prior
about the covariance that the attributes give, and kept as a few loadings for each item.
"""

from dataclasses import replace

import numpy as np

from ranking.arrays import Matrix
from ranking.gaussian import Gaussian, block
from ranking.hyperparameters import Hyperparameters
from ranking.observations import Snapshot
from ranking.posterior import Posterior

FACTORS = 8
FEWEST_PEOPLE = 3
PRIOR_TASTES_AN_ITEM = 1.5  # the prior's weight, in members' tastes seen in full
STEPS = 4
BUDGET = 1e10  # in the units of `Posterior.sweep_cost`, for all the steps


def loadings(snapshot: Snapshot, given: Hyperparameters) -> dict[str, list[float]]:
    items, people = snapshot.items, len(snapshot.people)
    factors = min(FACTORS, len(items) // 2)
    if people < FEWEST_PEOPLE or not factors:
        return {}
    seen, assumed = people * len(snapshot.criteria), PRIOR_TASTES_AN_ITEM * len(items)
    found: dict[str, list[float]] = {}
    for step in range(1, STEPS + 1):
        posterior = Posterior.of(snapshot, replace(given, loadings=found))
        current = posterior.prior.taste_covariance()
        if step == 1:
            start = current
        scatter = seen * (current - start) + current @ _slope(posterior.gaussian) @ current
        sizes, directions = np.linalg.eigh(scatter / (seen + assumed) / (1 - given.shared))
        # As in probabilistic PCA, what the remaining directions hold goes to the diagonal.
        sizes = np.maximum(sizes[-factors:] - sizes[:-factors].mean(), 0)
        rows = (directions[:, -factors:] * np.sqrt(sizes)).round(4).tolist()
        found = dict(zip(items, rows, strict=True))
        if step * posterior.sweep_cost > BUDGET:
            break
    return found


def _slope(gaussian: Gaussian) -> Matrix:
    """Twice the gradient of the log evidence in the items' covariance of taste; items x items."""
    prior = gaussian.prior
    pulls = np.linalg.solve(prior.taste, (gaussian.means - gaussian.mean).T)
    slope = pulls @ pulls.T
    for member in gaussian.members:
        precision, support = member.precision, member.support
        to_shared = precision @ block(gaussian.covariance, support) @ precision
        slope[np.ix_(support, support)] -= precision - to_shared
    by_item = np.einsum("cd,cidj->ij", prior.taste_correlation, slope.reshape(prior.shape * 2))
    return by_item[:-1, :-1]
