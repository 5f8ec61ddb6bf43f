"""What a ranking says, on boards whose right answer is plain."""

import json
import subprocess
import sys
from dataclasses import astuple
from itertools import combinations, pairwise
from math import inf, nan
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr

from benchmarks.simulation import Friends
from ranking import Ranker

EDINBURGH = Path(__file__).parents[3] / "shared/data/edinburgh_cafes"
FIVE = ["ann", "bob", "cat", "dan", "eve"]


def ranker_of(items, *answers, criteria=("x",), **options):
    ranker = Ranker(list(items), criteria, **options)
    for person, first, last, weight in answers:
        ranker.record(person, "x", first, last, weight)
    return ranker


def in_order(people, items, weight=1):
    return [(person, a, b, weight) for person in people for a, b in combinations(items, 2)]


def order(ranker, **options):
    return "".join(standing.item for standing in ranker.standings("x", **options))


@pytest.mark.parametrize(
    ("items", "wins"),
    [
        ("", []),
        ("a", []),
        ("abc", []),
        ("abcd", ["ab", "ac", "ad"]),
        ("abcd", ["ab", "cd"]),
        ("abc", ["ab", "bc", "ca"]),
    ],
    ids=["no items", "one item", "no answers", "undefeated", "islands", "a loop"],
)
def test_awkward_boards_give_finite_honest_output(items, wins):
    ranker = ranker_of(items, *(("ann", a, b, 1) for a, b in wins))
    standings = ranker.standings("x")
    assert len(standings) == len(items)
    assert all(np.isfinite(astuple(s)[1:]).all() and s.low < s.score < s.high for s in standings)
    assert sum(s.chance_first for s in standings) == pytest.approx(min(len(items), 1))
    assert 0.5 <= ranker.certainty("x") <= (1 if len(items) < 2 else 0.9)
    assert ranker.divisive("x") == []


def test_what_the_answers_leave_open_stays_an_even_chance():
    loop = ranker_of("abc", *(("ann", a, b, 1) for a, b in ["ab", "bc", "ca"]))
    islands = ranker_of("abcd", ("ann", "a", "b", 1), ("ann", "c", "d", 1))
    assert loop.prob_better("x", "a", "b") == pytest.approx(0.5, abs=0.01)
    assert islands.prob_better("x", "a", "c") == pytest.approx(0.5)
    assert {standing.tier for standing in loop.standings("x")} == {0}
    assert order(ranker_of("cab")) == "cab"


def test_one_win_over_the_worst_does_not_outrank_twelve_and_three_against_the_best():
    record = [(p, "v", best, 0.5 if p != "eve" else -0.5) for p in FIVE for best in "abc"]
    ranker = ranker_of("abcdewvn", *in_order(FIVE, "abcdew", 0.5), *record, ("ann", "n", "w", 1))
    assert order(ranker).index("v") < order(ranker).index("n")


def test_one_member_who_gives_most_answers_does_not_outvote_the_rest():
    others = [(p, a, b, 1) for p in FIVE[1:4] for a, b in ["ag", "bh", "cf", "de"]]
    ranker = ranker_of("abcdefgh", *in_order(["ann"], "hgfedcba"), *others)
    assert set(order(ranker)[:4]) == set("abcd")
    assert order(ranker, person="ann") == "hgfedcba"


def test_what_one_loves_and_nobody_else_has_tried_does_not_beat_what_five_like():
    liked = [(p, "a", other, 0.5 if other in "bc" else 1) for p in FIVE for other in "bcde"]
    ranker = ranker_of("abcdez", *liked, *(("zoe", "z", other, 1) for other in "abcde"))
    for person in FIVE:
        ranker.mark_tried(person, "z", False)
    assert order(ranker)[0] == "a"
    assert order(ranker, person="zoe")[0] == "z"


def test_what_is_said_to_be_eighty_percent_sure_is_right_about_that_often():
    claims = []
    for seed in range(25):
        friends = Friends.draw(14, 1, 4, seed)
        ranker, truth = friends.ranker(friends.answers(60)), friends.scores[:, 0].mean(axis=0)
        for a, b in combinations(range(14), 2):
            chance = ranker.prob_better("criterion0", friends.items[a], friends.items[b])
            if 0.7 < max(chance, 1 - chance) < 0.9:
                claims.append((chance > 0.5) == (truth[a] > truth[b]))
    assert len(claims) > 500
    assert np.mean(claims) == pytest.approx(0.8, abs=0.05)


def test_a_criterion_added_later_borrows_scores_as_guesses_and_changes_nothing():
    answers = in_order(FIVE[:2], "abcd")
    before, after = ranker_of("abcd", *answers), ranker_of("abcd", *answers, criteria=("x", "new"))
    assert after.scores("x") == pytest.approx(before.scores("x"))
    borrowed = after.standings("new")
    assert [(s.item, s.guess, s.answers) for s in borrowed] == [(i, True, 0) for i in "abcd"]
    assert [(s.guess, s.answers, s.tried_by) for s in after.standings("x")] == [(False, 6, 2)] * 4


def test_standings_follow_each_answer_withdrawal_and_mark():
    ranker = ranker_of("ab")
    assert order(ranker) == "ab"
    ranker.record("ann", "x", "b", "a", 1)
    assert order(ranker) == "ba"
    ranker.withdraw("ann", "x", "b", "a")
    assert order(ranker) == "ab"
    ranker.mark_tried("ann", "a", True)
    assert ranker.standings("x")[0].tried_by == 1


def test_retired_items_inform_the_rest_but_are_not_listed():
    ranker = ranker_of("abr", ("ann", "a", "r", 1), ("ann", "r", "b", 1), retired=["r"])
    assert order(ranker) == order(ranker, among="bra") == "".join(ranker.scores("x")) == "ab"
    assert ranker.prob_better("x", "a", "b") > 0.9


def test_tiers_and_first_place_are_judged_among_the_items_asked_for():
    ranker = ranker_of("abcd", *((p, a, b, 1) for p in FIVE for a in "ab" for b in "cd"))
    assert [s.tier for s in ranker.standings("x")] == [0, 0, 1, 1]
    rest = ranker.standings("x", among="cd")
    assert [(s.tier, s.chance_first) for s in rest] == [(0, pytest.approx(0.5, abs=0.02))] * 2


@pytest.mark.parametrize(
    ("weights", "verdict"),
    [
        ([1] * 4, "clear"),
        ([1, 1, -1, -1], "disagree"),
        ([0] * 4, "alike"),
        ([0.5], "leaning"),
        ([], "unknown"),
    ],
)
def test_a_duel_says_why_it_is_close(weights, verdict):
    ranker = ranker_of("abc", *((p, "a", "b", w) for p, w in zip(FIVE, weights, strict=False)))
    duel = ranker.duel("x", "a", "b")
    assert (duel.verdict, duel.chance) == (
        verdict,
        pytest.approx(ranker.prob_better("x", "a", "b")),
    )


def test_only_an_item_that_splits_the_members_is_divisive():
    sides = [(p, "m", other, 1 if p < "c" else -1) for p in FIVE[:4] for other in "abcd"]
    agreed = [(p, a, b, 0) for p in FIVE[:4] for a, b in pairwise("abcd")]
    assert [
        (s.item, s.contributors) for s in ranker_of("abcdm", *sides, *agreed).divisive("x")
    ] == [("m", 4)]
    assert ranker_of("abcd", *in_order(FIVE, "abcd")).divisive("x") == []


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda r: r.record("ann", "x", "a", "zz", 1), "unknown item 'zz'"),
        (lambda r: r.record("ann", "zz", "a", "b", 1), "unknown criterion 'zz'"),
        (lambda r: r.record("ann", "x", "a", "a", 1), "itself"),
        (lambda r: r.record("ann", "x", "a", "b", 0.7), "weight"),
        (lambda r: r.record("ann", "x", "a", "b", nan), "weight"),
        (lambda r: r.record("ann", "x", "a", "b", 1, at=nan), "time"),
        (lambda r: r.rate("ann", "x", "a", nan), "finite"),
        (lambda r: r.rate("ann", "x", "a", inf), "finite"),
        (lambda r: r.mark_tried("ann", "zz", False), "unknown item"),
        (lambda r: r.next_question("ann", "zz"), "unknown criterion"),
        (lambda r: Ranker(["a", "a"], ["x"]), "twice"),
        (lambda r: Ranker(["a"], []), "criterion"),
    ],
)
def test_a_mistake_names_its_cause_and_stores_nothing(mistake, cause):
    ranker = ranker_of("ab")
    with pytest.raises(ValueError, match=cause):
        mistake(ranker)
    assert ranker.snapshot() == ranker_of("ab").snapshot()


def test_ranking_needs_none_of_the_heavy_libraries():
    script = (
        "import sys, ranking; r = ranking.Ranker('ab', 'x'); r.record('p', 'x', 'a', 'b', 1);"
        "r.standings('x'); print({'pymc', 'scipy.stats', 'scipy.optimize'} & set(sys.modules))"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], text=True, cwd=root) == "set()\n"


@pytest.mark.skipif(
    not EDINBURGH.exists(), reason="the Edinburgh files are not beside the checkout"
)
@pytest.mark.parametrize("criterion", ["laptop", "meet"])
def test_the_edinburgh_answers_give_the_notebooks_order(criterion):
    rows = [
        json.loads(line)
        for line in (EDINBURGH / "coffee_comparisons.json").read_text().splitlines()
    ]
    items = sorted({row[side] for row in rows for side in ("first", "last")})
    ranker = Ranker(items, sorted({row["metric"] for row in rows}))
    for row in rows:
        ranker.record("me", row["metric"], row["first"], row["last"], row["weight"])
    reference = json.loads((EDINBURGH / "notebook_reference.json").read_text())[criterion]
    scores = ranker.scores(criterion)
    assert spearmanr([(scores[item], row[0]) for item, row in reference.items()]).statistic >= 0.8
    assert sum(not standing.guess for standing in ranker.standings("reading")) == 2
