"""Our model beside ours without personal taste, and the notebook's, by PSIS-LOO.

All three are fitted to the same standing answers, without ratings, and predict the same five
outcomes, so their figures can be subtracted.
"""

from dataclasses import replace
from functools import partial
from typing import Any
from warnings import catch_warnings, simplefilter

import arviz_base
import arviz_stats
import numpy as np
from threadpoolctl import threadpool_limits

from ranking.observations import Snapshot
from ranking.refit import budget, criticism, fitting, gate, model, notebook
from ranking.refit.results import BUDGET_SECONDS, Comparison, Contender, Progress, Size, quietly
from ranking.refit.sampler import Data, compiled

OURS, NO_TASTE, NOTEBOOK = "Tossup", "Tossup without taste", "Notebook"
DRAWS_A_CHAIN = 500


def compare(
    board: Snapshot, seed: int = 0, seconds: float = BUDGET_SECONDS, progress: Progress = quietly
) -> Comparison:
    """The answers are those that a refit of our model would take on in `seconds`."""
    board = replace(board, ratings=())
    progress("Compiling the models", None)
    ours = compiled(model.build, model.prepare(board))
    theirs = compiled(notebook.build_censored, notebook.prepare(board))
    planned = fitting.PLANNED[gate.BRISK] * seconds
    with threadpool_limits(1):
        used, data = budget.affordable(board, model.prepare, ours, gate.BRISK, planned)
        entries = {
            OURS: (ours, data, fitting.GATED, gate.EFFORTS),
            NO_TASTE: (ours, model.prepare(used, taste=False), fitting.GATED, gate.EFFORTS),
            NOTEBOOK: (theirs, notebook.prepare(used), notebook.GATED, notebook.EFFORTS),
        }
        scores, convergences = {}, {}
        for name, (sampler, data, gated, efforts) in entries.items():
            sample = partial(sampler.sample, data, seed=seed, progress=partial(progress, name))
            checked = gate.sample_until_good(sample, gated, efforts)
            scores[name], convergences[name] = _loo(checked, used), checked.convergence
    pointwise = {name: score.elpd_i.to_numpy() for name, score in scores.items()}
    best = max(pointwise.values(), key=np.sum)
    contenders = [
        Contender(
            name=name,
            elpd=float(score.elpd),
            se=float(score.se),
            behind=float((best - pointwise[name]).sum()),
            behind_se=float((best - pointwise[name]).std() * np.sqrt(len(best))),
            parameters=float(score.p),
            high_k=int((score.pareto_k > score.good_k).sum()),
            convergence=convergences[name],
        )
        for name, score in scores.items()
    ]
    return Comparison(sorted(contenders, key=lambda c: c.behind), Size.of(board), Size.of(used))


def log_likelihood(checked: gate.Checked, board: Snapshot, every: int = 1) -> dict[str, np.ndarray]:
    """Of each answer, under the name `answer`; chains x draws x answers."""
    given = np.arange(len(board.answers)), criticism.outcomes(board.answers)

    def of_draw(quantities: Data) -> Data:
        return {"answer": np.log(quantities["chances"][given])}

    return checked.draws.measure(of_draw, every)


def _loo(checked: gate.Checked, board: Snapshot) -> Any:
    values = log_likelihood(checked, board, checked.effort.draws // DRAWS_A_CHAIN)
    # ArviZ takes the draws' relative efficiency from the posterior group.
    tree = arviz_base.from_dict({"posterior": values, "log_likelihood": values})
    with catch_warnings():
        simplefilter("ignore", UserWarning)  # high Pareto k, which the result reports
        return arviz_stats.loo(tree, pointwise=True)
