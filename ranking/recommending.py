"""What somebody has not tried and will probably like."""

from dataclasses import dataclass

import numpy as np

from ranking.arrays import Indices, Vector
from ranking.belief import Belief
from ranking.observations import Attributes
from ranking.popularity import company
from ranking.reasons import Reason, Witnesses
from ranking.standing_out import chance_above, highest, relative_means, relative_moments

SHORTLIST = 4  # times the number wanted
TIE_BREAK = 1e-4  # what being much tried is worth, in scores
HALF_SURE = 0.6


@dataclass(frozen=True)
class Recommendation:
    item: str
    chance: float  # that they will find it better than their average item
    reason: Reason
    guess: bool  # nobody has answered on it or rated it on this criterion, or it is a toss-up


def recommend(
    belief: Belief,
    attributes: Attributes,
    person: str,
    criterion: str,
    items: Indices,
    most: int,
    fewest: int,
) -> list[Recommendation]:
    has_tried = belief.tried.chances([person])[0] == 1
    items = items[~has_tried[items]]
    if not len(items):
        return []
    own = Witnesses(belief, attributes, criterion, person)
    group = Witnesses(belief, attributes, criterion, None)
    record = _Record(belief, has_tried, fewest)
    group_means = relative_means(belief, criterion, None)
    has_taste = person in belief.people
    means = relative_means(belief, criterion, person) if has_taste else group_means
    appeal = means + TIE_BREAK * record.appeal

    shortlist = highest(appeal, items, SHORTLIST * most)
    chances = np.zeros(len(means))
    chances[shortlist] = chance_above(*relative_moments(belief, criterion, person, shortlist))
    chosen = highest(chances if has_taste else appeal, shortlist, most)
    likely = chosen[means[chosen] > -1e-6]
    listed = group_means[belief.layout.active]

    def reason(item: int) -> Reason:
        place = int((listed > group_means[item] + 1e-9).sum()) + 1
        by_group = None
        if group_means[item] > 1e-6 and 2 * place <= len(listed) + 1:
            is_known = group.mentions[item] > 0
            by_group = None if is_known else group.liked_attribute(item)
            by_group = by_group or Reason("group", number=place)
        by_taste = own.liked_attribute(item) or own.liked_companion(item)
        return by_taste or by_group or record.reason(item)

    return [
        Recommendation(
            belief.layout.items[item],
            float(chances[item]),
            reason(item),
            guess=bool(not group.mentions[item] or chances[item] < HALF_SURE),
        )
        for item in (likely if len(likely) else chosen[:1])
    ]


class _Record:
    """Who has tried what, as it bears on one person. No count below `fewest` is a reason."""

    def __init__(self, belief: Belief, has_tried: Indices, fewest: int) -> None:
        self._names, self._fewest = belief.layout.items, fewest
        known = belief.tried.known()
        # With fewer people, the order alone would tell what the other one has tried.
        self._known = known if len(known) >= fewest else known[:0]
        self._own = np.flatnonzero(has_tried)

    @property
    def appeal(self) -> Vector:
        """From 0 to 1: how many have tried it, with more say for those of a like record."""
        known = self._known.astype(np.float32)
        sizes = np.sqrt(np.maximum(known.sum(axis=1) * len(self._own), 1))
        say = (known[:, self._own].sum(axis=1) / sizes) ** 2 + 0.02
        return (say @ known / max(say.sum(), 1e-9)).astype(float)

    def reason(self, item: int) -> Reason:
        together = company(self._known, np.array([item]))
        both, overlap, is_above_chance = (each[0, self._own] for each in together)
        if (fits := is_above_chance & (both >= self._fewest)).any():
            best = np.where(fits, overlap, 0).argmax()
            return Reason("tried with", item=self._names[self._own[best]], number=int(both[best]))
        count = int(self._known[:, item].sum())
        return Reason("tried", number=count) if count >= self._fewest else Reason("none")
