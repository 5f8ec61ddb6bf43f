"""Setting a fit against the answers that it was given.

`chances` is draws x answers x 5.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ranking.observations import WEIGHTS, Answer
from ranking.refit.results import Energy, Surprise, Tally

SURPRISING = 0.1
SURPRISES_EACH = 5
ENERGY_BINS = 30


def outcomes(answers: Sequence[Answer]) -> np.ndarray:
    """Each answer's place among the five."""
    return np.array([WEIGHTS.index(answer.weight) for answer in answers], dtype=int)


def tallies(
    chances: np.ndarray, answers: Sequence[Answer], rng: np.random.Generator
) -> list[Tally]:
    """The posterior predictive check: each draw answers all the same questions again."""
    given = outcomes(answers)
    luck = rng.random((*chances.shape[:2], 1))
    repeated = (luck > chances[..., :-1].cumsum(axis=2)).sum(axis=2)
    result = []
    for outcome, weight in enumerate(WEIGHTS):
        counts = (repeated == outcome).sum(axis=1)
        low, high = np.quantile(counts, [0.025, 0.975], method="inverted_cdf")
        expected = float(chances[..., outcome].sum(axis=1).mean())
        result.append(Tally(weight, int((given == outcome).sum()), expected, int(low), int(high)))
    return result


def surprises(chances: np.ndarray, answers: Sequence[Answer]) -> list[Surprise]:
    """Each person's least likely answers.

    What counts is the chance, had the answer been left out, of one at least as far from the
    expected answer: "a bit" where "clearly" was likelier is no surprise.
    """
    rows, given = np.arange(len(answers)), outcomes(answers)
    # Plain importance sampling will do: mis-taps keep every chance, and so every weight, bounded.
    weights = 1 / chances[:, rows, given]
    left_out = np.einsum("da,dak->ak", weights / weights.sum(axis=0), chances)
    distance = np.abs(np.subtract.outer(left_out @ WEIGHTS, WEIGHTS))
    tail = (left_out * (distance >= distance[rows, given, None])).sum(axis=1)
    by_person: dict[str, list[Surprise]] = defaultdict(list)
    for row in np.argsort(tail)[: (tail < SURPRISING).sum()]:
        person, criterion, first, last, *_ = answers[row]
        by_person[person].append(Surprise(person, criterion, first, last, float(tail[row])))
    return [surprise for own in by_person.values() for surprise in own[:SURPRISES_EACH]]


def energy(energies: np.ndarray) -> Energy:
    """The spread of the energy beside that of its change from draw to draw; chains x draws."""
    # Each chain's energy has an offset of its own, from its mass matrix.
    levels = (energies - energies.mean(axis=1, keepdims=True)).ravel()
    steps = np.diff(energies).ravel()
    edges = np.histogram_bin_edges(np.concatenate([levels, steps]), ENERGY_BINS)
    shares = ((np.histogram(each, edges)[0] / each.size).tolist() for each in (levels, steps))
    return Energy(edges.round(2).tolist(), *shares)
