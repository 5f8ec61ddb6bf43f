"""Which attributes matter to the group's scores.

The scores s are F w plus a remainder, with F the features and w their weights. The posterior of s
therefore implies one of w. An attribute's chance of mattering is the Savage-Dickey ratio for its
weights all being zero, from even odds.
"""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np
from scipy import linalg
from scipy.special import expit

from ranking.arrays import Indices, Matrix, Vector
from ranking.belief import Belief
from ranking.observations import Attributes
from ranking.standing_out import highest, mentions

MOST_ITEMS = 600  # the most answered; the cost is their number cubed
BEND = 0.25  # the middle stands out if it passes both ends by this share of the whole effect

Shape = Literal["levels", "higher", "lower", "middle", "ends"]


@dataclass(frozen=True)
class Driver:
    attribute: str
    chance: float  # that it matters at all
    share: float  # of the variance of the group's scores, by the best estimate of its effect
    shape: Shape  # for a number, where scores are best
    best: str | float  # the value with the highest effect
    worst: str | float


def drivers(belief: Belief, attributes: Attributes, criterion: str) -> list[Driver]:
    """The largest share first."""
    features, spoken = belief.posterior.prior.features, mentions(belief, criterion, None)
    items = highest(spoken, np.flatnonzero(spoken), MOST_ITEMS)
    if not features.blocks or len(items) < 2:
        return []
    scores, covariance = belief.moments(None, belief.layout.on(criterion, items))
    total = scores.var() + np.diag(covariance).mean() - covariance.mean()
    mean, spread, prior_sd = _weights(belief, items, scores, covariance)
    owners = np.array([block.attribute for block in features.blocks])[features.block_of]
    rows = [attributes.get(belief.layout.items[k], {}) for k in items]
    found = []
    for name in filter(None, dict.fromkeys(owners.tolist())):
        own = np.flatnonzero(owners == name)
        given = [k for k, row in enumerate(rows) if name in row and row[name] == row[name]]
        values = [rows[k][name] for k in given]
        if len(set(values)) < 2:
            continue
        doubt = spread[np.ix_(own, own)] + 1e-9 * np.eye(len(own))
        log_odds = (np.linalg.slogdet(doubt)[1] + mean[own] @ np.linalg.solve(doubt, mean[own])) / 2
        effect = features.values[np.ix_(items, own)] @ (mean * prior_sd)[own]
        share = min(float(effect.var() / total), 1.0)
        found.append(Driver(name, float(expit(log_odds)), share, *_shape(values, effect[given])))
    return sorted(found, key=lambda driver: -driver.share)


def _weights(
    belief: Belief, items: Indices, scores: Vector, covariance: Matrix
) -> tuple[Vector, Matrix, Vector]:
    """The posterior mean and covariance of the weights in units of their prior sd, and that sd."""
    prior, people = belief.posterior.prior, len(belief.people)
    shared, taste = prior.weight_variances()
    prior_sd = np.sqrt(shared + taste / people)
    cells = np.ix_(items, items)
    kernel = prior.shared_covariance()[cells] + prior.taste_covariance()[cells] / people
    with_weights = prior.features.values[items] * prior_sd
    slopes = linalg.solve(kernel, with_weights, assume_a="pos").T
    given_scores = np.eye(len(prior_sd)) - slopes @ with_weights
    return slopes @ scores, given_scores + slopes @ covariance @ slopes.T, prior_sd


def _shape(values: list[Any], effect: Vector) -> tuple[Shape, Any, Any]:
    if not all(isinstance(value, Real) for value in values):
        # A level that one item has alone is given no effect of its own.
        levels, first, counts = np.unique(
            [str(value) for value in values], return_index=True, return_counts=True
        )
        common = counts > 1 if (counts > 1).sum() > 1 else counts > 0
        names, effects = levels[common].tolist(), effect[first[common]]
        return "levels", names[effects.argmax()], names[effects.argmin()]
    best, worst = values[effect.argmax()], values[effect.argmin()]
    if len(set(values)) == 2:  # as in a column of 0 and 1
        return "levels", best, worst
    low, high = effect[np.argmin(values)], effect[np.argmax(values)]
    peak, dip = effect.max() - max(low, high), min(low, high) - effect.min()
    if max(peak, dip) > BEND * np.ptp(effect):
        return "middle" if peak > dip else "ends", best, worst
    return "higher" if high > low else "lower", best, worst
