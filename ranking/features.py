"""Attributes as blocks of features, on which scores are regressed.

A category is one block of indicators. A number is two blocks: a slope, and curves. One more block,
from a squared-exponential kernel over them all, carries interactions. Columns are centred, so a
missing value says nothing. A block's weight is its variance, so a rare trait counts for little.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ranking.arrays import Indices, Matrix, Vector
from ranking.observations import Attributes

MOST_LEVELS = 40
LANDMARKS = 150
INTERACTION_RANK = 16
EFFECT_VARIANCE = {"levels": 4.0, "slope": 1.0, "curve": 0.6}  # relative, for one coefficient
INTERACTION_WEIGHT = 0.1  # against all the other blocks together


class Block(NamedTuple):
    kind: str  # levels, slope, curve or interactions
    attribute: str  # empty for interactions
    weight: float  # before any refit

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.attribute}"


@dataclass(frozen=True)
class Features:
    values: Matrix  # items x features
    block_of: Indices  # for each feature
    blocks: list[Block]
    described: Vector  # for each item, from 0 to 1: how much attributes could explain


def features(items: Sequence[str], attributes: Attributes) -> Features:
    rows = [attributes.get(item, {}) for item in items]
    blocks, present = [], []
    columns: list[Matrix] = []
    for name in sorted({name for row in rows for name in row}):
        values = {k: row[name] for k, row in enumerate(rows) if _is_given(row.get(name))}
        expansions = list(_expand(list(values.values())))
        for kind, given in expansions:
            block = np.zeros((len(items), given.shape[1]))
            block[list(values)] = _standardised(given)
            blocks.append(Block(kind, name, EFFECT_VARIANCE[kind] * given.var(axis=0).sum()))
            columns.append(block)
        if expansions:
            present.append([k in values for k in range(len(items))])
    if len(present) > 1:
        plain = [c for block, c in zip(blocks, columns, strict=True) if block.kind != "curve"]
        columns.append(_standardised(_interactions(np.hstack(plain) / np.sqrt(len(plain)))))
        blocks.append(Block("interactions", "", INTERACTION_WEIGHT * sum(b.weight for b in blocks)))
    richness = len(present) / (len(present) + 1)  # one attribute explains less than many
    return Features(
        np.hstack([np.empty((len(items), 0)), *columns]) * np.sqrt(richness),
        np.repeat(np.arange(len(columns)), [block.shape[1] for block in columns]),
        blocks,
        richness * np.mean(present, axis=0) if present else np.zeros(len(items)),
    )


def _is_given(value: Any) -> bool:
    return isfinite(value) if isinstance(value, Real) else value not in (None, "")


def _expand(values: list[Any]) -> Iterator[tuple[str, Matrix]]:
    if len(set(values)) < 2:
        return
    if all(isinstance(value, Real) for value in values):
        # Half rank and half clipped value, because one mistyped altitude would flatten the rest.
        numbers = np.array(values, float)[:, None]
        numbers /= np.abs(numbers).max()
        distinct, position, counts = np.unique(values, return_inverse=True, return_counts=True)
        rank = ((np.cumsum(counts) - counts / 2) / len(values))[position, None]
        yield "slope", (np.clip(_standardised(numbers), -2, 2) + np.sqrt(12) * rank) / 2
        if len(distinct) > 2:
            waves = np.array([2, 3])
            yield "curve", np.cos(np.pi * rank * waves) / waves
    else:
        # A level that only one item has predicts nothing.
        common = Counter(map(str, values)).most_common(MOST_LEVELS)
        levels = [level for level, count in common if 1 < count < len(values)]
        if levels:
            yield "levels", np.equal.outer([str(value) for value in values], levels).astype(float)


def _standardised(block: Matrix) -> Matrix:
    centred = block - block.mean(axis=0)
    return centred / max(np.sqrt((centred**2).sum(axis=1).mean()), 1e-9)


def _interactions(points: Matrix) -> Matrix:
    """The leading Nystrom features of a squared-exponential kernel; items x rank."""
    chosen = np.unique(np.linspace(0, len(points) - 1, LANDMARKS).astype(int))
    lengths = (points**2).sum(axis=1)
    kernel = np.exp(points @ points[chosen].T - (lengths[:, None] + lengths[chosen]) / 2)
    sizes, directions = np.linalg.eigh(kernel[chosen])
    leading = np.flatnonzero(sizes > 1e-6)[-INTERACTION_RANK:]
    return kernel @ directions[:, leading] / np.sqrt(sizes[leading])
