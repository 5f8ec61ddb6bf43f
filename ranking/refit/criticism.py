"""Setting a fit against the answers that it was given.

`chances` is draws x answers x 5, and `given` holds each answer's place among the five.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from ranking.refit.results import WEIGHTS, Energy, Surprise, Tally

SURPRISING = 0.1
SURPRISES_EACH = 5
ENERGY_BINS = 30


def outcomes(weights: Iterable[float]) -> np.ndarray:
    return np.array([WEIGHTS.index(weight) for weight in weights], dtype=int)


def tallies(chances: np.ndarray, given: np.ndarray, rng: np.random.Generator) -> list[Tally]:
    """The posterior predictive check: each draw answers all the same questions again."""
    luck = rng.random((*chances.shape[:2], 1))
    repeated = (luck > chances[..., :-1].cumsum(axis=2)).sum(axis=2)
    result = []
    for outcome, weight in enumerate(WEIGHTS):
        counts = (repeated == outcome).sum(axis=1)
        low, high = np.quantile(counts, [0.025, 0.975], method="inverted_cdf")
        expected = float(chances[..., outcome].sum(axis=1).mean())
        result.append(Tally(weight, int((given == outcome).sum()), expected, int(low), int(high)))
    return result


def surprises(
    chances: np.ndarray, given: np.ndarray, subjects: Sequence[tuple[str, str, str, str]]
) -> list[Surprise]:
    """Each person's least likely answers. A subject is (person, criterion, first, last).

    What counts is the chance, had the answer been left out, of one at least as far from the
    expected answer: "a bit" where "clearly" was likelier is no surprise.
    """
    answers = np.arange(len(given))
    # Plain importance sampling will do: mis-taps keep every chance, and so every weight, bounded.
    weights = 1 / chances[:, answers, given]
    left_out = np.einsum("da,dak->ak", weights / weights.sum(axis=0), chances)
    distance = np.abs(np.subtract.outer(left_out @ WEIGHTS, WEIGHTS))
    tail = (left_out * (distance >= distance[answers, given, None])).sum(axis=1)
    by_person: dict[str, list[Surprise]] = defaultdict(list)
    for answer in np.argsort(tail)[: (tail < SURPRISING).sum()]:
        by_person[subjects[answer][0]].append(Surprise(*subjects[answer], float(tail[answer])))
    return [surprise for own in by_person.values() for surprise in own[:SURPRISES_EACH]]


def energy(energies: np.ndarray) -> Energy:
    """The spread of the energy beside that of its change from draw to draw; chains x draws."""
    levels, steps = (energies - energies.mean()).ravel(), np.diff(energies).ravel()
    edges = np.histogram_bin_edges(np.concatenate([levels, steps]), ENERGY_BINS)
    shares = ((np.histogram(each, edges)[0] / each.size).tolist() for each in (levels, steps))
    return Energy(edges.round(2).tolist(), *shares)
