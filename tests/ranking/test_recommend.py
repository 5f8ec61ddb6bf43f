"""Recommendations and picks, on boards whose true tastes are planted."""

import numpy as np
import pytest

from benchmarks.simulation import Friends
from ranking import Ranker

AREAS = ["harbour", "hill", "centre"]


def answered(friends, count, hidden=(), **options):
    """A ranker with the friends' answers, but none of the first person's on `hidden` items."""
    me, hidden = friends.people[0], {friends.items[k] for k in hidden}
    answers = friends.answers(count)
    kept = [a for a in answers if a.person != me or not hidden & {a.first, a.last}]
    return friends.ranker(kept, **options)


def described(friends, rng):
    return {
        item: {"area": AREAS[k % 3], "price": float(rng.uniform(2, 6))}
        for k, item in enumerate(friends.items)
    }


def rated(scores, **options):
    """From {person: {item: rating}}."""
    items = list(dict.fromkeys(item for own in scores.values() for item in own))
    ranker = Ranker(options.pop("items", items), ["overall"], **options)
    for person, own in scores.items():
        for item, value in own.items():
            ranker.rate(person, "overall", item, value)
    return ranker


def tried_only(record, items="abcdefgh"):
    ranker = Ranker(items, ["overall"])
    for person, own in record.items():
        for item in own:
            ranker.mark_tried(person, item, True)
    return ranker


def test_the_stated_chance_of_liking_is_about_right():
    stated, liked = [], []
    for seed in range(40):
        friends = Friends.draw(24, 1, 6, seed)
        ranker, truth = answered(friends, 300, hidden=range(8)), friends.scores[0, 0]
        for each in ranker.recommend("person0", "criterion0", friends.items[:8], most=3):
            stated.append(each.chance)
            liked.append(truth[friends.items.index(each.item)] > truth.mean())
    assert np.mean(liked) > 0.58
    assert np.mean(stated) == pytest.approx(np.mean(liked), abs=0.09)


def test_what_was_tried_or_retired_is_never_recommended():
    opinions = dict(zip("abcdef", [9, 9, 9, 8, 2, 1], strict=True))
    ranker = rated({"bob": opinions, "cy": opinions, "ann": {"a": 9, "f": 2}}, retired=["b"])
    ranker.mark_tried("ann", "c", True)
    ranker.mark_tried("ann", "d", False)
    assert [each.item for each in ranker.recommend("ann", "overall")] == ["d"]
    assert ranker.recommend("bob", "overall") == []


def test_a_planted_liking_for_an_attribute_is_the_reason_given():
    friends = Friends.draw(30, 1, 5, seed=1)
    friends.scores *= 0.4
    friends.scores[0, 0, 0::3] += 2
    attributes = described(friends, np.random.default_rng(1))
    ranker = answered(friends, 350, hidden=range(6), attributes=attributes)
    first, second = ranker.recommend("person0", "criterion0", friends.items[:6])[:2]
    assert {first.item, second.item} == {"item0", "item3"}
    for each in first, second:
        assert (each.reason.kind, each.reason.value) == ("own attribute", "harbour")


@pytest.mark.parametrize("prices", [range(12), [0] * 8 + [1] * 4, [0] * 4 + [1] * 8])
def test_a_liking_for_low_numbers_is_called_low(prices):
    attributes = {f"i{k}": {"price": float(price)} for k, price in enumerate(prices)}
    top = max(prices)
    own = {item: 9 - 6 * row["price"] / top for item, row in attributes.items() if item != "i0"}
    ranker = rated({"ann": own}, items=list(attributes), attributes=attributes)
    [best] = ranker.recommend("ann", "overall")
    assert (best.reason.attribute, best.reason.value, best.guess) == ("price", "low", True)


def test_every_kind_of_reason_is_nearly_always_true():
    """Attributes matter on half of the boards, and are noise on the others."""
    verdicts = {"own attribute": [], "liked": [], "group": []}
    for seed in range(40):
        friends, rng = Friends.draw(24, 1, 5, seed), np.random.default_rng([seed, 1])
        attributes = described(friends, rng)
        area, price = (
            np.array([row[key] for row in attributes.values()]) for key in ("area", "price")
        )
        friends.scores[:, 0] += (seed % 2) * rng.normal(0, 0.8, (5, 3))[:, np.arange(24) % 3]
        ranker = answered(friends, 250, hidden=range(8), attributes=attributes)
        mine, ours = friends.scores[0, 0], list(ranker.scores("criterion0").values())
        for each in ranker.recommend("person0", "criterion0"):
            reason, k = each.reason, friends.items.index(each.item)
            if reason.kind == "own attribute":
                is_high = price > np.median(price)
                alike = {"high": is_high, "low": ~is_high}.get(reason.value, area == reason.value)
                verdicts[reason.kind].append(mine[alike].mean() > mine[~alike].mean())
            elif reason.kind == "liked":
                verdicts[reason.kind].append(mine[friends.items.index(reason.item)] > mine.mean())
            elif reason.kind == "group":
                verdicts[reason.kind].append(
                    sorted(ours, reverse=True)[reason.number - 1] == ours[k]
                )
    assert all(len(each) >= 10 and np.mean(each) >= 0.9 for each in verdicts.values())
    assert all(verdicts["group"])


def test_a_companion_is_named_only_if_it_was_liked_and_tastes_for_the_two_go_together():
    loadings = {"espresso": [0.9], "ristretto": [0.9]}
    options = {
        "items": ["espresso", "ristretto", *"abcd"],
        "hyperparameters": {"loadings": loadings},
    }
    others = {"a": 10, "b": 5, "c": 4, "d": 5}
    [fan] = rated({"ann": others | {"espresso": 10}}, **options).recommend("ann", "overall")
    [foe] = rated({"ann": others | {"espresso": 1}}, **options).recommend("ann", "overall")
    assert (fan.reason.kind, fan.reason.item) == ("liked", "espresso")
    assert foe.reason.kind == "none"
    assert foe.chance < 0.5 < fan.chance


def test_a_newcomer_gets_the_groups_favourites_in_its_order():
    ranker = answered(Friends.draw(20, 2, 5), 300)
    favourites = [each.item for each in ranker.standings("criterion1")[:5]]
    found = ranker.recommend("newcomer", "criterion1")
    assert [each.item for each in found] == favourites
    assert [each.reason.number for each in found] == [1, 2, 3, 4, 5]


def test_who_has_tried_what_is_enough_to_recommend_from():
    ranker = tried_only(
        {"ann": "ab", **dict.fromkeys(["b1", "b2", "b3"], "abc"), **dict.fromkeys("wxyz", "gh")}
    )
    first, second = ranker.recommend("ann", "overall", fewest=3)[:2]
    assert (first.item, first.reason.kind, first.reason.number) == ("c", "tried with", 3)
    assert (second.item, second.reason.kind, second.reason.number) == ("g", "tried", 4)
    assert first.guess
    assert ranker.recommend("newcomer", "overall")[0].item == "a"


def test_what_one_friend_has_tried_does_not_show_through_the_order():
    orders = [
        tried_only({"ann": "a", "bob": bobs}).recommend("ann", "overall", fewest=3)
        for bobs in ("ag", "ah")
    ]
    assert orders[0] == orders[1]


PARTY = {
    "ann": {"loud": 10, "fine": 7, "okay": 6.5, "dull": 3, "bad": 2, "poor": 3},
    "bob": {"loud": 10, "fine": 7, "okay": 6.5, "dull": 3, "bad": 2, "poor": 3},
    "cy": {"loud": 1, "fine": 7, "okay": 6.5, "dull": 6, "bad": 5, "poor": 6},
}


def test_a_pick_passes_over_what_one_of_those_present_dislikes():
    ranker = rated(PARTY)
    assert ranker.pick(["ann", "bob"], "overall")[0].item == "loud"
    choices = ranker.pick(PARTY, "overall")
    assert [(each.item, each.is_safe) for each in choices] == [("fine", True), ("okay", True)]
    assert not ranker.pick(PARTY, "overall", among=["loud"])[0].is_safe


def test_picks_leave_fewer_unhappy_than_the_groups_favourite():
    unhappy = {"pick": 0, "favourite": 0}
    for seed in range(40):
        friends = Friends.draw(8, 1, 8, seed, shared=0.1)
        ranker, party = answered(friends, 96), friends.scores[:3, 0]
        dislikes = party - party.mean(axis=1, keepdims=True) < -0.5
        chosen = {
            "pick": ranker.pick(friends.people[:3], "criterion0")[0].item,
            "favourite": ranker.standings("criterion0")[0].item,
        }
        for way, item in chosen.items():
            unhappy[way] += dislikes[:, friends.items.index(item)].sum()
    assert unhappy["pick"] < 0.6 * unhappy["favourite"]


def test_something_new_is_what_most_of_them_have_not_tried():
    ranker = rated(PARTY | {"di": {"fresh": 9, "stale": 1, "fine": 6}})
    assert [each.item for each in ranker.pick(PARTY, "overall", new=True)] == ["fresh", "stale"]
    assert rated(PARTY).pick(PARTY, "overall", new=True) == []


@pytest.mark.parametrize("items", ["", "a", "ab"])
def test_an_empty_or_tiny_board_gives_honest_nothing(items):
    ranker = Ranker(items, ["overall"], attributes={item: {"size": 1.0} for item in items})
    found = [*ranker.recommend("ann", "overall"), *ranker.pick(["ann", "bob"], "overall")]
    assert len(found) == 2 * len(items)
    assert all(each.guess and 0 <= each.chance <= 1 for each in found)
    assert ranker.twins("ann") == ranker.popular() == ranker.drivers("overall") == []
    assert all(ranker.similar("overall", item) == [] for item in items)
