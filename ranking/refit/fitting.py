"""One refit, from a board's snapshot to checked hyperparameters."""

import time
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from ranking.observations import Snapshot
from ranking.refit import budget, criticism, gate, model
from ranking.refit.results import BUDGET_SECONDS, Diagnostics, Fit, Progress, Size, quietly
from ranking.refit.sampler import Data, Draws, Effort, Sampler, compiled

GATED = (*model.GATED, "group")

# Shares of the time left: for an attempt's first chains as forecast, and for all of it. The first
# attempt may triple its chains, and leaves room for a second.
PLANNED = {gate.BRISK: 0.12, gate.CAREFUL: 0.27}
ALLOWED = {gate.BRISK: 0.39, gate.CAREFUL: 0.93}

CRITICISED_DRAWS = 400
MOST_CHANCES = 2_000_000  # draws x answers, each of which takes 40 bytes
TRACE_POINTS = 100


@dataclass(frozen=True)
class Run:
    board: Snapshot
    used: Snapshot
    checked: gate.Checked
    started: float
    compile_seconds: float


def run(
    board: Snapshot,
    seed: int = 0,
    seconds: float = BUDGET_SECONDS,
    progress: Progress = quietly,
) -> Run:
    """Sample a board, or as much of it as the time allows, and once more if that goes badly."""
    progress("Compiling the model", None)
    before = time.monotonic()
    sampler = compiled(model.build, model.prepare(board))
    started = time.monotonic()
    used = {}

    def sample(effort: Effort) -> Draws:
        now = time.monotonic()
        left = started + seconds - now
        part, data = budget.affordable(board, sampler, effort, PLANNED[effort] * left)
        used[effort] = part
        stage = "Sampling" if effort is gate.BRISK else "Sampling again, more carefully"
        deadline = now + ALLOWED[effort] * left
        return enough_chains(sampler, data, effort, seed + len(used), progress, stage, deadline)

    with threadpool_limits(1):  # the matrices are small, and the other cores are the bot's
        checked = gate.sample_until_good(sample, GATED)
    return Run(board, used[checked.effort], checked, started, started - before)


def enough_chains(
    sampler: Sampler,
    data: Data,
    effort: Effort,
    seed: int,
    progress: Progress,
    stage: str,
    deadline: float | None = None,
) -> Draws:
    def one_more(chain: int) -> Draws:
        report = partial(progress, f"{stage}: chain {chain + 1}")
        return sampler.sample(
            data, replace(effort, chains=1), seed + 1000 * chain, deadline, report
        )

    draws = sampler.sample(data, effort, seed, deadline, partial(progress, stage))
    return gate.topped_up(draws, one_more, GATED)


def summarise(run: Run) -> Fit:
    draws, answers = run.checked.draws, run.used.answers
    values = draws.values({*model.LEARNED, *model.GATED})
    wanted = min(CRITICISED_DRAWS, MOST_CHANCES // max(len(answers), 1))
    every = max(run.checked.convergence.draws // wanted, 1)
    chances = np.concatenate(draws.values(["chances"], every)["chances"])
    traced = slice(None, None, run.checked.effort.draws // TRACE_POINTS)
    return Fit(
        hyperparameters=model.hyperparameters(run.used, values),
        surprises=criticism.surprises(chances, answers),
        diagnostics=Diagnostics(
            convergence=run.checked.convergence,
            setbacks=run.checked.setbacks,
            board=Size.of(run.board),
            used=Size.of(run.used),
            tallies=criticism.tallies(chances, answers, np.random.default_rng(0)),
            traces={
                name: values[name][:, traced].round(4).tolist()
                for name in model.GATED
                if values[name].ndim == 2
            },
            energy=criticism.energy(draws.stats["energy"]),
            compile_seconds=run.compile_seconds,
            seconds=time.monotonic() - run.started,
        ),
    )
