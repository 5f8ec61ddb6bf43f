"""Sudden changes: the café that has lost its wifi.

Slow drift cannot explain them, and each contrary answer alone looks like a mis-tap. So for each
score we sum, over every moment at which it might have jumped, how much better the observations
since then would fit. A refit confirms the likely jumps, after which older observations count for
little; meanwhile the suspicion of a jump is a reason to ask about the item again.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ranking.arrays import Indices, Matrix, Vector
from ranking.likelihood import key_chance
from ranking.posterior import Posterior

HAZARD = 0.15  # jumps a year, for each score
JUMPS = np.array([-3.0, -1.5, 1.5, 3.0])  # equally likely, and the same for all members
SUSPECT_ODDS = 0.1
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


def suspects(posterior: Posterior) -> Iterator[tuple[int, float, float]]:
    """Coordinates that may have jumped, likeliest first, with the odds and the time."""
    if (moments := _moments(posterior)) is None:
        return
    odds = moments.odds.sum(axis=0)
    totals = np.bincount(moments.coordinate, odds)
    for coordinate in np.argsort(-totals)[: (totals > SUSPECT_ODDS).sum()]:
        likeliest = (odds * (moments.coordinate == coordinate)).argmax()
        yield int(coordinate), float(totals[coordinate]), float(moments.at[likeliest])


def log_chances(posterior: Posterior, sites: np.ndarray, shifts: Matrix) -> Matrix:
    """Of each observation given the others, had its difference been shifted; shifts x sites."""
    mean, variance = posterior.cavities(sites)
    means, sd = mean + shifts, np.sqrt(variance + posterior.noise(sites))
    chances = key_chance(sites["lower"], sites["upper"], means, sd, sites["lapse"])
    rated = np.flatnonzero(np.isfinite(sites["rating"]))
    misses = (sites["rating"][rated] - means[:, rated]) / sd[rated]
    chances[:, rated] = np.exp(-0.5 * misses**2) + OUTLIER
    return np.log(chances + 1e-14)


def _moments(posterior: Posterior) -> Moments | None:
    sites = posterior.sites
    ages = posterior.ages(sites)
    if ages.max(initial=0) < SHORTEST_HISTORY:
        return None
    logs = log_chances(posterior, sites, np.append(JUMPS, 0)[:, None])
    support = logs[:-1] - logs[-1]  # for a jump of the first item; reversed, of the last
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
