"""Whole refits of the real model."""

import json
import pickle
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from ranking import Rating, Snapshot
from ranking.refit import comparison, fit, fitting, gate
from tests.refit.boards import simulated

pytestmark = pytest.mark.xdist_group("pymc")


@pytest.fixture(scope="module")
def slipped():
    """A board on which p0 once clearly preferred the worst item to the best, and its fit."""
    board = simulated(items=8, people=3, each=28, taste=0.1)
    answers = [
        each._replace(weight=-1.0) if each[:4] == ("p0", "c", "i0", "i7") else each
        for each in board.answers
    ]
    return fit(replace(board, answers=tuple(answers)))


def test_a_fit_passes_the_gate_and_predicts_the_five_answers(slipped):
    diagnostics = slipped.diagnostics
    assert slipped.passed and diagnostics.used == diagnostics.board
    assert sum(tally.given for tally in diagnostics.tallies) == 84
    assert all(tally.is_as_expected for tally in diagnostics.tallies)
    assert set(slipped.hyperparameters["people"]) == {"p0", "p1", "p2"}


def test_a_slip_is_the_most_surprising_answer(slipped):
    worst = min(slipped.surprises, key=lambda surprise: surprise.chance)
    assert (worst.person, worst.first, worst.last) == ("p0", "i0", "i7")


def test_diagnostics_name_nobody(slipped):
    stored = json.dumps(asdict(slipped.diagnostics), allow_nan=False)
    assert "p0" not in stored and "i0" not in stored


def test_the_bot_can_take_a_fit_without_loading_the_samplers_libraries(slipped):
    script = (
        "import pickle, sys, bot.app; assert pickle.load(sys.stdin.buffer).passed;"
        "heavy = {'pymc', 'pytensor', 'numba', 'nutpie', 'arviz', 'arviz_stats', 'xarray'};"
        "assert not heavy & sys.modules.keys()"
    )
    root = Path(__file__).parents[2]
    subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(slipped), cwd=root, check=True
    )


@pytest.mark.parametrize(
    "board",
    [
        Snapshot((), ("c",)),
        Snapshot(("a",), ("c", "d"), ratings=(Rating("ann", "c", "a", 7.0),)),
        simulated(items=2, people=1),
    ],
    ids=["nothing", "one rating", "one answer"],
)
def test_the_tiniest_boards_fit(board):
    result = fit(board)
    assert result.passed
    json.dumps(asdict(result), allow_nan=False)


def test_a_board_too_large_for_the_budget_is_fitted_in_part_and_says_so(monkeypatch):
    monkeypatch.setitem(fitting.PLANNED, gate.BRISK, 0.01)  # a small plan, and no tight deadline
    diagnostics = fit(simulated(items=400, people=12, each=600)).diagnostics
    assert 0 < diagnostics.used.answers < 7200
    assert "of 400 items" in diagnostics.board.less(diagnostics.used)


def test_personal_taste_wins_the_comparison_where_tastes_differ():
    board = simulated(items=8, people=3, each=28, taste=0.9)
    result = comparison.compare(replace(board, ratings=(Rating("p0", "c", "i0", 3.0),)))
    best, *others = result.contenders
    assert (best.name, best.behind) == (comparison.OURS, 0)
    assert (result.used.answers, result.used.ratings, len(others)) == (84, 0, 2)
    for other in others:
        assert other.behind == pytest.approx(best.elpd - other.elpd)
        assert other.behind > 2 * other.behind_se > 0
