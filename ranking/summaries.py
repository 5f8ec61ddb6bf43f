"""The posterior in the terms that people ask for: an order, a duel, what divides the group."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtr

from ranking.arrays import Indices, Matrix, Vector
from ranking.belief import Belief
from ranking.gaussian import block, difference_variance

Z95 = 1.959964
NEW_TIER = 0.9  # a tier ends before its first item is this surely above the next
CONTENDERS = 100  # on a long list, for first place or for most divisive
DRAWS = 2000
CERTAINTY_SAMPLE = 150  # items, evenly spaced, that stand for a long list
CLEAR, LEANING = 0.95, 0.75
SURE_SIDE = 0.85  # a member takes a side when their own preference is this sure
SMALL_GAP = 0.5
DEMONSTRABLE = 0.95

Verdict = Literal["clear", "leaning", "disagree", "alike", "unknown"]


@dataclass(frozen=True)
class Standing:
    item: str
    score: float
    sd: float
    low: float  # of the 95% interval
    high: float
    tier: int  # from 0; items share one where their order is unsure
    chance_first: float
    answers: int
    tried_by: int
    guess: bool  # no answer or rating on this criterion involves it


@dataclass(frozen=True)
class Duel:
    chance: float  # that the group prefers a
    a_mean: float
    a_sd: float
    b_mean: float
    b_sd: float
    verdict: Verdict


@dataclass(frozen=True)
class Split:
    item: str
    spread: float  # sd of the contributors' scores
    contributors: int


def scores(belief: Belief, criterion: str, person: str | None) -> dict[str, float]:
    layout = belief.layout
    items = layout.listed()
    mean = belief.mean(person, layout.on(criterion, items))
    return {layout.items[k]: score for k, score in zip(items, mean.tolist(), strict=True)}


def standings(belief: Belief, criterion: str, person: str | None, items: Indices) -> list[Standing]:
    coordinates = belief.layout.on(criterion, items)
    if not len(items):
        return []
    mean, covariance = belief.moments(person, coordinates)
    sd = np.sqrt(np.diag(covariance))
    order = np.argsort(-mean.round(9), kind="stable")
    tiers, firsts = _tiers(order, mean, covariance), _chances_first(mean, covariance)
    answers, ratings = belief.evidence(person, coordinates)
    tried_by = belief.tried.counts()[items]
    return [
        Standing(
            item=belief.layout.items[items[k]],
            score=float(mean[k]),
            sd=float(sd[k]),
            low=float(mean[k] - Z95 * sd[k]),
            high=float(mean[k] + Z95 * sd[k]),
            tier=tier,
            chance_first=float(firsts[k]),
            answers=int(answers[k]),
            tried_by=int(tried_by[k]),
            guess=not (answers[k] or ratings[k]),
        )
        for k, tier in zip(order, tiers, strict=True)
    ]


def duel(belief: Belief, coordinates: Indices) -> Duel:
    mean, covariance = belief.moments(None, coordinates)
    sd = np.sqrt(np.diag(covariance))
    gap, gap_sd = mean[0] - mean[1], np.sqrt(difference_variance(covariance)[0, 1])
    chance = float(ndtr(gap / gap_sd))
    own = (belief.difference(person, coordinates) for person in belief.people)
    sides = [ndtr(difference / np.sqrt(variance)) for difference, variance in own]
    sureness = max(chance, 1 - chance)
    verdict: Verdict = "unknown"
    if sureness >= CLEAR:
        verdict = "clear"
    elif max(sides, default=0) >= SURE_SIDE and min(sides) <= 1 - SURE_SIDE:
        verdict = "disagree"
    elif sureness >= LEANING:
        verdict = "leaning"
    elif ndtr((SMALL_GAP - gap) / gap_sd) - ndtr((-SMALL_GAP - gap) / gap_sd) >= LEANING:
        verdict = "alike"
    return Duel(chance, float(mean[0]), float(sd[0]), float(mean[1]), float(sd[1]), verdict)


def divisive(belief: Belief, criterion: str) -> list[Split]:
    """Items that one contributor surely scores above another, by the spread of all their scores."""
    items = belief.layout.listed()
    coordinates = belief.layout.on(criterion, items)
    if len(belief.people) < 2 or not len(items):
        return []
    means = np.array([belief.mean(person, coordinates) for person in belief.people])
    spoke = np.array([np.add(*belief.evidence(p, coordinates)) > 0 for p in belief.people])
    spreads = np.ma.array(means, mask=~spoke).std(axis=0).filled(0)
    widest = np.sort(np.argsort(-spreads, kind="stable")[:CONTENDERS])
    items, means, spoke = items[widest], means[:, widest], spoke[:, widest]
    views = (belief.view(person, coordinates[widest]) for person in belief.people)
    variances = np.array([np.diag(view.covariance) for view in views])
    splits = []
    for k in np.flatnonzero(spoke.sum(axis=0) >= 2):
        mean, variance = means[spoke[:, k], k], variances[spoke[:, k], k]
        apart = (mean[:, None] - mean) / np.sqrt(variance[:, None] + variance)
        if ndtr(apart.max()) >= DEMONSTRABLE:
            splits.append(Split(belief.layout.items[items[k]], float(mean.std()), len(mean)))
    return sorted(splits, key=lambda split: -split.spread)


def certainty(belief: Belief, criterion: str) -> float:
    items = belief.layout.listed()
    coordinates = belief.layout.on(criterion, items[:: len(items) // CERTAINTY_SAMPLE + 1])
    if len(coordinates) < 2:
        return 1.0
    mean, covariance = belief.moments(None, coordinates)
    right = ndtr(np.abs(mean[:, None] - mean) / np.sqrt(difference_variance(covariance)))
    return float(right[np.triu_indices(len(mean), 1)].mean())


def _tiers(order: Indices, mean: Vector, covariance: Matrix) -> list[int]:
    tiers: list[int] = []
    own = np.diag(covariance)
    while (start := len(tiers)) < len(order):
        head, rest = order[start], order[start + 1 :]
        sd = np.sqrt(own[head] + own[rest] - 2 * covariance[head, rest])
        below = np.flatnonzero(ndtr((mean[head] - mean[rest]) / sd) >= NEW_TIER)
        size = len(order) - start
        if len(below):
            # Cut at the widest gap near there, so as not to part two items that are level.
            longest = int(below[0]) + 1
            shortest = longest // 2 + 1
            size = shortest + int(
                np.diff(mean[order[start + shortest - 1 : start + longest + 1]]).argmin()
            )
        tiers += [tiers[-1] + 1 if tiers else 0] * size
    return tiers


def _chances_first(mean: Vector, covariance: Matrix) -> Vector:
    """By simulation, always with the same draws, among the items that could well be first."""
    hope = mean + 3 * np.sqrt(np.diag(covariance))
    contenders = np.sort(np.argsort(-hope, kind="stable")[:CONTENDERS])
    root = np.linalg.cholesky(block(covariance, contenders) + 1e-5 * np.eye(len(contenders)))
    noise = np.random.default_rng(0).standard_normal((DRAWS, len(contenders))) @ root.T
    winners = (mean[contenders] + np.vstack([noise, -noise])).argmax(axis=1)
    return np.bincount(contenders[winners], minlength=len(mean)) / len(winners)
