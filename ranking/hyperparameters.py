"""What a refit learns and the live posterior conditions on, with the values before any refit.

A member's scores have prior mean 0 and variance 1, which sets the unit of everything here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

Correlation = Mapping[str, Mapping[str, float]]  # criterion by criterion


@dataclass(frozen=True)
class Habits:
    """How one member answers."""

    noise: float = 0.55  # sd of the perceived difference between two items
    same: float = 0.35  # perceived differences below this are "about the same"
    clear: float = 1.3  # and those above this are "clearly"
    lapse: float = 0.02  # chance of a mis-tap, which lands on any key
    rating_noise: float = 0.5


@dataclass(frozen=True)
class Hyperparameters:
    shared: float = 0.25  # share of the variance that all members have in common
    shared_explained: float = 0.8  # share of the shared scores that many attributes would explain
    taste_explained: float = 0.65  # and of personal taste
    usual_correlation: float = 0.4  # between criteria for which none was learned
    drift: float = 0.05  # variance that a score gains in a year
    habits: Habits = Habits()  # of those whom `people` lacks
    shared_correlation: Correlation = field(default_factory=dict)
    taste_correlation: Correlation = field(default_factory=dict)
    relevance: Mapping[str, float] = field(default_factory=dict)  # by block of features; 1 is usual
    loadings: Mapping[str, list[float]] = field(default_factory=dict)  # by item, on taste factors
    changes: Mapping[str, Mapping[str, float]] = field(
        default_factory=dict
    )  # item, criterion: when
    people: Mapping[str, Habits] = field(default_factory=dict)

    @classmethod
    def parse(cls, stored: Mapping[str, Any] | None) -> "Hyperparameters":
        """Read the dict of an earlier fit. Defaults fill in whatever it lacks."""
        stored = stored or {}
        values = {f.name: stored[f.name] for f in fields(cls) if f.name in stored}
        usual = values.get("habits", {})
        people = {name: Habits(**usual | own) for name, own in values.get("people", {}).items()}
        values.update(habits=Habits(**usual), people=people)
        return cls(**values)

    def habits_of(self, person: str) -> Habits:
        return self.people.get(person, self.habits)
