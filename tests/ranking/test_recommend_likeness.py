"""Twins, similar and popular items, drivers and cross-validation, against planted truths."""

import numpy as np
import pytest

from benchmarks.simulation import Friends
from ranking import Ranker
from tests.ranking.test_recommend import answered, rated, tried_only


def test_the_planted_twin_comes_first_and_the_opposite_last():
    friends = Friends.draw(15, 2, 5)
    friends.scores[3], friends.scores[1] = friends.scores[0], -friends.scores[0]
    found = answered(friends, 400).twins("person0")
    assert (found[0].person, found[-1].person) == ("person3", "person1")
    assert found[0].chance_closest > 0.8
    assert found[-1].high < 0.5 < found[0].low
    assert sum(each.chance_closest for each in found) == pytest.approx(1)


def test_the_interval_of_agreement_holds_the_truth_about_four_times_in_five():
    inside = []
    for seed in range(25):
        friends = Friends.draw(12, 1, 5, seed)
        a, b = np.triu_indices(12, 1)
        orders = friends.scores[:, 0, a] > friends.scores[:, 0, b]
        for twin in answered(friends, 150).twins("person0"):
            truth = (orders[0] == orders[friends.people.index(twin.person)]).mean()
            inside.append(twin.low <= truth <= twin.high)
    assert 0.68 <= np.mean(inside) <= 0.92


def test_only_those_asked_for_and_with_items_in_common_are_compared():
    own = {"a": 9, "b": 5, "c": 1}
    ranker = rated({"ann": own, "bob": own, "cy": own, "di": {"x": 9, "y": 5, "a": 1}})
    [twin] = ranker.twins("ann", among=["bob", "di", "nobody"])
    assert (twin.person, twin.chance_closest) == ("bob", 1)


def test_items_that_the_same_people_like_are_similar():
    friends = Friends.draw(12, 1, 10, seed=2)
    friends.scores *= 0.4
    keenness = np.tile([1.5, -1.5], 5)
    friends.scores[:, 0, :4] += np.outer(keenness, [1, 1, -1, 1])
    friends.scores[:, 0, 3] -= 4.5  # its fans only mind it less
    found = answered(friends, 450).similar("criterion0", "item0")
    assert (found[0].item, found[0].basis) == ("item1", "liked")
    assert not {"item2", "item3"} & {each.item for each in found}


def test_what_is_called_liked_by_the_same_people_nearly_always_is():
    verdicts = []
    for seed in range(10):
        friends = Friends.draw(12, 1, 6, seed)
        ranker, truth = answered(friends, 200), friends.scores[:, 0]
        correlation = np.corrcoef((truth - truth.mean(axis=1, keepdims=True)).T)
        for k, item in enumerate(friends.items[:6]):
            found = (each for each in ranker.similar("criterion0", item) if each.basis == "liked")
            verdicts += [correlation[k, friends.items.index(each.item)] > 0 for each in found]
    assert len(verdicts) >= 20 and np.mean(verdicts) >= 0.9


def test_similarity_of_taste_needs_three_people():
    fan, foe = {"a": 10, "b": 10, "c": 1, "d": 4}, {"a": 1, "b": 1, "c": 10, "d": 6}
    assert rated({"ann": fan, "bob": foe}).similar("overall", "a", fewest=3) == []
    crowd = {"ann": fan, "bob": foe, "cy": fan, "di": foe}
    assert [each.item for each in rated(crowd).similar("overall", "a", fewest=3)] == ["b"]


def test_similar_items_follow_from_who_has_tried_what_or_else_from_attributes():
    ranker = tried_only({"p": "abh", "q": "abh", "r": "abch", "s": "cdh", "t": "cdh"})
    [found] = ranker.similar("overall", "a", fewest=3)
    assert (found.item, found.basis, found.people) == ("b", "tried", 3)
    attributes = {item: {"roast": "dark" if item in "ac" else "light"} for item in "abcd"}
    [found] = Ranker("abcd", ["overall"], attributes).similar("overall", "a")
    assert (found.item, found.basis) == ("c", "attributes")


def test_lately_counts_those_whose_first_word_on_an_item_is_recent():
    ranker = Ranker("abcd", ["overall"], retired="d")
    ranker.mark_tried("ann", "a", True, at=10)
    ranker.record("ann", "overall", "a", "b", 1, at=200)
    ranker.rate("bob", "overall", "b", 4, at=300)
    ranker.rate("bob", "overall", "d", 4, at=300)
    ranker.mark_tried("bob", "c", True, at=300)
    ranker.mark_tried("cy", "c", False, at=300)
    ranker.mark_tried("cy", "a", True)
    assert ranker.popular() == [("a", 2), ("b", 2), ("c", 1)]
    assert ranker.popular(since=100) == [("b", 2), ("c", 1)]


def beans(seed, effect, count=80):
    """One judge's ratings. Whatever `effect` ignores is noise."""
    rng = np.random.default_rng(seed)
    attributes = {
        f"bean{k}": {
            "origin": str(rng.choice(["Kenya", "Peru", "Java"])),
            "roast": float(rng.uniform(190, 230)),
            "price": float(rng.uniform(5, 20)),
            "bag": str(rng.choice(["paper", "foil"])),
        }
        for k in range(count)
    }
    ratings = {item: 6 + effect(row) + rng.normal(0, 0.5) for item, row in attributes.items()}
    return rated({"judge": ratings}, attributes=attributes)


def planted(row):
    origin = {"Kenya": 1, "Peru": 0, "Java": -1}[row["origin"]]
    return origin - ((row["roast"] - 210) / 12) ** 2 - row["price"] / 6


def test_drivers_are_the_planted_ones_each_with_its_shape():
    found = {each.attribute: each for each in beans(0, planted).drivers("overall")}
    assert {name for name, each in found.items() if each.chance >= 0.8} == {
        "origin",
        "roast",
        "price",
    }
    assert (found["origin"].best, found["origin"].worst) == ("Kenya", "Java")
    assert (found["price"].shape, found["roast"].shape) == ("lower", "middle")
    assert found["roast"].best == pytest.approx(210, abs=5)
    assert found["bag"].share < 0.02 < 0.15 < found["origin"].share


def test_the_weights_that_drivers_are_read_from_give_the_priors_covariances():
    learned = {"relevance": {"slope:price": 3}, "loadings": {"bean0": [0.8]}}
    attributes = beans(0, planted, count=12).attributes
    ranker = Ranker(attributes, ["overall"], attributes, hyperparameters=learned)
    prior, between = ranker.belief().posterior.prior, ~np.eye(12, dtype=bool)
    covariances, features = (
        (prior.shared_covariance(), prior.taste_covariance()),
        prior.features.values,
    )
    for variances, covariance in zip(prior.weight_variances(), covariances, strict=True):
        assert (features * variances @ features.T)[between] == pytest.approx(covariance[between])


def test_attributes_that_are_noise_are_seldom_called_drivers():
    boards = (beans(seed, lambda row: 0, count=30) for seed in range(25))
    chances = [each.chance for ranker in boards for each in ranker.drivers("overall")]
    assert np.mean(np.array(chances) >= 0.8) <= 0.1


def test_cross_validation_beats_the_average_only_where_there_is_something_to_learn():
    signal = beans(0, planted).cross_validate("overall")
    noise = beans(0, lambda row: 0).cross_validate("overall")
    assert len(signal.rows) == 80
    assert signal.error < 0.65 * signal.baseline_error
    assert noise.error > 0.97 * noise.baseline_error


def test_nothing_that_a_rater_said_of_an_item_reaches_its_prediction():
    def predicted(liking):
        ranker = Ranker("abcd", ["taste", "aroma"])
        for item, value in zip("abcd", [5 + 4 * liking, 3, 5, 7], strict=True):
            ranker.rate("ann", "taste", item, value)
            ranker.rate("ann", "aroma", item, value)
        ranker.record("ann", "taste", "a", "b", liking)
        return ranker.cross_validate("taste").rows[0]

    loved, hated = predicted(1), predicted(-1)
    assert (loved.item, loved.actual, hated.actual) == ("a", 9, 1)
    assert loved[3:] == hated[3:]


def test_one_rating_cannot_be_cross_validated():
    with pytest.raises(ValueError, match="at least two"):
        rated({"ann": {"a": 4}}).cross_validate("overall")
