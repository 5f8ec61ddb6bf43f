"""The baseline: the model of Jessica Stringham's 2018 notebook on Edinburgh cafés.

For each criterion apart, with everybody's answers pooled:

    scale ~ HalfStudentT(nu=1, sigma=3)
    score[item] ~ Normal(0, scale)
    weight ~ StudentT(nu=7, mu=score[first] - score[last], sigma=0.25)
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from arviz_stats.base import array_stats

from ranking.observations import Snapshot
from ranking.refit import criticism, gate
from ranking.refit.results import Convergence, Estimate, Progress, quietly
from ranking.refit.sampler import Data, Effort, compiled

NU = 7
SIGMA = 0.25
CUTS = np.array([0.75, 0.25, -0.25, -0.75])  # halfway between the five weights
LEAST_CHANCE = 1e-12  # far in the tails, a difference of two CDFs is lost to rounding

GATED = ("scale", "score")
# The scale's heavy tail needs small steps, and an HDI's ends need many draws.
EFFORTS = (Effort(4, 500, 2000, target_accept=0.9), Effort(4, 1000, 4000, target_accept=0.99))


def on(board: Snapshot, criterion: str) -> Snapshot:
    answers = tuple(answer for answer in board.answers if answer.criterion == criterion)
    return replace(board, criteria=(criterion,), answers=answers, ratings=())


def prepare(board: Snapshot) -> Data:
    place, answers = {item: index for index, item in enumerate(board.items)}, board.answers
    return {
        "items": np.array(len(board.items)),
        "criteria": np.array(len(board.criteria)),
        "criterion": np.array([board.criteria.index(each.criterion) for each in answers], int),
        "first": np.array([place[each.first] for each in answers], int),
        "last": np.array([place[each.last] for each in answers], int),
        "weight": np.array([each.weight for each in answers], float),
        "outcome": criticism.outcomes(answers),
    }


def build(data: Data) -> pm.Model:
    with pm.Model() as model:
        observed = pm.Data("weight", data["weight"])
        pm.StudentT("answer", nu=NU, mu=_differences(data), sigma=SIGMA, observed=observed)
    return model


def build_censored(data: Data) -> pm.Model:
    """The same with its Student-t cut into the five answers, so that it predicts what ours does."""
    with pm.Model() as model:
        above = _student_cdf((_differences(data)[:, None] - CUTS) / SIGMA)
        cumulative = pt.concatenate([above, pt.ones_like(above[:, :1])], axis=1)
        chances = pt.concatenate([above[:, :1], cumulative[:, 1:] - above], axis=1) + LEAST_CHANCE
        pm.Deterministic("chances", chances)
        outcome = pm.Data("outcome", data["outcome"])
        pm.Potential("answer", pt.log(chances[pt.arange(outcome.shape[0]), outcome]))
    return model


def estimate(
    board: Snapshot,
    criterion: str,
    seed: int = 0,
    progress: Progress = quietly,
) -> tuple[list[Estimate], Convergence]:
    """Every item on one criterion, best first, and how well the sampler did."""
    items, data = board.items, prepare(on(board, criterion))
    progress("Compiling the notebook model", None)
    sampler = compiled(build, data)
    sample = partial(sampler.sample, data, seed=seed, progress=partial(progress, "Sampling"))
    checked = gate.sample_until_good(sample, GATED, EFFORTS)
    scores = checked.draws.values(["score"])["score"].reshape(-1, len(items)).T
    rows = zip(items, np.median(scores, axis=1), array_stats.hdi(scores, 0.95), strict=True)
    estimates = [Estimate(item, float(median), *map(float, hdi)) for item, median, hdi in rows]
    return sorted(estimates, key=lambda each: -each.median), checked.convergence


def _differences(data: Data) -> Any:
    """The priors, and from them score[first] - score[last] for each answer."""
    items, criteria, criterion, first, last = (
        pm.Data(name, data[name]) for name in ("items", "criteria", "criterion", "first", "last")
    )
    scale = pm.HalfStudentT("scale", nu=1, sigma=3, shape=(criteria,))
    standard = pm.Normal("standard", shape=(criteria, items))
    score = pm.Deterministic("score", scale[:, None] * standard)
    return score[criterion, first] - score[criterion, last]


def _student_cdf(t: Any) -> Any:
    """In closed form for seven degrees of freedom, which has a cheap gradient."""
    tangent = t / np.sqrt(NU)
    cos2 = 1 / (1 + tangent**2)
    return (
        0.5 + (pt.arctan(tangent) + tangent * cos2 * (1 + cos2 * (2 / 3 + cos2 * 8 / 15))) / np.pi
    )
