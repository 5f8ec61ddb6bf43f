"""What is kept of a refit's draws: the hyperparameters, as plain values for JSON."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from ranking.arrays import Matrix
from ranking.features import features
from ranking.hyperparameters import Habits
from ranking.observations import Snapshot

SCALARS = ("shared", "shared_explained", "taste_explained", "drift")
USUAL_HABITS = ("noise", "same", "clear", "rating_noise")
OWN_HABITS = tuple(habit.name for habit in fields(Habits))
LEARNED = (
    *SCALARS,
    *USUAL_HABITS,
    *(f"own_{habit}" for habit in OWN_HABITS),
    *("shared_correlation", "taste_correlation", "relevance", "loadings", "item_drift"),
)
KEPT_FACTORS = 8
MOST_LOADING_DRAWS = 400


def hyperparameters(snapshot: Snapshot, values: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """Means for what a covariance is linear in, and medians for the rest, which have long tails."""
    draws = {name: np.concatenate(values[name]) for name in LEARNED}

    def median(name: str) -> Any:
        return np.median(draws[name], axis=0).tolist()

    def by(names: Any, numbers: Any) -> dict[str, Any]:
        return dict(zip(names, numbers, strict=True))

    def correlation(name: str) -> dict[str, Any]:
        rows = draws[name].mean(axis=0).tolist()
        return by(snapshot.criteria, (by(snapshot.criteria, row) for row in rows))

    own = {habit: median(f"own_{habit}") for habit in OWN_HABITS}
    blocks = features(snapshot.items, snapshot.attributes).blocks
    relevance = draws["relevance"].mean(axis=0) * sum(block.weight for block in blocks)
    return {name: median(name) for name in SCALARS} | {
        "habits": {habit: median(habit) for habit in USUAL_HABITS},
        "shared_correlation": correlation("shared_correlation"),
        "taste_correlation": correlation("taste_correlation"),
        "relevance": by((block.name for block in blocks), relevance.tolist()),
        "loadings": by(snapshot.items, _loadings(draws["loadings"][:, :-1]).round(4).tolist()),
        "item_drift": by(snapshot.items, median("item_drift")[:-1]),
        "people": {
            person: {habit: own[habit][k] for habit in OWN_HABITS}
            for k, person in enumerate(snapshot.people)
        },
    }


def _loadings(draws: np.ndarray) -> Matrix:
    """A low-rank root of the mean taste covariance, which rotations of the factors leave alone."""
    draws = draws[:: len(draws) // MOST_LOADING_DRAWS + 1]
    items = draws.shape[1]
    kept = min(KEPT_FACTORS, items - 1) if draws.size else 0
    if not kept:
        return np.zeros((items, 0))
    stacked = np.concatenate(draws, axis=1)
    sizes, directions = np.linalg.eigh(stacked @ stacked.T / len(draws))
    # As in probabilistic PCA, what the remaining directions hold goes to the diagonal.
    return directions[:, -kept:] * np.sqrt(np.maximum(sizes[-kept:] - sizes[:-kept].mean(), 0))
