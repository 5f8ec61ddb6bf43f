"""Ratings, and scores predicted from attributes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr

from benchmarks.simulation import Friends
from ranking import Ranker


def rated(items, attributes=None, **people):
    ranker = Ranker(items, "x", attributes)
    for person, values in people.items():
        for item, value in zip(items, values, strict=False):
            if value is not None:
                ranker.rate(person, "x", item, value)
    return ranker


def test_ratings_and_answers_meet_in_one_ranking():
    ranker = rated("abcd", ann=[9, 6, 2])
    ranker.record("ann", "x", "d", "a", 1)
    assert [standing.item for standing in ranker.standings("x")] == list("dabc")
    assert ranker.predict_rating("ann", "x", "d")[0] > 8


def test_a_generous_rater_does_not_lift_what_only_they_have_rated():
    ranker = rated("abcde", ann=[10, 9, 9.5, 8], bob=[6, 2, 4, None, 5], cat=[5, 1, 3, None, 4])
    assert ranker.prob_better("x", "e", "d") > 0.75


def test_each_member_gets_predictions_on_their_own_scale():
    ranker = rated("abcdef", ann=[1, 2, 3, 4, 5], bob=[10, 30, 50, 70, 90, 85])
    median, low, high = ranker.predict_rating("ann", "x", "f")
    assert 0 < low < 3 < median < high < 7
    assert 60 < ranker.predict_rating("bob", "x", "f")[0] < 90


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.integers(-1000, 1000) | st.just(5), max_size=6), st.sampled_from([1e-6, 1, 1e9]))
def test_any_ratings_give_a_proper_interval_and_keep_their_order(values, unit):
    ranker = rated("abcdefg", ann=[value * unit for value in values])
    for person in "ann", "stranger":
        median, low, high = ranker.predict_rating(person, "x", "g")
        assert -np.inf < low < median < high < np.inf
    scores = np.array([*ranker.scores("x").values()])[: len(values)]
    assert (np.diff(scores[np.argsort(values)]) > -1e-9).all()


def test_the_eighty_percent_interval_holds_about_eighty_percent():
    friends = Friends.draw(60, 1, 8)
    stars = 6 + 2 * (friends.scores[:, 0] + friends.rng.normal(0, 0.5, (8, 60)))
    hidden = friends.rng.random(stars.shape) < 0.5
    ranker = rated(
        friends.items, **dict(zip(friends.people, np.where(hidden, None, stars), strict=True))
    )
    cells = [(friends.people[p], "x", friends.items[k]) for p, k in np.argwhere(hidden)]
    _, low, high = np.transpose([ranker.predict_rating(*cell) for cell in cells])
    assert np.mean((low < stars[hidden]) & (stars[hidden] < high)) == pytest.approx(0.8, abs=0.07)


@pytest.mark.parametrize(
    "effect",
    [
        lambda heat, origin: heat,
        lambda heat, origin: -((heat - 0.5) ** 2),
        lambda heat, origin: (origin == "Kenya") + heat / 3,
        lambda heat, origin: (heat - 0.5) * np.where(origin == "Kenya", 1, -1),
    ],
    ids=["a slope", "a sweet spot", "a category", "an interaction"],
)
def test_attributes_score_items_that_nobody_has_tried(effect):
    rng = np.random.default_rng(0)
    heat, origin = rng.random(120), rng.choice(["Kenya", "Peru"], 120)
    items, truth = [f"bean{k}" for k in range(120)], effect(heat, origin)
    described = {
        i: {"heat": 200 + 30 * h, "origin": o} for i, h, o in zip(items, heat, origin, strict=True)
    }
    described["bean0"], described["bean1"]["heat"] = {"origin": None, "heat": np.nan}, 1e6
    scores = [*rated(items, described, ann=truth[:80]).scores("x").values()]
    assert spearmanr(scores[80:], truth[80:]).statistic > 0.75


def test_attributes_that_say_nothing_change_nothing():
    useless = {item: {"same": 1, "url": f"https://{item}", "blank": ""} for item in "abcd"}
    plain, described = rated("abcd", ann=[1, 2, 5]), rated("abcd", useless, ann=[1, 2, 5])
    assert described.standings("x") == plain.standings("x")
