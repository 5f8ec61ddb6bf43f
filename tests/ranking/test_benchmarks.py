"""The benchmarks' own arithmetic, and that they still run."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks import taps
from benchmarks.worlds import World, worlds
from ranking import Ranker

DATA = Path(__file__).parents[3] / "shared/data"


def test_a_curve_that_climbs_twice_as_fast_saves_half_the_taps():
    peer = np.arange(1, taps.CHECKPOINTS + 1) / 50
    assert taps.saving(2 * peer, peer) == pytest.approx(2)


def test_regret_compares_top_threes_among_the_items_that_were_tried():
    world = World(np.array([[[np.nan, 3.0, 2.0, 1.0, -2.0]]]), taps=20)
    ranker = SimpleNamespace(scores=lambda _: dict(zip(world.items, [9, 3, 2, 0, 1], strict=True)))
    assert taps.top_regret(ranker, world) == pytest.approx(1)


@pytest.mark.skipif(not DATA.exists(), reason="the data sets are not beside the checkout")
def test_friends_with_real_tastes_reach_a_good_order():
    result = taps.measure(Ranker, worlds(DATA)["cocktails"], runs=3)
    assert np.mean(result["group"], axis=0)[-1] > 0.75
