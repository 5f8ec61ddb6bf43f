"""Sampling that checks itself with ArviZ, and tries again more carefully if it has to."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from arviz_stats.base import array_stats

from ranking.refit.results import LEAST_BFMI, Convergence
from ranking.refit.sampler import Draws, Effort

BRISK = Effort(chains=2, tune=150, draws=600, target_accept=0.75)
CAREFUL = Effort(chains=4, tune=400, draws=1200, target_accept=0.9)
EFFORTS = BRISK, CAREFUL
MOST_CHAINS = 6

HOPELESS_RHAT = 99.0  # stands for infinite or undefined, which JSON cannot hold
ROUNDING = 1e-9


@dataclass(frozen=True)
class Checked:
    effort: Effort
    draws: Draws
    convergence: Convergence
    setbacks: list[str]


def sample_until_good(
    sample: Callable[[Effort], Draws],
    gated: Sequence[str],
    efforts: Sequence[Effort] = EFFORTS,
) -> Checked:
    """The first attempt that passes the gate, or else the last one that ended in time."""
    checked, setbacks = None, []
    for effort in efforts:
        try:
            draws = sample(effort)
        except TimeoutError:
            setbacks.append("ran out of time")
            continue
        checked = Checked(effort, draws, convergence(draws.values(gated), draws.stats), setbacks)
        if not checked.convergence.problems:
            break
        if effort is not efforts[-1]:
            setbacks.append(", ".join(checked.convergence.problems))
    if checked is None:
        raise TimeoutError("no attempt ended within the time budget")
    return checked


def topped_up(draws: Draws, one_more: Callable[[int], Draws], gated: Sequence[str]) -> Draws:
    """Add chains while the draws are too few to pass, which costs far less than starting again."""
    with suppress(TimeoutError):
        for chain in range(len(draws.points), MOST_CHAINS):
            worst = convergence(draws.values(gated), draws.stats)
            if not worst.problems or worst.bfmi <= LEAST_BFMI:  # no other chain mends the worst one
                break
            draws = draws.joined(one_more(chain))
    return draws


def convergence(values: Mapping[str, np.ndarray], stats: Mapping[str, np.ndarray]) -> Convergence:
    """The gate's figures for quantities that are each chains x draws x anything."""
    rhats, sizes = {}, {}
    for name, array in values.items():
        columns = np.moveaxis(array.reshape(*array.shape[:2], array[0, 0].size), 2, 0)
        if not np.isfinite(columns).all():
            rhats[name], sizes[name] = HOPELESS_RHAT, 0.0
            continue
        # Some are fixed by construction, such as the centred score of a board's only item.
        columns = columns[np.ptp(columns, axis=(1, 2)) > ROUNDING]
        if len(columns):
            with np.errstate(divide="ignore", invalid="ignore"):
                rhats[name] = float(np.fmin(array_stats.rhat(columns), HOPELESS_RHAT).max())
                sizes[name] = float(np.fmax(array_stats.ess(columns), 0).min())
    rhat_of, ess_of = max(rhats, key=rhats.__getitem__), min(sizes, key=sizes.__getitem__)
    return Convergence(
        rhat=rhats[rhat_of],
        rhat_of=rhat_of,
        ess=sizes[ess_of],
        ess_of=ess_of,
        divergences=int(stats["diverging"].sum()),
        draws=stats["diverging"].size,
        bfmi=float(np.fmax(array_stats.bfmi(stats["energy"]), 0).min()),
    )
