"""What can be said from who has tried what, with no opinion given."""

from collections import Counter
from collections.abc import Mapping
from math import inf
from typing import NamedTuple

import numpy as np

from ranking.arrays import Indices, Matrix
from ranking.layout import Layout
from ranking.observations import Observations


class Popular(NamedTuple):
    item: str
    people: int


class Company(NamedTuple):
    """How some items (rows) go with all the items (columns)."""

    both: Matrix  # how many people have tried the two
    overlap: Matrix  # the cosine between the two sets of people
    is_above_chance: Matrix


def company(tried: Matrix, items: Indices) -> Company:
    """`tried` is people x items."""
    tried = tried.astype(np.float32)
    counts, both = tried.sum(axis=0), tried[:, items].T @ tried
    products = np.outer(counts[items], counts)
    return Company(both, both / np.sqrt(np.maximum(products, 1)), both * len(tried) > products)


def popular(layout: Layout, counts: Indices) -> list[Popular]:
    items = layout.listed()
    order = items[np.argsort(-counts[items], kind="stable")]
    return [Popular(layout.items[k], int(counts[k])) for k in order if counts[k]]


def newly_tried(
    layout: Layout,
    observations: Observations,
    marked_at: Mapping[tuple[str, str], float | None],
    since: float,
) -> Indices:
    """For each item, the people whose earliest standing word on it is no older than `since`."""
    recent, earlier = set[tuple[str, str]](), set[tuple[str, str]]()
    for (person, _, *items), observation in observations.standing.items():
        words = recent if (observation.at or -inf) >= since else earlier
        for item in items:
            words.add((person, item))
    for word, at in marked_at.items():
        (recent if (at or -inf) >= since else earlier).add(word)
    counts = Counter(item for person, item in recent - earlier if observations.tried(person, item))
    return np.array([counts[item] for item in layout.items], np.intp)
