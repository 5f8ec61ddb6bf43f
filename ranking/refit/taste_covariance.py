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

FACTORS = 12
FEWEST_PEOPLE = 3
PRIOR_TASTES_AN_ITEM = 1.5  # the prior's usual weight, in members' tastes seen in full
TRUST_IN_USUAL = 50.0  # it takes some twenty well-known members to move that weight halfway
STEPS = 5
BUDGET = 1e10  # in the units of `Posterior.sweep_cost`, for all the steps


def loadings(snapshot: Snapshot, given: Hyperparameters) -> dict[str, list[float]]:
    items, people = snapshot.items, len(snapshot.people)
    factors = min(FACTORS, len(items) // 2)
    if people < FEWEST_PEOPLE or not factors:
        return {}
    seen = people * len(snapshot.criteria)
    found: dict[str, list[float]] = {}
    for step in range(1, STEPS + 1):
        posterior = Posterior.of(snapshot, replace(given, loadings=found))
        current = posterior.prior.taste_covariance()
        slope, weight = _slopes(posterior.gaussian)
        if step == 1:
            start, assumed = current, weight
        scatter = seen * (current - start) + current @ slope @ current
        sizes, directions = np.linalg.eigh(scatter / (seen + assumed) / (1 - given.shared))
        # As in probabilistic PCA, what the remaining directions hold goes to the diagonal.
        sizes = np.maximum(sizes[-factors:] - sizes[:-factors].mean(), 0)
        rows = (directions[:, -factors:] * np.sqrt(sizes)).round(4).tolist()
        found = dict(zip(items, rows, strict=True))
        if step * posterior.sweep_cost > BUDGET:
            break
    return found


def _slopes(gaussian: Gaussian) -> tuple[Matrix, float]:
    """Twice the log evidence's gradient in the items' covariance, and the weight due to its prior.

    Members' gradients agree with each other to the extent that the prior misses real structure,
    so the products of different members' gradients estimate the square of a typical correlation.
    """
    prior = gaussian.prior
    items = prior.shape[1] - 1

    def by_item(matrix: Matrix) -> Matrix:
        blocks = matrix.reshape(prior.shape * 2)
        return np.einsum("cd,cidj->ij", prior.taste_correlation, blocks)[:-1, :-1]

    pulls = np.linalg.solve(prior.taste, (gaussian.means - gaussian.mean).T).T
    slope, own_squares, informed = np.zeros((items, items)), 0.0, []
    for member, pull in zip(gaussian.members, pulls, strict=True):
        precision, support = member.precision, member.support
        expected = np.zeros_like(prior.taste)
        to_shared = precision @ block(gaussian.covariance, support) @ precision
        expected[np.ix_(support, support)] = precision - to_shared
        own = by_item(np.outer(pull, pull) - expected)
        slope += own
        own_squares += (own**2).sum()
        informed.append(np.diag(by_item(expected)) * np.sqrt(1 - prior.hyperparameters.shared))

    agreement = ((slope**2).sum() - own_squares) / 2
    overlap = 2 * (np.triu(np.inner(informed, informed), 1) ** 2).sum()
    usual, trust = 1 / (PRIOR_TASTES_AN_ITEM * items), TRUST_IN_USUAL * items**2
    typical = (agreement + usual * trust) / (overlap + trust)
    return slope, 1 / np.clip(typical, usual / 3, usual * 2)
