"""How long refits take, how often they pass the gate, and how much memory a worker needs.

python -m benchmarks.refits times [SIZE ...]    warm refits, each size in a worker of its own
python -m benchmarks.refits compile             with an empty cache, then with a full one
python -m benchmarks.refits gate [--boards N]   first-time passes on ordinary and tiny boards
python -m benchmarks.refits notebook [SIZE ...] the notebook model under plain pm.sample
"""

import os
import resource
import statistics
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from typing import Annotated

import numpy as np
import typer

from bot.jobs.workers import LocalWorkers
from ranking import Answer, Rating, Snapshot
from ranking.refit import Fit, fit
from ranking.refit.results import BUDGET_SECONDS

# Items, criteria, members, answers.
SIZES = {"usual": (30, 4, 6, 600), "ten-times": (300, 4, 20, 6000), "large": (2000, 1, 50, 30_000)}
RUNS = {"usual": 5}
HALF_A_YEAR = 182 * 86_400
NO_LIMIT = 3600

app = typer.Typer(help=__doc__, add_completion=False)
Sizes = Annotated[list[str] | None, typer.Argument()]


def board(
    items: int, criteria: int, members: int, answers: int, seed: int = 0, ratings: int = 0
) -> Snapshot:
    """Half a year of random questions. The seed also sets how alike and how careful members are."""
    rng = np.random.default_rng(seed)
    area = rng.integers(4, size=items)

    def scores(*shape: int) -> np.ndarray:
        by_area = rng.normal(size=(*shape, criteria, 4))[..., area]
        general = rng.normal(size=(*shape, 1, items))
        return 0.4 * by_area + 0.65 * general + 0.65 * rng.normal(size=by_area.shape)

    shared, noise = rng.uniform(0.2, 0.8), rng.uniform(0.3, 0.9, members)
    truth = np.sqrt(shared) * scores() + np.sqrt(1 - shared) * scores(members)
    keenness = rng.dirichlet(np.full(members, 3))
    answered, rated = {}, {}
    while len(answered) < min(answers, members * criteria * items * (items - 1) // 2):
        who, on, at = rng.choice(members, p=keenness), rng.integers(criteria), rng.random()
        a, b = sorted(rng.choice(items, 2, replace=False))
        seen = truth[who, on, a] - truth[who, on, b] + rng.normal(0, noise[who])
        strength = np.digitize(abs(seen), [0.35, 1.3]) * np.sign(seen)
        weight = float(rng.integers(-2, 3) if rng.random() < 0.02 else strength) / 2
        subject = f"p{who}", f"c{on}", f"i{a}", f"i{b}"
        answered[subject] = Answer(*subject, weight, at * HALF_A_YEAR)
    for who, on, item in rng.integers([members, criteria, items], size=(ratings, 3)):
        stars = np.clip(round(6 + 2 * truth[who, on, item] + rng.normal()), 1, 10)
        subject = f"p{who}", f"c{on}", f"i{item}"
        rated[subject] = Rating(*subject, float(stars), rng.random() * HALF_A_YEAR)
    return Snapshot(
        tuple(f"i{item}" for item in range(items)),
        tuple(f"c{criterion}" for criterion in range(criteria)),
        tuple(answered.values()),
        tuple(rated.values()),
        {f"i{item}": {"area": f"a{area[item]}"} for item in range(items)},
    )


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def first_time(result: Fit) -> bool:
    return result.passed and not result.diagnostics.setbacks


def timed(snapshot: Snapshot, seed: int, budget: float) -> tuple[Fit, float]:
    """A warm fit, and its processor time, which other programs disturb less than the clock."""
    from ranking.refit import fitting, model, sampler

    sampler.compiled(model.build, model.prepare(snapshot))
    start = time.process_time()
    return fitting.summarise(fitting.run(snapshot, seed, budget)), time.process_time() - start


@app.command()
def times(sizes: Sizes = None, budget: float = BUDGET_SECONDS) -> None:
    for size in sizes or SIZES:
        with closing(LocalWorkers(1)) as workers:
            for seed in range(RUNS.get(size, 1)):
                call = partial(timed, board(*SIZES[size], seed), seed, budget)
                result, processor = workers.run(call, NO_LIMIT)
                run, worst = result.diagnostics, result.diagnostics.convergence
                print(
                    f"{size}: {run.seconds:.1f} s ({processor:.1f} s of CPU),"
                    f" {'passed' if result.passed else 'FAILED'} after {len(run.setbacks)} retries,"
                    f" {worst.draws} draws, ESS {worst.ess:.0f} ({worst.ess_of}),"
                    f" R-hat {worst.rhat:.3f}, peak {workers.run(peak_megabytes, NO_LIMIT):.0f} MB,"
                    f" left out {run.board.less(run.used) or 'nothing'}",
                    flush=True,
                )


def compile_model() -> str:
    from ranking.refit import model, sampler

    start, processor = time.perf_counter(), time.process_time()
    sampler.compiled(model.build, model.prepare(board(*SIZES["usual"])))
    seconds, processor = time.perf_counter() - start, time.process_time() - processor
    return f"{seconds:.1f} s ({processor:.1f} s of CPU), peak {peak_megabytes():.0f} MB"


@app.command("compile")
def compilation() -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["PYTENSOR_FLAGS"] = f"base_compiledir={cache}"
        for state in ("empty", "full"):
            with closing(LocalWorkers(1)) as workers:
                print(f"cache {state}: {workers.run(compile_model, NO_LIMIT)}", flush=True)


@app.command()
def gate(boards: int = 40) -> None:
    # The least and the most items, criteria, members, answers and ratings.
    kinds = {
        "tiny": [(2, 6), (1, 2), (1, 3), (1, 15), (0, 3)],
        "ordinary": [(8, 40), (1, 4), (1, 10), (30, 800), (0, 100)],
    }
    for kind, ranges in kinds.items():
        results = []
        for seed in range(boards):
            rng = np.random.default_rng(seed)
            *size, ratings = rng.integers(*np.transpose(ranges), endpoint=True)
            results.append(fit(board(*size, seed=seed, ratings=ratings * (seed % 2)), seed))
            if not first_time(results[-1]):
                print(f"  seed {seed}, {results[-1].diagnostics.board}:", end=" ")
                print("; ".join(results[-1].diagnostics.setbacks), flush=True)
        print(
            f"{kind}: {sum(map(first_time, results))} of {boards} passed the first time,"
            f" {sum(result.passed for result in results)} in the end;"
            f" median {statistics.median(result.diagnostics.seconds for result in results):.1f} s",
            flush=True,
        )


@app.command()
def notebook(sizes: Sizes = None) -> None:
    """As the notebook ran it: a model for each criterion, 3 chains of 1,000 + 500, on one core."""
    import pymc as pm

    from ranking.refit import notebook

    def sample(data: dict[str, np.ndarray]) -> None:
        with pm.Model():
            scale = pm.HalfStudentT("scale", nu=1, sigma=3)
            score = pm.Normal("score", 0, scale, shape=int(data["items"]))
            difference = score[data["first"]] - score[data["last"]]
            pm.StudentT("answer", nu=7, mu=difference, sigma=0.25, observed=data["weight"])
            pm.sample(500, tune=1000, chains=3, cores=1, nuts_sampler="pymc", quiet=True)

    for size in sizes or ["usual"]:
        whole = board(*SIZES[size])
        parts = [notebook.prepare(notebook.on(whole, criterion)) for criterion in whole.criteria]
        sample(parts[0])  # fills PyTensor's cache
        start, processor = time.perf_counter(), time.process_time()
        for part in parts:
            sample(part)
        seconds, processor = time.perf_counter() - start, time.process_time() - processor
        print(f"{size}: {seconds:.1f} s ({processor:.1f} s of CPU) for {len(parts)} criteria")


if __name__ == "__main__":
    app()
