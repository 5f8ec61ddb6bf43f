"""The PyMC model: that it is the live posterior's, and what a refit learns from it."""

import json

import numpy as np
import pytest

from benchmarks.simulation import Friends
from ranking import Ranker
from ranking.observations import WEIGHTS
from ranking.refit import model
from ranking.refit.sampler import Effort, compiled

DAY = 86400


def test_the_live_posterior_agrees_with_nuts_at_the_usual_size():
    friends = Friends.draw(30, 4, 6)
    described = {
        item: {"size": k % 7, "area": "abc"[k % 3]} for k, item in enumerate(friends.items)
    }
    answers = [a._replace(at=k * DAY) for k, a in enumerate(friends.answers(600))]
    ranker = friends.ranker(answers, attributes=described)
    for item, score in zip(friends.items[:12], friends.scores[0, 0], strict=False):
        ranker.rate("person0", "criterion0", item, round(6 + 2 * score))
    data = model.prepare(ranker.snapshot(), learn=False)
    draws = compiled(model.build, data).sample(data, Effort(chains=1, tune=150, draws=700))
    cells = draws.values(["cells"])["cells"][0]
    sampled = (
        cells[:, data["cell"].argsort()[:180]].reshape(700, 30, 6, 4).mean(axis=2).swapaxes(1, 2)
    )

    standings = [{s.item: s for s in ranker.standings(name)} for name in friends.criteria]
    live = np.array([[(each[i].score, each[i].sd) for i in friends.items] for each in standings])
    sd = sampled.std(axis=0)
    assert np.mean(np.abs(live[..., 0] - sampled.mean(axis=0)) / sd) < 0.15
    assert live[..., 1] == pytest.approx(sd, rel=0.2)


def test_a_refit_discounts_a_random_tapper_and_keeps_a_consistent_minority():
    friends = Friends.draw(12, 1, 6, shared=0.8)
    friends.scores[4] *= -1
    answers = [
        a._replace(weight=friends.rng.choice(WEIGHTS)) if a.person == "person5" else a
        for a in friends.answers(270)
    ]
    ranker = friends.ranker(answers)
    ranker.refit()
    stored = json.loads(json.dumps(ranker.hyperparameters, allow_nan=False))
    lapses = [stored["people"][person]["lapse"] for person in friends.people]
    assert max(lapses[:5]) < 0.1 < 0.5 < lapses[5]
    assert friends.ranker(answers, hyperparameters=stored).scores("criterion0") == ranker.scores(
        "criterion0"
    )

    def scores(ranker, person=None):
        return np.array([*ranker.scores("criterion0", person).values()])

    without = friends.ranker([a for a in answers if a.person != "person5"], hyperparameters=stored)
    assert np.corrcoef(scores(ranker), scores(without))[0, 1] > 0.97
    assert np.corrcoef(scores(ranker, "person4"), friends.scores[4, 0])[0, 1] > 0.9
    assert scores(ranker) == pytest.approx(
        np.mean([scores(ranker, p) for p in friends.people[:5]], axis=0), abs=0.15
    )


def test_a_refit_learns_opposed_criteria_and_which_attribute_matters():
    friends = Friends.draw(16, 2, 2)
    real, junk = friends.rng.normal(size=(2, 16))
    friends.scores[:, 0] = 0.9 * real + 0.4 * friends.scores[:, 0]
    friends.scores[:, 1] = -friends.scores[:, 0]
    described = {
        i: {"real": r, "junk": j} for i, r, j in zip(friends.items, real, junk, strict=True)
    }
    ranker = friends.ranker(friends.answers(100), attributes=described)
    ranker.refit()
    learned = ranker.hyperparameters
    assert learned["taste_correlation"]["criterion0"]["criterion1"] < 0
    assert learned["relevance"]["slope:real"] > 2 * learned["relevance"]["slope:junk"]


def test_a_refit_learns_which_items_the_same_people_like():
    rng = np.random.default_rng(0)
    items, sweet = list("abcdefgh"), np.array([1, -1] * 4)
    ranker = Ranker(items, "x")
    for k in range(24):
        for item, value in zip(items, 5 + 2 * sweet * (-1) ** k + rng.normal(size=8), strict=True):
            ranker.rate(f"person{k}", "x", item, value)
    ranker.record("new", "x", "a", "b", 1)
    assert ranker.prob_better("x", "g", "h", "new") == pytest.approx(0.5, abs=0.15)
    ranker.refit()
    assert ranker.prob_better("x", "g", "h", "new") > 0.8


@pytest.mark.parametrize("has_changed", [True, False])
def test_a_leader_that_goes_bad_is_soon_noticed_and_a_steady_one_stays(has_changed):
    friends = Friends.draw(20, 1, 4, shared=0.6)
    ranker, truth = friends.ranker([]), friends.scores[:, 0].mean(axis=0)
    leader = friends.items[truth.argmax()]
    for tap in range(200):
        friends.tap(ranker, friends.people[tap % 4], at=tap * DAY / 10)
    friends.scores[:, 0, truth.argmax()] -= np.ptp(truth) * has_changed
    for tap in range(14):
        friends.tap(ranker, friends.people[tap % 4], at=(110 + tap / 5) * DAY)
    ranker.refit()
    assert list(ranker.hyperparameters["changes"]) == [leader] * has_changed
    assert (leader in [s.item for s in ranker.standings("criterion0")[:5]]) != has_changed
