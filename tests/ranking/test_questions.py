"""Which questions are asked, and which never are."""

from itertools import combinations

import numpy as np
import pytest
from scipy.stats import kendalltau

from benchmarks.simulation import Friends
from ranking import Ranker

DAY = 86400


def pair(question):
    return "".join(sorted((question.first, question.last)))


def all_offered(ranker, person, **options):
    offered = []
    while question := ranker.next_question(person, exclude=offered, **options):
        offered.append(question)
    return sorted(f"{question.criterion}:{pair(question)}" for question in offered)


def test_nobody_is_asked_a_pair_twice_or_about_what_they_have_not_tried():
    ranker = Ranker("abcdr", "xy", retired="r")
    ranker.record("ann", "x", "b", "a", 1)
    ranker.mark_tried("ann", "d", False)
    assert all_offered(ranker, "ann") == ["x:ac", "x:bc", "y:ab", "y:ac", "y:bc"]
    assert all_offered(ranker, "ann", criterion="x") == ["x:ac", "x:bc"]
    assert all_offered(ranker, "ann", skip_criteria=["x"], about="a") == ["y:ab", "y:ac"]
    assert len(all_offered(ranker, "bob")) == 12


def test_with_two_items_there_is_one_question_until_it_is_withdrawn():
    ranker = Ranker("ab", "x")
    ranker.record("ann", "x", "a", "b", 0)
    assert ranker.next_question("ann") is None
    assert not ranker.worth_asking("ann")
    ranker.withdraw("ann", "x", "b", "a")
    assert pair(ranker.next_question("ann")) == "ab"
    assert ranker.next_question("ann", exclude=[("x", "b", "a"), ("gone", "a", "z")]) is None


def test_an_item_is_avoided_only_while_another_question_exists():
    ranker = Ranker("abc", "x")
    assert pair(ranker.next_question("ann", avoid="a")) == "bc"
    ranker.record("ann", "x", "b", "c", 1)
    assert "a" in pair(ranker.next_question("ann", avoid="a"))


def test_sides_are_shuffled_and_the_seed_fixes_the_draw():
    def firsts(seed):
        ranker = Ranker("ab", "x", seed=seed)
        return [ranker.next_question("ann").first for _ in range(20)]

    assert firsts(1) == firsts(1) != firsts(2)
    assert set(firsts(1)) == {"a", "b"}


def test_questions_bridge_islands():
    ranker = Ranker("abcdef", "x")
    for a, b in "ab", "bc", "de", "ef":
        ranker.record("ann", "x", a, b, 0.5)
    first, last = pair(ranker.next_question("ann"))
    assert first in "abc" and last in "def"


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("clear_from", [1, 3, 9], ids=["always clearly", "graded", "always a bit"])
def test_one_consistent_member_orders_nine_items_within_36_answers(seed, clear_from):
    truth = np.random.default_rng(seed).permutation(list("abcdefghi")).tolist()
    ranker, asked = Ranker("abcdefghi", "x", seed=seed), 0
    while question := ranker.next_question("ann"):
        gap = truth.index(question.last) - truth.index(question.first)
        weight = np.sign(gap) * (1 if abs(gap) >= clear_from else 0.5)
        ranker.record("ann", "x", question.first, question.last, weight)
        asked += 1
    assert asked == 36
    assert [standing.item for standing in ranker.standings("x")] == truth


@pytest.mark.parametrize(("items", "criteria", "count"), [(15, 2, 400), (200, 1, 2500)])
def test_a_new_item_is_asked_about_in_the_next_round(items, criteria, count):
    friends = Friends.draw(items, criteria, 4)
    answers = [a for a in friends.answers(count) if "item0" not in a]
    ranker = friends.ranker(answers)
    assert any("item0" in friends.tap(ranker, "person0") for _ in range(7))


def test_the_last_open_question_of_a_big_board_is_found():
    items = [f"item{k}" for k in range(300)]
    ranker = Ranker(items, "x")
    question = ranker.next_question(
        "ann", about="item7", exclude=[("x", "item7", i) for i in items[1:]]
    )
    assert {question.first, question.last} == {"item7", "item0"}


def test_chosen_questions_teach_more_than_random_ones():
    leads = []
    for seed in range(12):
        friends = Friends.draw(20, 1, 2, seed)
        chosen, random = friends.ranker([]), friends.ranker(friends.answers(80))
        for person in friends.people * 40:
            friends.tap(chosen, person)
        truth = friends.scores[:, 0].mean(axis=0)
        taus = [kendalltau([*r.scores("criterion0").values()], truth)[0] for r in (chosen, random)]
        leads.append(taus[0] - taus[1])
    assert np.mean(leads) > 0.02


def test_asking_stops_being_worth_it_before_the_questions_run_out():
    friends = Friends.draw(20, 1, 2)
    ranker = friends.ranker([])
    gain = ranker.next_question("person0").gain
    asked = 0
    while ranker.worth_asking("person0"):
        friends.tap(ranker, "person0")
        asked += 1
    assert 30 < asked < 150
    assert 0 < ranker.next_question("person0").gain < gain / 5
    assert ranker.worth_asking("person1")


def test_a_group_question_suits_those_who_can_answer_it():
    assert pair(Ranker("ab", "x").next_group_question()) == "ab"
    ranker = Ranker("abcd", "x")
    for person in "ann", "bob", "cat":
        ranker.record(person, "x", "a", "b", 1)
        ranker.mark_tried(person, "d", False)
    assert pair(ranker.next_group_question()) in ("ac", "bc")
    assert ranker.next_group_question(exclude=[("x", "a", "c"), ("x", "b", "c")]) is None


def test_what_others_have_not_tried_is_asked_about_last():
    ranker = Ranker("abcdz", "x")
    for person in "ann", "bob", "cat":
        for a, b in combinations("abcd", 2):
            ranker.record(person, "x", a, b, 0)
        ranker.mark_tried(person, "z", False)
    assert ranker.prob_tried("dan", "z") < 0.6 < 0.8 < ranker.prob_tried("dan", "a")
    assert "z" not in pair(ranker.next_question("dan"))


def test_people_with_a_like_record_predict_each_others_tries():
    ranker = Ranker("abcdefgh", "x")
    for k in range(10):
        for item in "abcdefgh"[: 7 if k < 2 else 8]:
            ranker.mark_tried(f"person{k}", item, (item in "aceh") == (k % 2 == 0))
    assert ranker.prob_tried("person0", "h") > 0.6 > 0.4 > ranker.prob_tried("person1", "h")


def test_not_tried_stands_over_earlier_answers_and_yields_to_later_ones():
    ranker = Ranker("abc", "x")
    ranker.record("ann", "x", "a", "b", 1)
    ranker.mark_tried("ann", "a", False)
    assert ranker.prob_tried("ann", "a") == 0
    ranker.rate("ann", "x", "a", 3)
    assert ranker.prob_tried("ann", "a") == 1
    ranker.withdraw_rating("ann", "x", "a")
    assert ranker.prob_tried("ann", "a") == 0
    ranker.mark_tried("ann", "a", None)
    assert ranker.prob_tried("ann", "a") == 1
    ranker.withdraw("ann", "x", "a", "b")
    assert 0 < ranker.prob_tried("ann", "a") < 1


def test_a_stale_answer_is_asked_again_and_then_replaced():
    ranker = Ranker("ab", "x", hyperparameters={"drift": 1.0})
    ranker.record("ann", "x", "a", "b", 1, at=0)
    ranker.record("bob", "x", "a", "b", -1, at=30 * DAY)
    assert ranker.next_question("ann") is None
    ranker.record("bob", "x", "a", "b", -1, at=365 * DAY)
    assert ranker.prob_better("x", "a", "b") < 0.5
    assert pair(ranker.next_question("ann")) == "ab"
    ranker.record("ann", "x", "a", "b", -1, at=366 * DAY)
    assert ranker.next_question("ann") is None
    assert len(ranker.snapshot().answers) == 2
