"""Why somebody should like an item. Each reason is a claim that the posterior is sure of."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Literal

import numpy as np
from scipy.special import ndtr

from ranking.arrays import Indices, Matrix, Vector
from ranking.belief import Belief
from ranking.observations import Attributes
from ranking.standing_out import chance_above, highest, mentions, relative_moments

SURE = 0.9
MOST_WITNESSES = 120  # of the items that have been answered on, the most answered
FEWEST_ALIKE = 2
GOES_WITH = 0.3  # correlation of taste


@dataclass(frozen=True)
class Reason:
    """By `kind`:

    - "liked": the person likes `item`, and tastes for the two go together;
    - "own attribute", "group attribute": the person, or the group, prefers the items whose
      `attribute` is `value`, or for a number is "high" or "low", to the others;
    - "group": it is in the better half of the group's ranking, at place `number`;
    - "tried with": `number` people have tried both it and `item`, which the person has tried;
    - "tried": `number` people have tried it;
    - "none": nothing speaks for it in particular.
    """

    kind: Literal[
        "liked", "own attribute", "group attribute", "group", "tried with", "tried", "none"
    ]
    item: str | None = None
    attribute: str | None = None
    value: str | None = None
    number: int | None = None


class Witnesses:
    """The items that one person, or with None the group, has given an opinion on."""

    def __init__(
        self, belief: Belief, attributes: Attributes, criterion: str, person: str | None
    ) -> None:
        self.belief, self.attributes = belief, attributes
        self.criterion, self.person = criterion, person
        self.mentions = mentions(belief, criterion, person)
        self.items = highest(self.mentions, np.flatnonzero(self.mentions), MOST_WITNESSES)

    @cached_property
    def _scores(self) -> tuple[Vector, Matrix]:
        return relative_moments(self.belief, self.criterion, self.person, self.items)

    def liked_companion(self, item: int) -> Reason | None:
        """The item, surely liked, that says most for this one."""
        layout, taste = self.belief.layout, self.belief.posterior.prior.taste
        others, own = layout.on(self.criterion, self.items), layout.on(self.criterion, [item])[0]
        correlation = taste[own, others] / np.sqrt(taste[own, own] * taste[others, others])
        if not (correlation >= GOES_WITH).any():
            return None
        mean, covariance = self._scores
        fits = (correlation >= GOES_WITH) & (chance_above(mean, covariance) >= SURE)
        # One liked companion is no reason if the others tell against the item.
        if not fits.any() or correlation @ mean <= 0:
            return None
        best = self.items[np.where(fits, correlation * mean, 0).argmax()]
        return Reason("liked", item=layout.items[best])

    def liked_attribute(self, item: int) -> Reason | None:
        """The attribute by which items like this one stand out most surely."""
        kind: Literal["own attribute", "group attribute"]
        kind = "group attribute" if self.person is None else "own attribute"
        surest, reason = SURE, None
        for attribute, value, alike, unlike in self._splits(item):
            mean, covariance = self._scores
            contrast = alike / alike.sum() - unlike / unlike.sum()
            # "Tends to" is about such items at large, so their scatter counts as well as our doubt.
            scatter = np.concatenate([mean[side] - mean[side].mean() for side in (alike, unlike)])
            variance = contrast @ covariance @ contrast
            variance += scatter @ scatter / (len(scatter) - 2) * (contrast @ contrast)
            chance = ndtr(contrast @ mean / np.sqrt(variance))
            if chance > surest:
                surest, reason = chance, Reason(kind, None, attribute, value)
        # The best of several attributes may stand out by luck.
        tested = len(self.attributes.get(self.belief.layout.items[item], ()))
        return reason if surest**tested >= SURE else None

    def _splits(self, item: int) -> Iterator[tuple[str, str, Indices, Indices]]:
        """For each attribute, masks of the witnesses that are like the item and that are not."""
        names = self.belief.layout.items
        rows = [self.attributes.get(names[k], {}) for k in self.items]
        for attribute, own in self.attributes.get(names[item], {}).items():
            values = [row.get(attribute) for row in rows]
            if isinstance(own, Real):
                numbers = np.array([v if isinstance(v, Real) else np.nan for v in values], float)
                if not np.isfinite(numbers).any():
                    continue
                # The median may be the lowest or the highest value, as in a column of 0 and 1.
                middle = np.nanmedian(numbers)
                middle += 1e-9 * np.sign(np.nanmean(numbers) - middle) * max(abs(middle), 1)
                side = np.sign(float(own) - middle)
                value = "high" if side > 0 else "low"
                alike, unlike = side * (numbers - middle) > 0, side * (numbers - middle) < 0
            else:
                value, alike = str(own), np.array([v == own for v in values], bool)
                unlike = np.array([v not in (own, None) for v in values], bool)
            if min(alike.sum(), unlike.sum()) >= FEWEST_ALIKE:
                yield attribute, value, alike, unlike
