"""The full model in PyMC: the live posterior's, with priors on its hyperparameters.

Every free variable is a standard normal, so that the sampler meets no funnels and the origin is
the default hyperparameters. Scores are drawn independently for each criterion and then mixed by
a square root of the criteria's correlation.
"""

from math import log, sqrt
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from scipy.special import logit

from ranking.hyperparameters import Habits, Hyperparameters
from ranking.likelihood import FAR, LOWER, UPPER, key_chance, noise_variance
from ranking.prior import (
    PERSONAL_ANCHOR_VARIANCE,
    SHARED_ANCHOR_VARIANCE,
    block_shares,
    unexplained,
)
from ranking.refit.learned import LEARNED, hyperparameters
from ranking.refit.model_data import prepare
from ranking.refit.sampler import Data

__all__ = ["GATED", "LEARNED", "build", "hyperparameters", "prepare"]

GATED = (
    *(
        "shared",
        "shared_explained",
        "taste_explained",
        "factor_share",
    ),
    *("shared_likeness", "taste_likeness"),
    *("noise", "same", "clear", "rating_noise", "drift"),
)

DEFAULT = Hyperparameters()
FACTOR_SHARE = 0.25  # of taste, a priori, that goes together across items
CRITERION_SDS = np.array([0.6, 0.7, 0.35])  # of the criteria's loadings on three factors
UPHEAVAL = 100.0  # variance a year: an item that has become another thing within weeks


class Scores(NamedTuple):
    """For each cell (one member's view of one item) that an observation touches."""

    mean: Any  # cells x criteria, flattened
    variance: Any  # what has been integrated out of `mean`


def build(data: Data) -> pm.Model:
    with pm.Model() as model:
        given = SimpleNamespace(**{name: pm.Data(name, value) for name, value in data.items()})
        scores, habits, drift = _scores(given), _habits(given), _drift(given)
        _answers(given, scores, habits, drift)
        _ratings(given, scores, habits, drift)
    return model


def _free(name: str, *shape: Any) -> Any:
    return pm.Normal(f"{name}_z", shape=shape)


def _share(given: Any, name: str, usual: float, sd: float) -> Any:
    """Logit-normal about its usual value."""
    return pm.Deterministic(name, pt.sigmoid(logit(usual) + sd * given.learning * _free(name)))


def _size(given: Any, name: str, usual: float, sd: float) -> Any:
    """Log-normal about its usual value."""
    return pm.Deterministic(name, pt.exp(log(usual) + sd * given.learning * _free(name)))


def _mixing(given: Any, name: str, common: Any) -> Any:
    """A square root of the criteria's correlation, which is that of a small factor model."""
    usual = sqrt(DEFAULT.usual_correlation / (1 - DEFAULT.usual_correlation))
    departure = (common + _free(f"{name}_criteria", given.criteria, len(CRITERION_SDS))) / sqrt(2)
    loadings = usual * np.eye(1, len(CRITERION_SDS)) + given.learning * CRITERION_SDS * departure
    loadings *= _size(given, f"{name}_likeness", 1.0, 0.6)
    root = pt.linalg.cholesky(loadings @ loadings.T + pt.eye(given.criteria))
    root /= pt.sqrt(1 + (loadings**2).sum(axis=1, keepdims=True))
    pm.Deterministic(f"{name}_correlation", root @ root.T)
    return root


def _scores(given: Any) -> Scores:
    items, features = given.features.shape
    criteria, factors = given.criteria, given.factor_weights.shape[0]
    alike = _free("criteria", criteria, len(CRITERION_SDS))
    shared_mixing, taste_mixing = _mixing(given, "shared", alike), _mixing(given, "taste", alike)
    shared = _share(given, "shared", DEFAULT.shared, 1.0)
    shared_explained = _share(given, "shared_explained", DEFAULT.shared_explained, 1.2)
    taste_explained = _share(given, "taste_explained", DEFAULT.taste_explained, 1.2)
    factor_share = _share(given, "factor_share", FACTOR_SHARE, 1.0) * given.factor_weights.sum()
    relevance = pt.exp(given.relevance_sd * _free("relevance", given.block_weights.shape[0]))
    shares = block_shares(given.block_weights, relevance)
    pm.Deterministic("relevance", shares / given.block_weights)
    described = given.features * pt.sqrt(shares)[given.block_of]

    def own_variance(total: Any, explained: Any, anchor: float) -> Any:
        return total * unexplained(explained, given.described) * given.real + anchor * (
            1 - given.real
        )

    own = own_variance(shared, shared_explained, SHARED_ANCHOR_VARIANCE)
    common = pt.sqrt(own)[:, None] * _free("shared_own", items, criteria)
    common += described @ (
        pt.sqrt(shared * shared_explained) * _free("shared_slopes", features, criteria)
    )
    common = common @ shared_mixing.T
    group = common[:-1].T
    pm.Deterministic("group", group - group.mean(axis=1, keepdims=True))

    loadings = _free("loadings", items, factors) * pt.sqrt(given.factor_weights)
    loadings = pm.Deterministic(
        "loadings", loadings * (pt.sqrt(factor_share + 1e-12) * given.real)[:, None]
    )
    taste = given.taste * (1 - shared) + 1e-9
    plain = taste * (1 - factor_share)
    columns = given.people * criteria
    structured = described @ (
        pt.sqrt(plain * taste_explained) * _free("taste_slopes", features, columns)
    )
    structured += loadings @ (pt.sqrt(taste) * _free("taste_factors", factors, columns))
    cells = structured.reshape((items * given.people, criteria))[given.cell]

    # A cell's own part is Gaussian, so where only one observation touches it, it joins the noise.
    own = own_variance(plain, taste_explained, PERSONAL_ANCHOR_VARIANCE)
    sampled = given.sampled_item.shape[0]
    personal = pt.sqrt(own)[given.sampled_item][:, None] * _free("taste_own", sampled, criteria)
    cells = pt.inc_subtensor(cells[:sampled], personal)
    return Scores(
        (cells @ taste_mixing.T + common[given.cell_item]).ravel(), pt.concatenate([own, [0.0]])
    )


def _habits(given: Any) -> Habits:
    """Each member's habits, about those that are usual on the board."""
    usual = DEFAULT.habits

    def own(name: str) -> Any:
        return given.learning * _free(f"own_{name}", given.people)

    same = _size(given, "same", usual.same, 0.7)
    clear = pm.Deterministic("clear", same + _size(given, "a_bit", usual.clear - usual.same, 0.5))
    reserve = 0.3 * own("reserve")  # moves both edges
    own_same = same * pt.exp(reserve + 0.25 * own("same"))
    habits = {
        "noise": _size(given, "noise", usual.noise, 0.3) * pt.exp(0.2 * own("noise")),
        "same": own_same,
        "clear": own_same + (clear - same) * pt.exp(reserve),
        # A heavy tail, which can reach a member who taps at random.
        "lapse": pt.sigmoid(logit(usual.lapse) + pt.sinh(own("lapse"))),
        "rating_noise": _size(given, "rating_noise", usual.rating_noise, 0.3)
        * pt.exp(0.2 * own("rating_noise")),
    }
    return Habits(**{name: pm.Deterministic(f"own_{name}", own) for name, own in habits.items()})


def _drift(given: Any) -> Any:
    """Variance gained in a year, by item: a slow common rate, and the rare upheaval."""
    upheaval = UPHEAVAL * pt.sigmoid(-11 + 5 * _free("upheaval", given.real.shape[0]))
    drift = _size(given, "drift", DEFAULT.drift, 1.5) + given.learning * upheaval
    return pm.Deterministic("item_drift", drift * given.real)


def _differences(rows: Any, age: Any, noise: Any, scores: Scores, drift: Any) -> tuple[Any, Any]:
    """Mean and variance of the differences perceived. See `model_data` for the rows."""
    person, first, last, first_item, last_item, first_open, last_open = (rows[k] for k in range(7))
    variance = noise_variance(noise[person], drift[first_item] + drift[last_item], age)
    variance += scores.variance[first_open] + scores.variance[last_open]
    return scores.mean[first] - scores.mean[last], variance


def _answers(given: Any, scores: Scores, habits: Any, drift: Any) -> None:
    mean, variance = _differences(given.answers, given.answer_age, habits.noise, scores, drift)
    person, sd = given.answers[0], pt.sqrt(variance)
    lapse = habits.lapse[person]
    edges = pt.stack([habits.same, habits.clear, pt.full_like(habits.same, FAR)])
    lower, upper = pt.dot(LOWER, edges), pt.dot(UPPER, edges)  # keys x people
    tapped = given.key * given.people + person
    chance = key_chance(lower.ravel()[tapped], upper.ravel()[tapped], mean, sd, lapse, _cdf)
    pm.Potential("answered", pt.log(chance + 1e-14).sum())
    chances = key_chance(lower[:, person], upper[:, person], mean, sd, lapse, _cdf)
    pm.Deterministic("chances", chances.T)


def _ratings(given: Any, scores: Scores, habits: Any, drift: Any) -> None:
    noise = habits.rating_noise
    mean, variance = _differences(given.ratings, given.rating_age, noise, scores, drift)
    pm.Potential("rated", -0.5 * ((given.rating - mean) ** 2 / variance + pt.log(variance)).sum())


def _cdf(z: Any) -> Any:
    return 0.5 * (1 + pt.erf(z / sqrt(2)))
