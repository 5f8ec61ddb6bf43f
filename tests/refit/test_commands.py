"""tossup refit, diagnose and top --model notebook."""

import json

import arviz_stats
import pytest
import xarray
from typer.testing import CliRunner

from bot.cli import app
from tests.refit.boards import learned, new_board, simulated

pytestmark = pytest.mark.xdist_group("pymc")


@pytest.fixture
def tossup(services, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOSSUP_DATABASE_URL", services.settings.database_url)
    return lambda line: CliRunner().invoke(app, line.split())


@pytest.fixture
def cafes(tossup, tmp_path):
    rows = [
        {"metric": "laptop", "first": first, "last": last, "weight": weight, "person": person}
        for person, _, first, last, weight, _ in simulated(5, people=2, taste=0).answers
    ]
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert tossup("import answers.jsonl --board Cafes").exit_code == 0


def test_refit_stores_a_fit_that_diagnose_reports(tossup, cafes, services, tmp_path):
    new_board(services, "Empty", people=0)
    refitted = tossup("refit")
    assert refitted.exit_code == 0 and learned(services, 1)
    assert "Cafes: refitted" in refitted.stdout and "Empty: no answers" in refitted.stdout
    assert "Compiling" in refitted.stderr

    report = tossup("diagnose --board Cafes --charts charts")
    title, verdict, *figures = report.stdout.splitlines()
    assert "the fit of" in title and "fits well" in verdict
    assert any(line.startswith("R-hat") for line in figures) and report.stderr == ""
    assert len(list((tmp_path / "charts").glob("*.png"))) == 3


def test_saved_draws_open_in_arviz_and_change_nothing(tossup, cafes, services, tmp_path):
    assert tossup("diagnose --save-draws draws.nc").exit_code == 0
    assert learned(services, 1) is None
    with xarray.open_datatree(tmp_path / "draws.nc") as tree:
        scores = tree.posterior["group"].sel(criterion="laptop").mean(["chain", "draw"])
        assert scores.idxmax().item() == "i0"
        assert arviz_stats.rhat(tree, var_names=["group"])["group"].max() < 1.05
        assert tree.log_likelihood["answer"].shape[2] == 20


def test_compare_lists_the_three_models(tossup, cafes):
    table = tossup("diagnose --compare").stdout.partition("PSIS-LOO on 20 answers")[2]
    assert "Tossup without taste" in table and "Notebook" in table and "high k" in table


def test_the_notebook_model_ranks_with_its_own_intervals(tossup, cafes):
    rows = json.loads(tossup("top laptop --board Cafes --model notebook --json").stdout)
    assert [row["name"] for row in rows] == ["i0", "i1", "i2", "i3", "i4"]
    assert all(row["low"] < row["score"] < row["high"] for row in rows)
    table = tossup("top laptop --board Cafes --model notebook").stdout
    assert "95% HDI" in table and f"{rows[0]['score']:+.2f}" in table


def test_a_budget_too_small_fails_and_frees_the_board(tossup, cafes, services, monkeypatch):
    monkeypatch.setenv("TOSSUP_REFIT_BUDGET_SECONDS", "0.001")
    monkeypatch.setattr("ranking.refit.sampler.POLL_SECONDS", 0.001)
    for _ in range(2):
        result = tossup("refit")
        assert result.exit_code == 1 and "time budget" in result.stdout
    assert learned(services, 1) is None


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("refit --board Films", "no board called"),
        ("diagnose --save-draws draws.nc", "several boards"),
        ("diagnose --board Cafes --save-draws nowhere/draws.nc", "Cannot write"),
        ("top --board Empty --model notebook", "needs answers"),
    ],
)
def test_a_mistake_is_named_before_any_sampling(tossup, cafes, services, line, reason):
    new_board(services, "Empty", people=0)
    result = tossup(line)
    assert reason in str(result.exception) and result.stderr == ""
