"""What is kept of a refit's draws: the hyperparameters, as plain values for JSON."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from ranking.features import features
from ranking.hyperparameters import Habits, Hyperparameters
from ranking.observations import Snapshot
from ranking.refit.jumps import confirmed
from ranking.refit.taste_covariance import loadings

SCALARS = ("shared", "shared_explained", "taste_explained", "drift")
USUAL_HABITS = ("noise", "same", "clear", "rating_noise")
OWN_HABITS = tuple(habit.name for habit in fields(Habits))
LEARNED = (
    *SCALARS,
    *USUAL_HABITS,
    *(f"own_{habit}" for habit in OWN_HABITS),
    *("shared_correlation", "taste_correlation", "relevance"),
)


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
    learned = {name: median(name) for name in SCALARS} | {
        "habits": {habit: median(habit) for habit in USUAL_HABITS},
        "shared_correlation": correlation("shared_correlation"),
        "taste_correlation": correlation("taste_correlation"),
        "relevance": by((block.name for block in blocks), relevance.tolist()),
        "people": {
            person: {habit: own[habit][k] for habit in OWN_HABITS}
            for k, person in enumerate(snapshot.people)
        },
    }
    learned["changes"] = confirmed(snapshot, Hyperparameters.parse(learned))
    return learned | {"loadings": loadings(snapshot, Hyperparameters.parse(learned))}
