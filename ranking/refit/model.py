"""The full model in PyMC: the live posterior's, with priors on its hyperparameters.

Every free variable is a standard normal, so that the sampler meets no funnels and the origin is
the default hyperparameters. Scores are drawn independently for each criterion and then mixed by
a square root of the criteria's correlation. Which items' tastes go together and which scores have
jumped are found afterwards, in `learned`.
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
from ranking.refit.compiler import Data
from ranking.refit.learned import LEARNED, hyperparameters
from ranking.refit.model_data import prepare

__all__ = ["GATED", "LEARNED", "build", "hyperparameters", "prepare"]

DEFAULT = Hyperparameters()

# The scalar hyperparameters, each with its prior median and sd: shares on the logit scale, and
# sizes on the log scale.
SHARES = {
    "shared": (DEFAULT.shared, 0.8),
    "shared_explained": (DEFAULT.shared_explained, 1.4),
    "taste_explained": (DEFAULT.taste_explained, 1.4),
}
SIZES = {
    "shared_likeness": (1.0, 0.6),  # scales the criteria's loadings
    "taste_likeness": (1.0, 0.6),
    "noise": (DEFAULT.habits.noise, 0.3),
    "same": (DEFAULT.habits.same, 0.7),
    "a_bit": (DEFAULT.habits.clear - DEFAULT.habits.same, 0.5),
    "rating_noise": (DEFAULT.habits.rating_noise, 0.25),
    "drift": (DEFAULT.drift, 1.2),
}
GATED = (*SHARES, *SIZES)

# How members differ, on the log or logit scale. `reserve` moves both edges between the keys.
HABIT_SDS = {"noise": 0.2, "reserve": 0.3, "same": 0.25, "lapse": 1.5, "rating_noise": 0.1}
CRITERION_SDS = np.array([0.6, 0.7, 0.35])  # of the criteria's loadings on three factors
RELEVANCE_SD = 1.0


class Scores(NamedTuple):
    """For each cell (one member's view of one item) that an observation touches."""

    mean: Any  # cells x criteria, flattened
    variance: Any  # what has been integrated out of `mean`, by item; the last is 0


def build(data: Data) -> pm.Model:
    with pm.Model() as model:
        given = SimpleNamespace(**{name: pm.Data(name, value) for name, value in data.items()})
        board = _scalars(given)
        scores, habits = _scores(given, board), _habits(given, board)
        _answers(given, scores, habits, board.drift)
        _ratings(given, scores, habits, board.drift)
    return model


def _free(name: str, *shape: Any) -> Any:
    return pm.Normal(f"{name}_z", shape=shape)


def _scalars(given: Any) -> Any:
    # One variable for all: each separate one would add to the cost of every gradient.
    z = given.learning * _free("scalars", len(GATED))
    values = {}
    for k, (name, (median, sd)) in enumerate((SHARES | SIZES).items()):
        link, inverse = (logit, pt.sigmoid) if name in SHARES else (log, pt.exp)
        values[name] = pm.Deterministic(name, inverse(link(median) + sd * z[k]))
    return SimpleNamespace(**values)


def _mixing(given: Any, name: str, likeness: Any, departure: Any) -> Any:
    """A square root of the criteria's correlation, which is that of a small factor model."""
    usual = sqrt(DEFAULT.usual_correlation / (1 - DEFAULT.usual_correlation))
    loadings = likeness * (usual * np.eye(1, len(CRITERION_SDS)) + CRITERION_SDS * departure)
    root = pt.linalg.cholesky(loadings @ loadings.T + pt.eye(given.criteria))
    root /= pt.sqrt(1 + (loadings**2).sum(axis=1, keepdims=True))
    pm.Deterministic(f"{name}_correlation", root @ root.T)
    return root


def _scores(given: Any, board: Any) -> Scores:
    (items, features), criteria = given.features.shape, given.criteria
    # The shared scores' correlation and taste's depart from the usual partly together.
    z = given.learning * _free("criteria", 2, criteria, len(CRITERION_SDS))
    shared_mixing = _mixing(given, "shared", board.shared_likeness, 0.5 * z[1] + sqrt(0.75) * z[0])
    taste_mixing = _mixing(given, "taste", board.taste_likeness, z[1])

    z = given.learning * _free("relevance", given.block_weights.shape[0])
    shares = block_shares(given.block_weights, pt.exp(RELEVANCE_SD * z))
    pm.Deterministic("relevance", shares / given.block_weights)
    feature_sds = pt.sqrt(shares)[given.block_of][:, None]

    def from_attributes(name: str, variance: Any, columns: Any) -> Any:
        return given.features @ (pt.sqrt(variance) * feature_sds * _free(name, features, columns))

    def own_variance(total: Any, explained: Any, anchor: float) -> Any:
        real = given.real
        return total * unexplained(explained, given.described) * real + anchor * (1 - real)

    own = own_variance(board.shared, board.shared_explained, SHARED_ANCHOR_VARIANCE)
    shared = pt.sqrt(own)[:, None] * _free("shared_own", items, criteria)
    shared += from_attributes("shared_slopes", board.shared * board.shared_explained, criteria)
    shared = shared @ shared_mixing.T
    pm.Deterministic("group", (shared[:-1] - shared[:-1].mean(axis=0)).T)

    total = given.taste * (1 - board.shared) + 1e-9
    taste = from_attributes("taste_slopes", total * board.taste_explained, given.people * criteria)
    taste = taste.reshape((items * given.people, criteria))[given.cell]
    # A cell's own part is Gaussian, so where only one observation touches it, it joins the noise.
    own = own_variance(total, board.taste_explained, PERSONAL_ANCHOR_VARIANCE)
    sampled = given.sampled_item.shape[0]
    personal = pt.sqrt(own)[given.sampled_item][:, None] * _free("taste_own", sampled, criteria)
    taste = pt.inc_subtensor(taste[:sampled], personal) @ taste_mixing.T
    cells = pm.Deterministic("cells", shared[given.cell_item] + taste)
    return Scores(cells.ravel(), pt.concatenate([own, [0.0]]))


def _habits(given: Any, board: Any) -> Habits:
    """Each member's habits, about those that are usual on the board."""
    z = given.learning * _free("habits", len(HABIT_SDS), given.people)
    own = {name: sd * z[k] for k, (name, sd) in enumerate(HABIT_SDS.items())}
    pm.Deterministic("clear", board.same + board.a_bit)
    same = board.same * pt.exp(own["reserve"] + own["same"])
    habits = {
        "noise": board.noise * pt.exp(own["noise"]),
        "same": same,
        "clear": same + board.a_bit * pt.exp(own["reserve"]),
        "lapse": pt.sigmoid(logit(DEFAULT.habits.lapse) + own["lapse"]),
        "rating_noise": board.rating_noise * pt.exp(own["rating_noise"]),
    }
    return Habits(**{name: pm.Deterministic(f"own_{name}", v) for name, v in habits.items()})


def _differences(rows: Any, age: Any, noise: Any, scores: Scores, drift: Any) -> tuple[Any, Any]:
    """Mean and variance of the differences perceived. See `model_data` for the rows."""
    person, first, last, first_open, last_open = (rows[k] for k in range(5))
    variance = noise_variance(noise[person], drift, age)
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
