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
from ranking.refit.sampler import Data, Effort, compiled

OURS, NO_TASTE, NOTEBOOK = "Tossup", "Tossup without taste", "Notebook"
DRAWS_A_CHAIN = 500
NOTEBOOK_EFFORTS = Effort(4, 300, DRAWS_A_CHAIN, target_accept=0.9), *notebook.EFFORTS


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
        used, data = budget.affordable(board, ours, gate.BRISK, planned)
        checks = {
            name: gate.sample_until_good(
                partial(
                    fitting.enough_chains,
                    ours,
                    each,
                    seed=seed,
                    progress=progress,
                    stage=f"Sampling {name}",
                ),
                fitting.GATED,
            )
            for name, each in ((OURS, data), (NO_TASTE, model.prepare(used, taste=False)))
        }
        report = partial(progress, "Sampling the notebook model")
        sample = partial(theirs.sample, notebook.prepare(used), seed=seed, progress=report)
        checks[NOTEBOOK] = gate.sample_until_good(sample, notebook.GATED, NOTEBOOK_EFFORTS)
    scores = {name: _loo(checked, used) for name, checked in checks.items()}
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
            convergence=checks[name].convergence,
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
