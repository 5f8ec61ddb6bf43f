"""Sudden changes: the café that has lost its wifi.

Slow drift cannot explain them, and each contrary answer alone looks like a mis-tap. So for each
score we sum, over every moment at which it might have jumped, how much better the observations
since then would fit. A refit keeps the likely jumps, after which older observations count for
little; meanwhile the suspicion of a jump is a reason to ask about the item again.
"""

from typing import NamedTuple

import numpy as np

from ranking.arrays import Indices, Matrix, Vector
from ranking.layout import Layout
from ranking.likelihood import key_chance
from ranking.posterior import Posterior

HAZARD = 0.15  # jumps a year, for each score
JUMPS = np.array([-3.0, -1.5, 1.5, 3.0])  # equally likely, and the same for all members
SHORTEST_HISTORY = 0.01  # years
OUTLIER = 0.003  # a floor under a rating's density, as mis-taps are under an answer's chance


class Moments(NamedTuple):
    """One for each observation of each score, the newest first: a jump just before it."""

    coordinate: Indices
    at: Vector
    odds: Matrix  # JUMPS x moments, against no jump at all
    unwatched: Vector  # for each coordinate, the odds of a jump since its newest observation


def suspicion(posterior: Posterior) -> tuple[Vector, Vector] | None:
    """For each coordinate, the chances of a fall and of a rise that the scores do not yet show."""
    if (moments := _moments(posterior)) is None:
        return None
    fall, rise = (
        np.bincount(moments.coordinate, moments.odds[side].sum(axis=0), posterior.prior.size)
        + moments.unwatched / 2
        for side in (JUMPS < 0, JUMPS > 0)
    )
    return fall / (1 + fall + rise), rise / (1 + fall + rise)


def likely_changes(posterior: Posterior, layout: Layout) -> dict[str, dict[str, float]]:
    """By item and criterion, the time of the first observation after a jump that is likely."""
    if (moments := _moments(posterior)) is None:
        return {}
    odds, cells = moments.odds.sum(axis=0), list(layout.coordinates)
    changes: dict[str, dict[str, float]] = {}
    for coordinate in np.flatnonzero(np.bincount(moments.coordinate, odds) > 1):
        criterion, item = cells[coordinate]
        if item is not None:
            likeliest = (odds * (moments.coordinate == coordinate)).argmax()
            changes.setdefault(item, {})[criterion] = float(moments.at[likeliest])
    return changes


def _moments(posterior: Posterior) -> Moments | None:
    sites = posterior.sites
    ages = posterior.ages(sites)
    if ages.max(initial=0) < SHORTEST_HISTORY:
        return None
    support = _log_ratios(posterior)
    coordinate, ages = np.concatenate([sites["first"], sites["last"]]), np.tile(ages, 2)
    order = np.lexsort((ages, coordinate))
    coordinate, ages = coordinate[order], ages[order]
    support = np.hstack([support, support[::-1]]).take(order, axis=1)

    is_newest = np.append(True, coordinate[1:] != coordinate[:-1])
    newest = np.flatnonzero(is_newest)
    since = support.cumsum(axis=1)
    since -= (since[:, newest] - support[:, newest]).take(is_newest.cumsum() - 1, axis=1)
    gaps = np.append(np.where(is_newest[1:], 0, ages[1:] - ages[:-1]), 0)
    odds = np.exp(np.minimum(since, 200)) * (HAZARD / len(JUMPS) * gaps)
    unwatched = np.zeros(posterior.prior.size)
    unwatched[coordinate[newest]] = HAZARD * ages[newest]
    at = np.nan_to_num(sites["at"], nan=posterior.now)[order % len(sites)]
    return Moments(coordinate, at, odds, unwatched)


def _log_ratios(posterior: Posterior) -> Matrix:
    """How much likelier each observation is had its first score jumped; JUMPS x sites."""
    sites = posterior.sites
    mean, variance = posterior.cavities(sites)
    means, sd = mean + np.append(JUMPS, 0)[:, None], np.sqrt(variance + posterior.noise(sites))
    chances = key_chance(sites["lower"], sites["upper"], means, sd, sites["lapse"])
    rated = np.flatnonzero(np.isfinite(sites["rating"]))
    misses = (sites["rating"][rated] - means[:, rated]) / sd[rated]
    chances[:, rated] = np.exp(-0.5 * misses**2) + OUTLIER
    logs = np.log(chances + 1e-14)
    return logs[:-1] - logs[-1]
