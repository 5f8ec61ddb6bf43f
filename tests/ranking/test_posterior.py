"""The live posterior: its algebra, and what it must not depend on."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import block_diag

from benchmarks.simulation import Friends
from ranking import Ranker
from ranking.hyperparameters import Habits
from ranking.likelihood import information, key_bounds, key_chance, key_slopes
from ranking.observations import WEIGHTS

ITEMS, CRITERIA, PEOPLE = list("abcde"), ["laptop", "meet"], ["ann", "bob", "cat"]
DAY = 86400

quick = settings(max_examples=25, deadline=None, derandomize=True)
pairs = st.permutations(ITEMS).map(lambda items: items[:2])
times = st.integers(0, 900).map(lambda days: days * DAY)
answers = st.builds(
    lambda person, criterion, pair, weight, at: (person, criterion, *pair, weight, at),
    *(st.sampled_from(PEOPLE), st.sampled_from(CRITERIA), pairs, st.sampled_from(WEIGHTS), times),
)
histories = st.lists(answers, min_size=1, max_size=25)


def ranker_of(history, **options):
    ranker = Ranker(ITEMS, CRITERIA, **options)
    for answer in history:
        ranker.record(*answer)
    return ranker


def everything(ranker):
    return [ranker.standings(c, person) for c in ranker.criteria for person in [None, *PEOPLE]]


def restarted(ranker):
    fresh = Ranker(ranker.items, ranker.criteria, ranker.attributes)
    board = ranker.snapshot()
    for answer in board.answers[::-1]:
        fresh.record(*answer)
    for rating in board.ratings:
        fresh.rate(*rating)
    return fresh


def test_the_slopes_of_a_keys_chance_are_its_derivatives():
    lower, upper = key_bounds(Habits())
    mean, step = np.linspace(-4, 4, 17)[:, None], 1e-4
    below, at, above = (
        np.log(key_chance(lower, upper, mean + h, 0.8, 0.02)) for h in (-step, 0, step)
    )
    slope, curvature = key_slopes(lower, upper, mean, 0.64, 0.02)
    assert slope == pytest.approx((above - below) / (2 * step), abs=1e-6)
    assert curvature == pytest.approx((2 * at - above - below) / step**2, abs=1e-5)
    expected = (np.exp(at) * slope**2).sum(axis=1)
    assert information(mean[:, 0], np.full(17, 0.64), Habits()) == pytest.approx(expected)


@pytest.mark.parametrize("count", [12, 90], ids=["fewer answers than scores", "more"])
def test_the_factored_posterior_equals_the_dense_joint_gaussian(count):
    friends = Friends.draw(6, 2, 3)
    sizes = {item: {"size": k, "area": "ab"[k % 2]} for k, item in enumerate(friends.items)}
    ranker = friends.ranker(friends.answers(count), attributes=sizes)
    ranker.mark_tried("person0", "item1", False)
    ranker.belief()
    ranker.rate("person1", "criterion0", "item2", 4)
    ranker.rate("person1", "criterion0", "item3", 1)
    ranker.withdraw(*ranker.snapshot().answers[0][:4])
    belief = ranker._live.current()  # unsettled, so that the rank-one updates are checked too
    posterior, size = belief.posterior, belief.posterior.prior.size

    prior = np.kron(np.ones((3, 3)), np.linalg.inv(posterior.prior.shared_precision()))
    prior += block_diag(*[posterior.prior.taste] * 3)
    sites, unit = posterior.sites, np.eye(3 * size)
    design = (
        unit[sites["member"] * size + sites["first"]] - unit[sites["member"] * size + sites["last"]]
    )
    covariance = np.linalg.inv(np.linalg.inv(prior) + design.T * sites["precision"] @ design)
    mean = covariance @ design.T @ sites["shift"]
    assert sites["variance"] == pytest.approx(np.diag(design @ covariance @ design.T))

    grid = belief.layout.grid(np.arange(6))
    own = [unit[member * size + grid] for member in range(3)]
    group, member = belief.group().view(grid, np.inf), belief.view("person1", grid)
    pooled = belief.group().view(grid, 0)
    average = sum(weight[:, None] * rows for weight, rows in zip(group.weights, own, strict=True))
    for view, rows in (group, average), (member, own[1]):
        assert view.mean == pytest.approx(rows @ mean)
        assert view.covariance == pytest.approx(rows @ covariance @ rows.T)
    assert group.covariance_with(1, member) == pytest.approx(average @ covariance @ own[1].T)
    assert pooled.covariance == pytest.approx(sum(own) @ covariance @ sum(own).T / 9)


@quick
@given(histories, st.data())
def test_a_ranking_depends_only_on_the_standing_answers_and_their_times(history, data):
    ranker = Ranker(ITEMS, CRITERIA)
    for answer in history:
        ranker.record(*answer)
        ranker.next_question(answer[0])
        if data.draw(st.integers(0, 3)) == 0:
            ranker.withdraw(*data.draw(st.sampled_from(history))[:4])
    assert everything(ranker) == everything(restarted(ranker))


@quick
@given(histories)
def test_swapping_sides_and_sign_changes_nothing(history):
    swapped = [(p, c, b, a, -weight, at) for p, c, a, b, weight, at in history]
    assert everything(ranker_of(history)) == everything(ranker_of(swapped))


@quick
@given(histories)
def test_without_mis_taps_moving_an_answer_towards_an_item_never_lowers_it(history):
    ranker = ranker_of(history, hyperparameters={"habits": {"lapse": 0}})
    person, criterion, a, b, _, at = history[-1]
    leads = []
    for weight in sorted(WEIGHTS):
        ranker.record(person, criterion, a, b, weight, at)
        scores = ranker.scores(criterion, person)
        leads.append(scores[a] - scores[b])
    assert leads == sorted(leads)


@pytest.mark.parametrize(
    ("items", "criteria", "people", "count"), [(110, 4, 8, 1200), (400, 1, 3, 0)]
)
def test_a_big_live_board_stays_near_a_rebuild_also_after_undos(items, criteria, people, count):
    friends = Friends.draw(items, criteria, people)
    ranker = friends.ranker(friends.answers(count))
    for tap in range(115):
        answer = friends.tap(ranker, friends.people[tap % people])
        if tap % 5 == 0:
            ranker.next_question(answer.person)
            ranker.withdraw(*answer[:4])
    fresh = restarted(ranker)
    for person in None, "person0":
        live = ranker.scores("criterion0", person)
        gaps = [abs(live[s.item] - s.score) / s.sd for s in fresh.standings("criterion0", person)]
        assert 0 < max(gaps) < 0.1


def test_a_glance_is_all_but_the_settled_ranking():
    friends = Friends.draw(12, 1, 3)
    ranker = friends.ranker(friends.answers(60))
    for person in friends.people * 2:
        friends.tap(ranker, person)
    scores = ranker.glance("criterion0")
    assert scores == pytest.approx(ranker.scores("criterion0"), abs=0.05)


def test_reading_about_a_stranger_does_not_add_them_to_the_group():
    ranker = ranker_of([("ann", "laptop", "a", "b", 1)])
    before = everything(ranker)
    ranker.next_question("zed"), ranker.scores("laptop", "zed"), ranker.prob_tried("zed", "a")
    assert ranker.people == ["ann"]
    assert everything(ranker) == before


def test_hyperparameters_may_mention_what_has_gone_and_lack_what_is_new():
    stored = {
        "taste_correlation": {"laptop": {"gone": 0.9}, "gone": {"laptop": 0.9}},
        "loadings": {"a": [0.5], "gone": [0.1]},
        "changes": {"gone": {"laptop": 5.0}},
        "habits": {"noise": 0.3},
        "people": {"ann": {"lapse": 0.5}, "gone": {}},
    }
    ranker = ranker_of([("bob", "laptop", "a", "b", 1)], hyperparameters=stored)
    assert ranker.standings("laptop")[0].item == "a"
    assert min(ranker.predict("ann", "laptop", "a", "b")) > 0.1
    assert min(ranker.predict("bob", "laptop", "a", "b")) < 0.01


def test_correlations_that_cannot_all_hold_are_mended():
    learned = {"x": {"y": -0.99}, "y": {"x": -0.99}}
    stored = {"shared_correlation": learned, "taste_correlation": learned, "usual_correlation": 0.8}
    ranker = Ranker(ITEMS, list("xyz"), hyperparameters=stored)
    ranker.record("ann", "x", "a", "b", 1)
    assert ranker.prob_better("y", "a", "b") < 0.5 < ranker.prob_better("z", "a", "b")
