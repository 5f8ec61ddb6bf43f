"""The gate, the criticism and the choice of a part, on draws and boards made by hand."""

import json
from dataclasses import asdict, replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ranking import Answer, Rating
from ranking.refit import budget, criticism, gate
from tests.refit.boards import simulated

pytestmark = pytest.mark.xdist_group("pymc")
SHAPE = 4, 500


def draws(score=None, diverging=0, energy=None):
    rng = np.random.default_rng(0)
    values = {
        "score": rng.normal(size=(*SHAPE, 3)) if score is None else score,
        "fixed": np.zeros(SHAPE),
    }
    stats = {
        "diverging": (np.arange(np.prod(SHAPE)) < diverging).reshape(SHAPE),
        "energy": rng.normal(size=SHAPE) if energy is None else energy,
    }
    return SimpleNamespace(values=lambda names: values, stats=stats)


def wandering():
    return np.random.default_rng(1).normal(size=SHAPE).cumsum(axis=1)


def one_chain_apart():
    score = np.random.default_rng(1).normal(size=(*SHAPE, 3))
    score[0, :, 2] += 1
    return score


def attempts(*results):
    remaining, efforts = list(results), []

    def sample(effort):
        efforts.append(effort)
        if (result := remaining.pop(0)) is TimeoutError:
            raise result
        return result

    return gate.sample_until_good(sample, ["score"]), efforts


def test_good_draws_pass_at_once():
    checked, efforts = attempts(draws(diverging=19))
    assert (checked.convergence.problems, checked.setbacks, efforts) == ([], [], [gate.BRISK])


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (draws(one_chain_apart()), "R-hat"),
        (draws(wandering()), "bulk ESS"),
        (draws(np.arange(4.0)[:, None] * np.ones(SHAPE)), "R-hat"),
        (draws(np.full(SHAPE, np.nan)), "R-hat"),
        (draws(diverging=20), "20 divergences"),
        (draws(energy=wandering()), "BFMI"),
    ],
)
def test_bad_draws_are_retried_more_carefully_and_then_refused(bad, reason):
    checked, (first, second) = attempts(bad, bad)
    assert reason in ", ".join(checked.convergence.problems)
    assert second.target_accept > first.target_accept and second.draws > first.draws
    json.dumps(asdict(checked.convergence), allow_nan=False)


def test_a_good_retry_passes_and_remembers_the_setback():
    checked, _ = attempts(draws(diverging=50), draws())
    assert checked.convergence.problems == []
    assert checked.setbacks == ["50 divergences in 2000 draws"]


def test_chains_are_added_until_the_draws_pass_and_no_further():
    def chains(count, good_from):
        result = draws(diverging=0 if count >= good_from else 50)
        result.points, result.joined = range(count), lambda _: chains(count + 1, good_from)
        return result

    for good_from, expected in ((2, 2), (4, 4), (99, gate.MOST_CHAINS)):
        assert len(gate.topped_up(chains(2, good_from), str, ["score"]).points) == expected


def test_no_chain_is_added_where_one_has_a_low_bfmi():
    stuck = draws(energy=wandering())
    stuck.points = range(2)
    assert gate.topped_up(stuck, pytest.fail, ["score"]) is stuck


def test_running_out_of_time_is_an_error_only_if_no_attempt_ends():
    assert attempts(draws(diverging=50), TimeoutError)[0].convergence.divergences == 50
    with pytest.raises(TimeoutError):
        attempts(TimeoutError, TimeoutError)


def answers_of(*weights, person="ann"):
    return [Answer(person, "c", f"a{k}", f"b{k}", weight) for k, weight in enumerate(weights)]


def test_the_predictive_check_notices_too_many_about_the_same():
    chances = np.tile([0.2, 0.25, 0.1, 0.25, 0.2], (400, 100, 1))
    fair = answers_of(*[1] * 20, *[0.5] * 25, *[0] * 10, *[-0.5] * 25, *[-1] * 20)
    rng = np.random.default_rng(0)
    tallies = criticism.tallies(chances, fair, rng)
    assert all(tally.is_as_expected for tally in tallies)
    assert [tally.expected for tally in tallies] == pytest.approx([20, 25, 10, 25, 20])
    same = criticism.tallies(chances, answers_of(*[0] * 30, *[1] * 70), rng)[2]
    assert same.given == 30 and not same.is_as_expected


def test_each_person_gets_their_five_least_likely_answers():
    answers = answers_of(1, 0.5, 0, -1) + answers_of(*[-1] * 8, person="bob")
    found = criticism.surprises(np.tile([0.7, 0.22, 0.05, 0.02, 0.01], (10, 12, 1)), answers)
    own = [(each.first, each.chance) for each in found if each.person == "ann"]
    assert own == [("a3", pytest.approx(0.01)), ("a2", pytest.approx(0.08))]
    assert len(found) == 2 + 5


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(2, 70), st.integers(2, 5), st.floats(0, 0.9))
def test_a_part_of_a_board_is_smaller_and_whole_in_itself(items, people, share):
    board = simulated(items, people)
    board = replace(board, ratings=tuple(Rating("p0", "c", item, 5) for item in board.items))
    part = budget.smaller(board, share)
    assert (len(part.items), len(part.people)) < (items, people)
    assert part.people and set(part.answers) <= set(board.answers)
    named = {item for each in part.answers for item in (each.first, each.last)}
    assert named | {rating.item for rating in part.ratings} <= set(part.items)


def test_the_part_that_is_kept_is_the_best_answered():
    dense = simulated(items=30, each=200)
    board = replace(dense, items=(*(f"unasked{k}" for k in range(70)), *dense.items))
    assert budget.smaller(board, 0.3) == dense
