"""Keeping a refit to its time, by fitting the best-answered part of a large board.

Only hyperparameters are kept from a refit, and a dense part of a board says most about them. What
stays is chosen by how often things were asked, never by what was answered.
"""

import time
from collections import Counter
from dataclasses import replace
from math import ceil, sqrt
from statistics import median

import numpy as np

from ranking.observations import Snapshot
from ranking.refit.model_data import prepare
from ranking.refit.sampler import Data, Effort, Sampler

FEWEST_ITEMS = 30  # from here down, people are left out instead
LEAST_CUT = 0.9
TIMING_SECONDS = 0.02
TIMINGS = 5


def affordable(
    board: Snapshot,
    sampler: Sampler,
    effort: Effort,
    seconds: float,
) -> tuple[Snapshot, Data]:
    """As much of a board as this machine should sample in that time, and its data."""
    while True:
        data = prepare(board)
        share = seconds / _expected_seconds(sampler, data, effort)
        if share >= 1 or (len(board.items) <= FEWEST_ITEMS and len(board.people) <= 1):
            return board, data
        # Answers fall with the square of the share of items kept.
        board = smaller(board, min(sqrt(max(share, 0)), LEAST_CUT))


def smaller(board: Snapshot, share: float) -> Snapshot:
    """About that share of the items, or on a short list, of the people."""
    if len(board.items) <= FEWEST_ITEMS:
        said = Counter(row.person for row in board.answers)
        said.update(row.person for row in board.ratings)
        people = dict(said.most_common(max(int(share * len(said)), 1)))
        return replace(
            board,
            answers=tuple(row for row in board.answers if row.person in people),
            ratings=tuple(row for row in board.ratings if row.person in people),
        )
    items = _densest(board, max(int(share * len(board.items)), FEWEST_ITEMS))
    return replace(
        board,
        items=tuple(item for item in board.items if item in items),
        answers=tuple(row for row in board.answers if row.first in items and row.last in items),
        ratings=tuple(row for row in board.ratings if row.item in items),
        attributes={item: values for item, values in board.attributes.items() if item in items},
    )


def _densest(board: Snapshot, count: int) -> set[str]:
    """Peel off the items least observed among those that remain, a few at a time."""
    size = len(board.items)
    place = {item: index for index, item in enumerate(board.items)}
    ends = [(row.first, row.last) for row in board.answers]
    ends += [(row.item, row.item) for row in board.ratings]
    pairs = np.array([(place[one], place[other]) for one, other in ends], int).reshape(-1, 2)
    is_kept = np.ones(size, bool)
    while (excess := is_kept.sum() - count) > 0:
        mentions = np.bincount(pairs[is_kept[pairs].all(axis=1)].ravel(), minlength=size)
        kept = np.flatnonzero(is_kept)
        is_kept[kept[mentions[kept].argsort(kind="stable")[: ceil(excess / 10)]]] = False
    return {board.items[index] for index in np.flatnonzero(is_kept)}


def _expected_seconds(sampler: Sampler, data: Data, effort: Effort) -> float:
    posterior = sampler.bind(data)
    point = np.random.default_rng(0).uniform(-1, 1, posterior.size)

    def gradient_seconds() -> float:
        """By the wall clock, and for long enough to feel whatever else shares the core."""
        start, calls = time.perf_counter(), 0
        while (spent := time.perf_counter() - start) < TIMING_SECONDS or not calls:
            posterior.density(point)
            calls += 1
        return spent / calls

    # One pause, such as a garbage collection, must not make a small board look too large.
    typical = median(gradient_seconds() for _ in range(TIMINGS))
    # NUTS's path grows as the fourth root of the dimension; the factors are measured on our model.
    steps = (7 if effort.target_accept < 0.9 else 10) * posterior.size**0.25
    return effort.chains * (effort.tune + effort.draws) * steps * typical
