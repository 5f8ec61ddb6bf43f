"""One choice for several people: good on average, and bad for none of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from ranking.arrays import Indices
from ranking.belief import Belief
from ranking.standing_out import chance_above, highest, mentions, relative_means, relative_moments

DISLIKE = -0.5  # below one's own average by this much: about the worst three in ten
LIKELY = 0.5
UNHAPPY_COST = 3.0  # of one person's dislike, in the party's mean score
FAMILIAR_COST = 0.5  # of everybody having tried it, when they want something new
TIE_BREAK = 1e-4
SHORTLIST = 30
USUAL_SD = 0.6  # for the shortlist alone


@dataclass(frozen=True)
class Choice:
    item: str
    chance: float  # that nobody dislikes it; on the low side, as it takes them as independent
    is_safe: bool  # no one of them is likely to dislike it
    guess: bool  # nobody has answered on it or rated it on this criterion


def pick(
    belief: Belief,
    people: Sequence[str],
    criterion: str,
    items: Indices,
    most: int,
    new: bool,
    fewest: int,
) -> list[Choice]:
    """With no people, by the group's scores."""
    party: Sequence[str | None] = people or [None]
    known = belief.tried.known()
    bonus = TIE_BREAK * known.mean(axis=0) if len(known) >= fewest else np.zeros(known.shape[1])
    if new and people:
        tried = belief.tried.chances(list(people))
        items = items[(tried[:, items] == 1).mean(axis=0) <= 0.5]
        bonus = bonus - FAMILIAR_COST * tried.mean(axis=0)
    if not len(items):
        return []
    means = np.array([relative_means(belief, criterion, person) for person in party])
    value = means.mean(axis=0) + bonus
    roughly_unhappy = ndtr((DISLIKE - means) / USUAL_SD).sum(axis=0)
    items = highest(value - UNHAPPY_COST * roughly_unhappy, items, max(SHORTLIST, most))

    content = np.array(  # people x items
        [chance_above(*relative_moments(belief, criterion, p, items), DISLIKE) for p in party]
    )
    value = value[items] - UNHAPPY_COST * (1 - content).sum(axis=0)
    is_safe = content.min(axis=0) > LIKELY
    spoken = mentions(belief, criterion, None)
    return [
        Choice(
            belief.layout.items[items[k]],
            float(content[:, k].prod()),
            bool(is_safe[k]),
            guess=not spoken[items[k]],
        )
        for k in np.lexsort((-value.round(9), ~is_safe))[:most]
    ]
