"""Compiling once and sampling any board, shown on the notebook model."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import stats

from ranking import Answer, Snapshot
from ranking.refit import compiler, notebook
from ranking.refit.sampler import Effort, compiled
from tests.refit.boards import simulated

pytestmark = pytest.mark.xdist_group("pymc")
ROOT = Path(__file__).parents[2]
EDINBURGH = ROOT.parent / "shared" / "data" / "edinburgh_cafes"
SHORT = Effort(chains=2, tune=50, draws=50)
DATA = notebook.prepare(simulated())


@pytest.fixture
def sampler():
    return compiled(notebook.build, DATA)


@pytest.mark.parametrize(("items", "each"), [(1, 0), (2, 1), (25, 40)])
def test_one_compilation_gives_the_density_and_gradient_of_any_board(sampler, items, each):
    data = notebook.prepare(simulated(items, each=each))

    def by_hand(point):
        score = np.exp(point[0]) * point[1:]
        scale = np.log(2) + stats.cauchy.logpdf(np.exp(point[0]), scale=3) + point[0]
        answers = stats.t.logpdf(
            data["weight"], 7, score[data["first"]] - score[data["last"]], 0.25
        )
        return scale + stats.norm.logpdf(point[1:]).sum() + answers.sum()

    point, direction = np.random.default_rng(0).normal(size=(2, 1 + items))
    logp, gradient = sampler.bind(data).density(point)
    slope = (by_hand(point + 1e-6 * direction) - by_hand(point - 1e-6 * direction)) / 2e-6
    assert (logp, gradient @ direction) == pytest.approx((by_hand(point), slope), rel=1e-5)
    assert len(sampler.density.signatures) == 1


def test_a_new_process_takes_the_machine_code_from_disk(sampler):
    script = (
        "from ranking import Snapshot; from ranking.refit import notebook, sampler;"
        "data = notebook.prepare(Snapshot(('a', 'b'), ('c',)));"
        "assert sampler.compiled(notebook.build, data).density.stats.cache_hits"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_a_changed_model_is_not_taken_from_disk(monkeypatch):
    def fingerprint(board):
        return compiler._fingerprint(notebook.build(notebook.prepare(board)))

    before = fingerprint(simulated())
    assert fingerprint(simulated(items=2, people=1)) == before
    monkeypatch.setattr(notebook, "SIGMA", 0.26)
    assert fingerprint(simulated()) != before


def test_the_seed_decides_the_draws(sampler):
    one, same, other = (sampler.sample(DATA, SHORT, seed).points for seed in (1, 1, 2))
    assert np.array_equal(one, same)
    assert not np.array_equal(one, other) and not np.array_equal(*one)


def test_each_chain_keeps_its_own_statistics(sampler):
    draws = sampler.sample(DATA, Effort(chains=4, tune=100, draws=100))
    logp = np.apply_along_axis(lambda point: draws.posterior.density(point)[0], 2, draws.points)
    agreement = np.corrcoef(draws.stats["energy"], -logp)[:4, 4:]
    assert agreement.argmax(axis=1).tolist() == [0, 1, 2, 3]


def test_sampling_reports_progress_and_stops_at_its_deadline(sampler):
    shares = []
    with pytest.raises(TimeoutError):
        sampler.sample(DATA, Effort(tune=10**6), 0, time.monotonic() + 0.7, shares.append)
    assert shares == sorted(shares) and 0 < shares[-1] < 1


def test_the_censored_model_cuts_the_student_t_between_the_five_weights():
    posterior = compiled(notebook.build_censored, DATA).bind(DATA)
    values = posterior.quantities(np.random.default_rng(0).normal(size=posterior.size))
    gap = values["score"][0, DATA["first"]] - values["score"][0, DATA["last"]]
    edges = np.array([np.inf, 0.75, 0.25, -0.25, -0.75, -np.inf])
    expected = -np.diff(stats.t.cdf(edges, 7, gap[:, None], 0.25))
    assert values["chances"] == pytest.approx(expected, abs=1e-9)


@pytest.mark.skipif(not EDINBURGH.exists(), reason="needs the Edinburgh cafés beside the checkout")
@pytest.mark.parametrize("criterion", ["laptop", "meet"])
def test_the_notebook_model_gives_the_notebook_results(criterion):
    items = yaml.safe_load((EDINBURGH / "coffee_metadata.yaml").read_text())
    lines = map(json.loads, (EDINBURGH / "coffee_comparisons.json").read_text().splitlines())
    answers = [Answer("", row["metric"], row["first"], row["last"], row["weight"]) for row in lines]
    assert len(answers) == 72
    reference = json.loads((EDINBURGH / "notebook_reference.json").read_text())[criterion]
    board = Snapshot(tuple(item["id"] for item in items), (criterion,), tuple(answers))
    estimates, convergence = notebook.estimate(board, criterion)
    assert convergence.problems == [] and len(estimates) == len(reference)
    for each in estimates:
        median, low, high = reference[each.item]
        sd = (high - low) / 3.92
        # About four Monte Carlo standard errors, and the reference's rounding.
        assert each.median == pytest.approx(median, abs=0.1 * sd + 0.005)
        assert (each.low, each.high) == pytest.approx((low, high), abs=0.35 * sd + 0.005)
