"""The scheduled refit: NUTS in PyMC learns the hyperparameters, and checks itself.

Importing this package, or unpickling what it returns, loads neither PyMC nor ArviZ. Calling `fit`
does, so the bot can hand it to a worker and stay small.
"""

from typing import TYPE_CHECKING

from ranking.refit.results import BUDGET_SECONDS, Diagnostics, Fit, Progress, quietly

if TYPE_CHECKING:
    from ranking import Snapshot

__all__ = ["Diagnostics", "Fit", "fit"]


def fit(
    snapshot: "Snapshot",
    seed: int = 0,
    budget: float = BUDGET_SECONDS,
    progress: Progress = quietly,
) -> Fit:
    """Learn a board's hyperparameters within `budget` seconds, compilation apart.

    Adopt them only if the result has `passed`. Raises TimeoutError if no attempt ends in time.
    """
    from ranking.refit.fitting import run, summarise

    return summarise(run(snapshot, seed, budget, progress))
