"""Deciding which scores have changed suddenly, and when."""

from dataclasses import replace

import numpy as np
from scipy.special import logsumexp

from ranking.changes import log_chances, suspects
from ranking.hyperparameters import Hyperparameters
from ranking.observations import Snapshot
from ranking.posterior import Posterior

CONVINCING_ODDS = 3.0
PRIOR_ODDS = 0.04  # of a jump at about the suspected moment
JUMP_SD = 2.5
LEAST_DOUBT = 0.3  # sd of an unchanged score's error
SHIFTS = np.linspace(-6, 6, 49)
MOST_TRIED = 8
MOST_CLEARED = 2


def confirmed(board: Snapshot, given: Hyperparameters) -> dict[str, dict[str, float]]:
    """By item and criterion, the time of the first observation after each likely jump.

    One suspect at a time, since a real jump also casts suspicion on whatever it was compared with.
    """
    changes: dict[str, dict[str, float]] = {}
    tried: set[int] = set()
    posterior = Posterior.of(board, given)
    cells, cleared = list(posterior.coordinates), 0
    while len(tried) < MOST_TRIED and cleared < MOST_CLEARED:
        waiting = (suspect for suspect in suspects(posterior) if suspect[0] not in tried)
        if (suspect := next(waiting, None)) is None:
            break
        coordinate, odds, at = suspect
        tried.add(coordinate)
        criterion, item = cells[coordinate]
        if item is None:
            continue
        supposed = changes | {item: changes.get(item, {}) | {criterion: at}}
        forgetful = Posterior.of(board, replace(given, changes=supposed))
        # Once later answers have dragged the score along, only the earlier ones still look odd.
        if odds > CONVINCING_ODDS or _log_bayes_factor(forgetful, coordinate, at) > -np.log(
            PRIOR_ODDS
        ):
            changes, posterior = supposed, forgetful
        else:
            cleared += 1
    return changes


def _log_bayes_factor(forgetful: Posterior, coordinate: int, at: float) -> float:
    """How much better the earlier observations fit another score than the one it has had since."""
    sites = forgetful.sites
    side = (sites["first"] == coordinate).astype(int) - (sites["last"] == coordinate)
    earlier = (side != 0) & (sites["at"] < at)
    sites = sites[earlier]
    sites["outdated"] = 0
    fit = log_chances(forgetful, sites, SHIFTS[:, None] * side[earlier]).sum(axis=1)
    doubt = max(np.sqrt(forgetful.gaussian.covariance[coordinate, coordinate]), LEAST_DOUBT)
    jumped, stayed = (
        logsumexp(fit - (SHIFTS / sd) ** 2 / 2) - np.log(sd) for sd in (JUMP_SD, doubt)
    )
    return float(jumped - stayed)
