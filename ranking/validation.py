"""How well ratings are predicted for items that the rater has said nothing about."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ranking.observations import Rating, Snapshot

if TYPE_CHECKING:
    from ranking.ranker import Ranker


class HeldOut(NamedTuple):
    person: str
    item: str
    actual: float
    predicted: float
    low: float  # of the 80% interval
    high: float
    baseline: float  # the median of their other ratings, or failing those of everybody's


@dataclass(frozen=True)
class Validation:
    rows: list[HeldOut]
    folds: int

    @property
    def error(self) -> float:
        """The mean absolute error."""
        return fmean(abs(row.predicted - row.actual) for row in self.rows)

    @property
    def baseline_error(self) -> float:
        return fmean(abs(row.baseline - row.actual) for row in self.rows)

    @property
    def coverage(self) -> float:
        """The share of ratings inside their 80% interval."""
        return fmean(row.low <= row.actual <= row.high for row in self.rows)


def cross_validate(
    snapshot: Snapshot, criterion: str, folds: int, learn: Callable[[Snapshot], "Ranker"]
) -> Validation:
    """A held-out rating takes with it all that its rater said of the item, on any criterion."""
    ratings = [rating for rating in snapshot.ratings if rating.criterion == criterion]
    if min(len(ratings), folds) < 2:
        raise ValueError("cross-validation needs at least two ratings and two folds")
    folds, rows = min(folds, len(ratings)), []
    order = np.random.default_rng(0).permutation(len(ratings))
    for fold in range(folds):
        hidden = [ratings[k] for k in order[fold::folds]]
        shown = _without(snapshot, {(rating.person, rating.item) for rating in hidden})
        ranker = learn(shown)
        usual, overall = _medians([r for r in shown.ratings if r.criterion == criterion])
        for person, _, item, value, _ in hidden:
            predicted = ranker.predict_rating(person, criterion, item)
            rows.append(HeldOut(person, item, value, *predicted, usual.get(person, overall)))
    return Validation(sorted(rows), folds)


def _without(snapshot: Snapshot, hidden: set[tuple[str, str]]) -> Snapshot:
    return replace(
        snapshot,
        answers=tuple(
            a
            for a in snapshot.answers
            if (a.person, a.first) not in hidden and (a.person, a.last) not in hidden
        ),
        ratings=tuple(r for r in snapshot.ratings if (r.person, r.item) not in hidden),
    )


def _medians(ratings: list[Rating]) -> tuple[dict[str, float], float]:
    values = defaultdict(list)
    for rating in ratings:
        values[rating.person].append(rating.value)
    return {who: median(own) for who, own in values.items()}, median(r.value for r in ratings)
