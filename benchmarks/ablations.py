"""What each part of the ranker is worth: the taps benchmark with that part switched off.

Without refits; what a refit adds is the difference that `--refit` makes to the other benchmarks.

Usage: python -m benchmarks.ablations --data DIR [--runs N]
"""

import argparse
import json
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks import taps
from benchmarks.worlds import worlds
from ranking import Ranker, gain, tried
from ranking.observations import WEIGHTS

MIS_TAPS = 0.05


class Clumsy(Ranker):
    """Used by friends whose taps sometimes land on any key."""

    def record(self, *answer: Any) -> None:
        slipped = self._rng.random() < MIS_TAPS
        super().record(*answer[:4], self._rng.choice(WEIGHTS) if slipped else answer[4])


class Variant(NamedTuple):
    world: str
    name: str
    make_ranker: Callable[..., Ranker] = Ranker
    patched: AbstractContextManager[Any] = nullcontext()


def given(kind: type[Ranker] = Ranker, **hyperparameters: Any) -> Callable[..., Ranker]:
    return partial(kind, hyperparameters=hyperparameters)


def any_question(*arguments: Any) -> tuple[np.ndarray, np.ndarray]:
    allowed = np.flatnonzero(arguments[-1])
    return allowed, np.ones(len(allowed))


VARIANTS = [
    Variant("jokes", "as it is"),
    Variant("jokes", "random questions", patched=patch.object(gain.Stakes, "gains", any_question)),
    Variant("jokes", "no personal taste", given(shared=0.99)),
    Variant("jokes", "no lean to the top", patched=patch.object(gain, "TOP_LEAN", 0)),
    Variant("jokes", "five times the lean", patched=patch.object(gain, "TOP_LEAN", 0.5)),
    Variant("jokes", "5% mis-taps, as it is", Clumsy),
    Variant("jokes", "5% mis-taps, none expected", given(Clumsy, habits={"lapse": 0})),
    Variant("cuisines", "as it is"),
    Variant("cuisines", "no shared scores", given(shared=0.01)),
    Variant(
        "cuisines",
        "tries not predicted",
        patched=patch.object(tried, "_predict", lambda said: 1.0 * (said >= 0)),
    ),
    Variant("breakfast", "as it is"),
    Variant("breakfast", "independent criteria", given(usual_correlation=0)),
    Variant("cocktails", "as it is"),
    Variant("cocktails", "no attributes", given(shared_explained=0, taste_explained=0)),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--runs", type=int, default=taps.RUNS)
    args = parser.parse_args()
    peers, available = json.loads(taps.PEER_CURVES.read_text()), worlds(args.data)
    for world, name, make_ranker, patched in VARIANTS:
        with patched:
            ours = taps.measure(make_ranker, available[world], args.runs)
        taps.report(f"{world}, {name}", ours, peers[world])


if __name__ == "__main__":
    main()
