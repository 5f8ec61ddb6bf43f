"""People with the same taste, and items liked by the same people, from posterior draws."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ranking.arrays import Indices, Matrix, Vector
from ranking.belief import Belief
from ranking.popularity import company
from ranking.standing_out import highest, mentions, relative_means, relative_moments

DRAWS = 300
MOST_CELLS = 120  # scores of one person that others' are compared with
MOST_PAIRS = 400
FEWEST_IN_COMMON = 3
SHORTLIST = 20
MOST_CONSULTED = 30
SURE = 0.9
ALIKE = 0.4  # cosine between two items' features


@dataclass(frozen=True)
class Twin:
    person: str
    agreement: float  # share of pairs that the two put in the same order; strangers to all, 0.5
    low: float  # of the 80% interval
    high: float
    chance_closest: float  # among those listed


@dataclass(frozen=True)
class Similar:
    item: str
    basis: Literal["liked", "tried", "attributes"]
    strength: float  # a correlation or a cosine
    chance: float | None = None  # for "liked": that the correlation is positive
    people: int | None = None  # those who have spoken of both, or tried both


def twins(
    belief: Belief, person: str, criteria: Iterable[str], others: Iterable[str]
) -> list[Twin]:
    """Compared on what both have given an opinion on, so that silence resembles nobody."""
    layout, rng = belief.layout, np.random.default_rng(0)
    cells = np.concatenate([layout.on(criterion, layout.listed()) for criterion in criteria])
    spoken = np.add(*belief.evidence(person, cells))
    cells = cells[np.sort(highest(spoken, np.flatnonzero(spoken), MOST_CELLS))]
    if not len(cells):
        return []
    own = _draws(*belief.moments(person, cells), rng)
    agreements = {}
    for other in sorted(set(others) & set(belief.people) - {person}):
        common = np.flatnonzero(np.add(*belief.evidence(other, cells)))
        criterion_of = cells[common] // (len(layout.items) + 1)
        a, b = np.nonzero(np.triu(criterion_of[:, None] == criterion_of, 1))
        if len(a) < FEWEST_IN_COMMON:
            continue
        some = rng.permutation(len(a))[:MOST_PAIRS]
        a, b, mine = a[some], b[some], own[common]
        theirs = _draws(*belief.moments(other, cells[common]), rng)
        agreements[other] = ((mine[a] > mine[b]) == (theirs[a] > theirs[b])).mean(axis=0)
    if not agreements:
        return []
    table = np.array(list(agreements.values()))  # people x draws
    is_closest = table == table.max(axis=0)
    closest = (is_closest / is_closest.sum(axis=0)).mean(axis=1)
    columns = table.mean(axis=1), *np.quantile(table, [0.1, 0.9], axis=1), closest
    rows = zip(agreements, np.column_stack(columns).tolist(), strict=True)
    return sorted((Twin(other, *row) for other, row in rows), key=lambda twin: -twin.agreement)


def similar(belief: Belief, criterion: str, item: int, most: int, fewest: int) -> list[Similar]:
    """By opinions where they show anything, else by who has tried what, else by attributes."""
    others = np.setdiff1d(belief.layout.listed(), [item])
    found = (
        _liked_alike(belief, criterion, item, others, max(fewest, 3))
        or _tried_alike(belief, item, others, fewest)
        or _described_alike(belief, item, others)
    )
    return sorted(found, key=lambda each: -each.strength)[:most]


def _liked_alike(
    belief: Belief, criterion: str, item: int, others: Indices, fewest: int
) -> list[Similar]:
    """The correlation, over the people who have spoken of the item, of its score with others'."""
    spoken = {person: mentions(belief, criterion, person) for person in belief.people}
    people = [person for person in spoken if spoken[person][item]]
    people = sorted(people, key=lambda person: -spoken[person][item])[:MOST_CONSULTED]
    if len(people) < fewest:
        return []
    both = np.sum([spoken[person] > 0 for person in people], axis=0)
    means = np.array([relative_means(belief, criterion, person) for person in people])
    keenness = means[:, item] - means[:, item].mean()
    # To dislike something a little less than others do is not to like it.
    fits = (both >= fewest) & (np.maximum(keenness, 0) @ means > 0)
    shortlist = highest(keenness @ means, others[fits[others]], SHORTLIST)
    if not len(shortlist):
        return []
    rng, items = np.random.default_rng(0), np.append(item, shortlist)
    draws = np.array([_draws(*relative_moments(belief, criterion, p, items), rng) for p in people])
    draws -= draws.mean(axis=0)  # people x items x draws
    draws /= np.linalg.norm(draws, axis=0)
    correlations = (draws[:, :1] * draws[:, 1:]).sum(axis=0)
    return [
        Similar(belief.layout.items[k], "liked", float(each.mean()), chance, int(both[k]))
        for k, each in zip(shortlist, correlations, strict=True)
        if (chance := float((each > 0).mean())) >= SURE
    ]


def _tried_alike(belief: Belief, item: int, others: Indices, fewest: int) -> list[Similar]:
    both, overlap, is_above_chance = (
        each[0] for each in company(belief.tried.known(), np.array([item]))
    )
    fits = both >= fewest
    # Where all have answered on everything, having tried the same things means nothing.
    if belief.people or (fits & is_above_chance)[others].any():
        fits &= is_above_chance
    return [
        Similar(belief.layout.items[k], "tried", float(overlap[k]), people=int(both[k]))
        for k in others[fits[others]]
    ]


def _described_alike(belief: Belief, item: int, others: Indices) -> list[Similar]:
    prior = belief.posterior.prior
    points = prior.features.values * np.sqrt(sum(prior.weight_variances()))
    lengths = np.maximum(np.linalg.norm(points, axis=1), 1e-9)
    cosines = points @ points[item] / (lengths * lengths[item])
    return [
        Similar(belief.layout.items[k], "attributes", float(cosines[k]))
        for k in others[cosines[others] >= ALIKE]
    ]


def _draws(mean: Vector, covariance: Matrix, rng: np.random.Generator) -> Matrix:
    """Scores x draws."""
    root = np.linalg.cholesky(covariance + 1e-4 * np.eye(len(mean)))
    return mean[:, None] + root @ rng.standard_normal((len(mean), DRAWS))
