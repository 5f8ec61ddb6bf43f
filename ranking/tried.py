"""Who has tried what, where they have not said.

The log-odds are the sum of the board's level, the member's reach and the item's popularity, each
with a Gaussian prior. What those leave unexplained is borrowed from members with a like record.
"""

import numpy as np
from scipy.special import expit

from ranking.arrays import Matrix, Vector

USUAL_LEVEL = 1.0
LEVEL_VARIANCE = 2.0
REACH_VARIANCE = 1.0
POPULARITY_VARIANCE = 3.0
LIKENESS_VARIANCE = 1.0
STEPS = 4


class Tried:
    def __init__(self, items: int) -> None:
        self._rows: dict[str, int] = {}
        self._said = np.zeros((1, items), np.int8)  # 1 tried, -1 not; row 0 is any stranger
        self._chances: Matrix | None = None

    def set(self, person: str, item: int, tried: bool | None) -> None:
        if person not in self._rows:
            self._rows[person] = len(self._said)
            self._said = np.vstack([self._said, self._said[0]])
            self._chances = None
        said = 0 if tried is None else 1 if tried else -1
        if self._said[self._rows[person], item] != said:
            self._said[self._rows[person], item] = said
            self._chances = None

    def counts(self) -> Vector:
        """How many are known to have tried each item."""
        return (self._said > 0).sum(axis=0)

    def known(self) -> Matrix:
        """Who is known to have tried what; the people who have tried anything x items."""
        tried = self._said > 0
        return tried[tried.any(axis=1)]

    def chances(self, people: list[str]) -> Matrix:
        """People x items; exactly 1 or 0 where they have said."""
        if self._chances is None:
            # In the order of names, so that even the rounding does not depend on who came first.
            spoke = np.count_nonzero(self._said, axis=1)
            rows = [0, *(row for _, row in sorted(self._rows.items()) if spoke[row])]
            predicted = _predict(self._said[rows])
            self._chances = np.tile(predicted[0], (len(self._said), 1))
            self._chances[rows] = predicted
        return self._chances[[self._rows.get(person, 0) for person in people]]


def _predict(said: np.ndarray) -> Matrix:
    known, tried = said != 0, said > 0
    level, reach, popularity = 0.0, np.zeros((len(said), 1)), np.zeros(said.shape[1])

    def misfit() -> tuple[Matrix, Matrix]:
        chance = expit(USUAL_LEVEL + level + reach + popularity)
        return known * (tried - chance), known * chance * (1 - chance)

    for _ in range(STEPS):  # Newton's method, one kind of term at a time
        error, weight = misfit()
        level += (error.sum() - level / LEVEL_VARIANCE) / (weight.sum() + 1 / LEVEL_VARIANCE)
        error, weight = misfit()
        popularity += (error.sum(axis=0) - popularity / POPULARITY_VARIANCE) / (
            weight.sum(axis=0) + 1 / POPULARITY_VARIANCE
        )
        error, weight = misfit()
        reach += (error.sum(axis=1, keepdims=True) - reach / REACH_VARIANCE) / (
            weight.sum(axis=1, keepdims=True) + 1 / REACH_VARIANCE
        )
    error, weight = misfit()
    lengths = np.sqrt((error**2).sum(axis=1, keepdims=True) + 1)
    likeness = (error / lengths) @ (error / lengths).T
    borrowed = likeness @ error / (np.abs(likeness) @ weight + 1 / LIKENESS_VARIANCE)
    chance = expit(USUAL_LEVEL + level + reach + popularity + borrowed)
    return np.where(known, tried, np.clip(chance, 0.001, 0.999))
