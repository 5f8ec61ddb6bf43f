"""Where each score sits in the model's vectors."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from ranking.arrays import Indices


class Layout:
    """Criterion after criterion; within each, the items and then the anchor of the ratings."""

    def __init__(
        self, items: Iterable[str], criteria: Iterable[str], retired: Iterable[str] = ()
    ) -> None:
        self.items, self.criteria = _distinct(items, "item"), _distinct(criteria, "criterion")
        if not self.criteria:
            raise ValueError("a ranking needs at least one criterion")
        self.item_index = {item: k for k, item in enumerate(self.items)}
        self.active = np.ones(len(self.items), bool)
        self.active[[self.item(item) for item in retired]] = False
        cells = ((criterion, item) for criterion in self.criteria for item in (*self.items, None))
        self.coordinates = {cell: k for k, cell in enumerate(cells)}

    def item(self, name: str) -> int:
        if name not in self.item_index:
            raise ValueError(f"unknown item {name!r}")
        return self.item_index[name]

    def criterion(self, name: str) -> int:
        if name not in self.criteria:
            raise ValueError(f"unknown criterion {name!r}")
        return self.criteria.index(name)

    def listed(self, among: Iterable[str] | None = None) -> Indices:
        """The active items, or those of `among`, in the board's order."""
        if among is None:
            return np.flatnonzero(self.active)
        chosen = np.unique(np.array([self.item(item) for item in among], np.intp))
        return chosen[self.active[chosen]]

    def on(self, criterion: str, items: Indices | list[int]) -> Indices:
        """The coordinates of some items on one criterion."""
        return self.criterion(criterion) * (len(self.items) + 1) + np.asarray(items, np.intp)

    def grid(self, items: Indices) -> Indices:
        """The coordinates of some items on every criterion."""
        return (np.arange(len(self.criteria))[:, None] * (len(self.items) + 1) + items).ravel()


def _distinct(names: Iterable[str], kind: str) -> tuple[str, ...]:
    counts = Counter(iter(names))
    for name, count in counts.items():
        if count > 1:
            raise ValueError(f"the {kind} {name!r} is listed twice")
    return tuple(counts)
