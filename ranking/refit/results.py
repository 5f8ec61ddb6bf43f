"""What refits return: plain values that cross between processes and go into JSON."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ranking.observations import Snapshot

BUDGET_SECONDS = 300.0

# The gate.
MOST_RHAT = 1.05
LEAST_ESS = 100
MOST_DIVERGENT = 0.01
LEAST_BFMI = 0.3

Progress = Callable[[str, float | None], None]  # what is going on, and the share done if known


def quietly(stage: str, share: float | None) -> None:
    """Progress that nobody watches."""


@dataclass(frozen=True)
class Convergence:
    """The worst of each figure over the checked quantities and the chains."""

    rhat: float
    rhat_of: str
    ess: float
    ess_of: str
    divergences: int
    draws: int
    bfmi: float

    @property
    def problems(self) -> list[str]:
        """Why these draws cannot be trusted; empty if they pass the gate."""
        checks = {
            f"R-hat {self.rhat:.3f} for {self.rhat_of}": self.rhat < MOST_RHAT,
            f"bulk ESS {self.ess:.0f} for {self.ess_of}": self.ess > LEAST_ESS,
            f"{self.divergences} divergences in {self.draws} draws": (
                self.divergences < MOST_DIVERGENT * self.draws
            ),
            f"BFMI {self.bfmi:.2f}": self.bfmi > LEAST_BFMI,
        }
        return [figure for figure, is_good in checks.items() if not is_good]


@dataclass(frozen=True)
class Size:
    items: int
    criteria: int
    people: int
    answers: int
    ratings: int

    @classmethod
    def of(cls, board: Snapshot) -> "Size":
        parts = board.items, board.criteria, board.people, board.answers, board.ratings
        return cls(*map(len, parts))

    def less(self, part: "Size") -> str:
        """What `part` lacks, as in "3 of 50 people, 900 of 30,000 answers"."""
        counts = ((name, whole, whole - getattr(part, name)) for name, whole in vars(self).items())
        return ", ".join(f"{gone:,} of {whole:,} {name}" for name, whole, gone in counts if gone)


@dataclass(frozen=True)
class Tally:
    """How often one answer was given, and how often in 95% of boards drawn from the fit."""

    weight: float
    given: int
    expected: float
    low: int
    high: int

    @property
    def is_as_expected(self) -> bool:
        return self.low <= self.given <= self.high


@dataclass(frozen=True)
class Energy:
    """Two histograms on the same bins. They look alike when the sampler explores well."""

    edges: list[float]
    levels: list[float]
    steps: list[float]


@dataclass(frozen=True)
class Diagnostics:
    """How a refit went. It names no item and no person."""

    convergence: Convergence
    setbacks: list[str]  # what went wrong in other attempts
    board: Size
    used: Size  # less than the board if the time budget left something out
    seconds: float
    compile_seconds: float
    tallies: list[Tally]
    traces: dict[str, list[list[float]]]  # scalar hyperparameters; each chains x some draws
    energy: Energy


@dataclass(frozen=True)
class Surprise:
    """An answer that everything else on the board made unlikely."""

    person: str
    criterion: str
    first: str
    last: str
    chance: float


@dataclass(frozen=True)
class Fit:
    hyperparameters: dict[str, Any]
    diagnostics: Diagnostics
    surprises: list[Surprise]

    @property
    def passed(self) -> bool:
        return not self.diagnostics.convergence.problems


@dataclass(frozen=True)
class Estimate:
    """An item under the notebook model: the median and the 95% HDI."""

    item: str
    median: float
    low: float
    high: float


@dataclass(frozen=True)
class Contender:
    """One model's expected log predictive density for left-out answers, by PSIS-LOO."""

    name: str
    elpd: float
    se: float
    behind: float  # the best model's elpd less this one's
    behind_se: float
    parameters: float  # the effective number
    high_k: int  # answers whose Pareto k is too high for their part of the estimate to be trusted
    convergence: Convergence


@dataclass(frozen=True)
class Comparison:
    contenders: list[Contender]  # best first
    board: Size
    used: Size
