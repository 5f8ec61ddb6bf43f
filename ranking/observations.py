"""What the members have said: standing answers, ratings and marks of what they have tried."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Attributes = Mapping[str, Mapping[str, str | float]]

WEIGHTS = (1.0, 0.5, 0.0, -0.5, -1.0)


class Answer(NamedTuple):
    person: str
    criterion: str
    first: str
    last: str
    weight: float
    at: float | None = None  # POSIX seconds


class Rating(NamedTuple):
    person: str
    criterion: str
    item: str
    value: float
    at: float | None = None


Observation = Answer | Rating
Subject = tuple[str, ...]  # what an observation is about: person, criterion, and one item or two


@dataclass(frozen=True)
class Snapshot:
    """All that a refit needs, as plain values."""

    items: tuple[str, ...]
    criteria: tuple[str, ...]
    answers: tuple[Answer, ...] = ()
    ratings: tuple[Rating, ...] = ()
    attributes: Attributes = field(default_factory=dict)

    @property
    def people(self) -> list[str]:
        return sorted({a.person for a in self.answers} | {r.person for r in self.ratings})


class Observations:
    """The latest word on each subject."""

    def __init__(self) -> None:
        self.standing: dict[Subject, Observation] = {}
        self._mentions: dict[str, Counter[str]] = {}  # person, item: standing observations
        self._marks: dict[str, dict[str, bool]] = {}
        # The observations made since an item was marked not tried, which overrule the mark.
        self._overruling: dict[tuple[str, str], set[Subject]] = {}

    @property
    def people(self) -> list[str]:
        """Those with a standing answer or rating."""
        return sorted(person for person, mentions in self._mentions.items() if mentions)

    def put(self, subject: Subject, observation: Observation) -> None:
        person, _, *items = subject
        if subject not in self.standing:
            self._mentions.setdefault(person, Counter()).update(items)
        self.standing[subject] = observation
        for item in items:
            if (person, item) in self._overruling:
                self._overruling[person, item].add(subject)

    def remove(self, subject: Subject) -> None:
        if self.standing.pop(subject, None) is None:
            return
        person, _, *items = subject
        mentions = self._mentions[person]
        for item in items:
            mentions[item] -= 1
            if not mentions[item]:
                del mentions[item]
            self._overruling.get((person, item), set()).discard(subject)

    def mark(self, person: str, item: str, tried: bool | None) -> None:
        marks = self._marks.setdefault(person, {})
        self._overruling.pop((person, item), None)
        if tried is None:
            marks.pop(item, None)
        else:
            marks[item] = bool(tried)
            if not tried:
                self._overruling[person, item] = set()

    def tried(self, person: str, item: str) -> bool | None:
        """Whether the person has tried the item, or None if they have not said."""
        if (person, item) in self._overruling:
            return bool(self._overruling[person, item])
        mentioned = item in self._mentions.get(person, ())
        return True if mentioned or item in self._marks.get(person, ()) else None

    def rows(self, kind: type) -> tuple[Any, ...]:
        """The answers or the ratings, in an order that does not depend on their arrival."""
        rows = (self.standing[subject] for subject in sorted(self.standing))
        return tuple(row for row in rows if isinstance(row, kind))
