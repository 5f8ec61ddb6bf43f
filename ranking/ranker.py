"""The package's front door: one board's ranking."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from math import isfinite, sqrt
from typing import Any

import numpy as np
from scipy.special import ndtr

from ranking import (
    drivers,
    likeness,
    picking,
    popularity,
    questions,
    recommending,
    summaries,
    validation,
)
from ranking.arrays import Indices
from ranking.belief import STRANGER, Belief
from ranking.hyperparameters import Hyperparameters
from ranking.layout import Layout
from ranking.likelihood import key_bounds, key_chance
from ranking.live import Live
from ranking.observations import WEIGHTS, Answer, Attributes, Rating, Snapshot
from ranking.questions import Excluded, Question
from ranking.summaries import Duel, Split, Standing

Time = datetime | float | None

WORTHWHILE = 0.004  # pairs put right by an answer, for each pair that one score is part of
SDS_TO_80 = 1.38  # a normal's is 1.28, but ranks are flatter and a scale is only estimated
LARGEST_RATING = 1e100


class Ranker:
    """Ranks items from people's answers and ratings, and chooses what to ask them next.

    `hyperparameters` are those of an earlier refit. Answers on `retired` items still inform the
    rest, but those items are never asked about or listed. Not for two threads at once.
    """

    def __init__(
        self,
        items: Iterable[str],
        criteria: Iterable[str],
        attributes: Attributes | None = None,
        seed: int = 0,
        *,
        hyperparameters: Mapping[str, Any] | None = None,
        retired: Iterable[str] = (),
    ) -> None:
        self.retired = frozenset(retired)
        self._layout = Layout(items, criteria, self.retired)
        self.items, self.criteria = self._layout.items, self._layout.criteria
        self.attributes = {item: dict(row) for item, row in (attributes or {}).items()}
        for item in self.attributes:
            self._layout.item(item)
        self.hyperparameters = dict(hyperparameters or {})
        self._live = Live(self._layout, self.attributes, Hyperparameters.parse(hyperparameters))
        self._marked_at: dict[tuple[str, str], float | None] = {}
        self._seed, self._rng = seed, np.random.default_rng(seed)

    @property
    def people(self) -> list[str]:
        """Those with a standing answer or rating: the group."""
        return self._live.observations.people

    @property
    def nbytes(self) -> int:
        """About how much memory this holds."""
        return self._live.nbytes

    def record(
        self, person: str, criterion: str, first: str, last: str, weight: float, at: Time = None
    ) -> None:
        """Store an answer, in place of any that the person has given on the pair."""
        self._check_pair(criterion, first, last)
        if weight not in WEIGHTS:
            raise ValueError(f"a weight is 1, 0.5, 0, -0.5 or -1, not {weight!r}")
        if first > last:
            first, last, weight = last, first, -weight
        subject = person, criterion, first, last
        self._live.write(subject, Answer(*subject, weight + 0.0, _seconds(at)))

    def withdraw(self, person: str, criterion: str, first: str, last: str) -> None:
        self._check_pair(criterion, first, last)
        self._live.write((person, criterion, *sorted((first, last))), None)

    def rate(self, person: str, criterion: str, item: str, value: float, at: Time = None) -> None:
        """Store a rating, in place of any that the person has given the item."""
        self._coordinates(criterion, item)
        if not abs(value) < LARGEST_RATING:
            raise ValueError(f"a rating must be a finite number, not {value!r}")
        subject = person, criterion, item
        self._live.write(subject, Rating(*subject, float(value), _seconds(at)))

    def withdraw_rating(self, person: str, criterion: str, item: str) -> None:
        self._coordinates(criterion, item)
        self._live.write((person, criterion, item), None)

    def mark_tried(
        self, person: str, item: str, tried: bool | None = True, at: Time = None
    ) -> None:
        """Say whether a person has tried an item; None forgets the mark."""
        self._layout.item(item)
        self._marked_at.pop((person, item), None)
        if tried:
            self._marked_at[person, item] = _seconds(at)
        self._live.mark(person, item, tried)

    def next_question(
        self,
        person: str,
        criterion: str | None = None,
        exclude: Excluded = (),
        *,
        avoid: Iterable[str] = (),
        about: str | None = None,
        skip_criteria: Iterable[str] = (),
    ) -> Question | None:
        """The question for this person that should improve the group's order most.

        Items in `avoid` are left out if any other question exists. `about` must be in the pair.
        """
        belief, skipped = self._live.current(), set(skip_criteria)
        criteria = [name for name in self._criteria(criterion) if name not in skipped]
        allowed = questions.allowed_questions(belief, criteria, exclude)
        candidates = questions.open_to(belief, person, allowed)
        if about is not None:
            candidates &= questions.involving(belief, [about])
        if avoided := [item for item in avoid if item != about and item in self._layout.item_index]:
            others = candidates & ~questions.involving(belief, avoided)
            candidates = others if others.any() else candidates
        return questions.best_question(belief, {person: candidates}, self._rng)

    def next_group_question(
        self, criterion: str | None = None, exclude: Excluded = ()
    ) -> Question | None:
        """One question for everybody: the most gain, summed over those who can answer it."""
        belief = self._live.current()
        allowed = questions.allowed_questions(belief, self._criteria(criterion), exclude)
        candidates = {}
        for k in self._rng.permutation(len(belief.people)):
            if (own := questions.open_to(belief, belief.people[k], allowed)).any():
                candidates[belief.people[k]] = own
            if len(candidates) == questions.MOST_CONSULTED:
                break
        if not belief.people:
            candidates[STRANGER] = allowed
        return questions.best_question(belief, candidates, self._rng)

    def worth_asking(self, person: str) -> bool:
        """False once more answers from this person would change little."""
        belief = self._live.current()
        allowed = questions.allowed_questions(belief, self.criteria, ())
        candidates = {person: questions.open_to(belief, person, allowed)}
        best = questions.best_question(belief, candidates, np.random.default_rng(self._seed))
        scores = len(self.criteria) * (len(self.items) - len(self.retired))
        return best is not None and best.gain * scores >= WORTHWHILE

    def prob_tried(self, person: str, item: str) -> float:
        return float(self._live.tried.chances([person])[0, self._layout.item(item)])

    def scores(self, criterion: str, person: str | None = None) -> dict[str, float]:
        """The group's score for each active item, or one person's."""
        return summaries.scores(self.belief(), criterion, person)

    def prob_better(self, criterion: str, a: str, b: str, person: str | None = None) -> float:
        """The chance that the group, or one person, scores `a` above `b`."""
        self._check_pair(criterion, a, b)
        mean, variance = self.belief().difference(person, self._coordinates(criterion, a, b))
        return float(ndtr(mean / sqrt(variance)))

    def predict(self, person: str, criterion: str, first: str, last: str) -> tuple[float, ...]:
        """The chances that the person answers with the weights 1, 0.5, 0, -0.5 and -1."""
        self._check_pair(criterion, first, last)
        mean, variance = self.belief().difference(person, self._coordinates(criterion, first, last))
        habits = self._live.hyperparameters.habits_of(person)
        sd = sqrt(variance + habits.noise**2)
        return tuple(key_chance(*key_bounds(habits), mean, sd, habits.lapse).tolist())

    def predict_rating(self, person: str, criterion: str, item: str) -> tuple[float, float, float]:
        """The median and the 80% interval of the rating that the person would give."""
        coordinates = self._layout.on(criterion, [self._layout.item(item), len(self.items)])
        belief = self.belief()
        mean, variance = belief.difference(person, coordinates)
        scale, habits = belief.posterior.scales.of(person), belief.hyperparameters.habits_of(person)
        reach = SDS_TO_80 * sqrt(variance + habits.rating_noise**2)
        return scale.restore(mean), scale.restore(mean - reach), scale.restore(mean + reach)

    def standings(
        self, criterion: str, person: str | None = None, among: Iterable[str] | None = None
    ) -> list[Standing]:
        """The ranking, best first, with how sure it is."""
        items = self._layout.listed(among)
        if person is not None or len(items) < len(self._layout.listed()):
            return summaries.standings(self.belief(), criterion, person, items)
        kept = self._live.standings  # on a big board, each page of a ranking would pay again
        if criterion not in kept:
            kept[criterion] = summaries.standings(self.belief(), criterion, None, items)
        return list(kept[criterion])

    def duel(self, criterion: str, a: str, b: str) -> Duel:
        self._check_pair(criterion, a, b)
        return summaries.duel(self.belief(), self._coordinates(criterion, a, b))

    def divisive(self, criterion: str) -> list[Split]:
        """The items on which members demonstrably differ, the most divisive first."""
        return summaries.divisive(self.belief(), criterion)

    def certainty(self, criterion: str) -> float:
        """The expected share of pairs that the group's ranking has in the right order."""
        return summaries.certainty(self.belief(), criterion)

    def recommend(
        self,
        person: str,
        criterion: str,
        among: Iterable[str] | None = None,
        *,
        most: int = 5,
        fewest: int = 1,
    ) -> list[recommending.Recommendation]:
        """What the person is not known to have tried and will probably like, the surest first.

        Here and below, nothing is counted or compared over fewer than `fewest` people.
        """
        items = self._layout.listed(among)
        return recommending.recommend(
            self.belief(), self.attributes, person, criterion, items, most, fewest
        )

    def pick(
        self,
        people: Iterable[str],
        criterion: str,
        among: Iterable[str] | None = None,
        *,
        new: bool = False,
        most: int = 2,
        fewest: int = 1,
    ) -> list[picking.Choice]:
        """The best choices for these people together. If `new`, at most half have tried each."""
        party, items = sorted(set(people)), self._layout.listed(among)
        return picking.pick(self.belief(), party, criterion, items, most, new, fewest)

    def twins(
        self, person: str, criterion: str | None = None, among: Iterable[str] | None = None
    ) -> list[likeness.Twin]:
        """The people, or those of `among`, by how like this person's their taste is."""
        others = self.people if among is None else among
        return likeness.twins(self.belief(), person, self._criteria(criterion), others)

    def similar(
        self, criterion: str, item: str, *, most: int = 5, fewest: int = 1
    ) -> list[likeness.Similar]:
        """Items liked by the same people; failing that, tried by them, or described alike."""
        return likeness.similar(self.belief(), criterion, self._layout.item(item), most, fewest)

    def popular(self, since: Time = None) -> list[popularity.Popular]:
        """Items by how many have tried them, or have first spoken of them since some time."""
        live, start = self._live, _seconds(since)
        if start is None:
            return popularity.popular(self._layout, live.tried.counts())
        counts = popularity.newly_tried(self._layout, live.observations, self._marked_at, start)
        return popularity.popular(self._layout, counts)

    def drivers(self, criterion: str) -> list[drivers.Driver]:
        """How much each attribute matters to the group's scores, and which way."""
        return drivers.drivers(self.belief(), self.attributes, criterion)

    def cross_validate(
        self, criterion: str, folds: int = 10, refit: bool = False
    ) -> validation.Validation:
        """Each rating as predicted without it. This ranker's hyperparameters have seen them all,
        so each fold has the defaults, or with `refit` learns its own."""
        self._layout.criterion(criterion)

        def learn(shown: Snapshot) -> Ranker:
            ranker = Ranker(self.items, self.criteria, self.attributes, self._seed)
            for answer in shown.answers:
                ranker.record(*answer)
            for rating in shown.ratings:
                ranker.rate(*rating)
            if refit:
                ranker.refit()
            return ranker

        return validation.cross_validate(self.snapshot(), criterion, folds, learn)

    def glance(self, criterion: str) -> dict[str, float]:
        """The group's `scores` without settling first: all but the same, at a tap's cost."""
        return summaries.scores(self._live.current(), criterion, None)

    def belief(self) -> Belief:
        """The posterior itself, good until the next write."""
        return self._live.settled()

    def snapshot(self) -> Snapshot:
        rows = self._live.observations.rows
        return Snapshot(self.items, self.criteria, rows(Answer), rows(Rating), self.attributes)

    def refit(self) -> None:
        """Learn the hyperparameters by NUTS, and adopt them if the fit passes its checks."""
        from ranking.refit import fit  # PyMC is slow to import and large

        result = fit(self.snapshot(), seed=self._seed)
        if result.passed:
            self.hyperparameters = result.hyperparameters
            self._live.adopt(Hyperparameters.parse(result.hyperparameters))

    def _criteria(self, criterion: str | None) -> tuple[str, ...]:
        return self.criteria if criterion is None else (criterion,)

    def _coordinates(self, criterion: str, *items: str) -> Indices:
        return self._layout.on(criterion, [self._layout.item(item) for item in items])

    def _check_pair(self, criterion: str, a: str, b: str) -> None:
        self._layout.criterion(criterion)
        if self._layout.item(a) == self._layout.item(b):
            raise ValueError(f"the item {a!r} cannot be compared with itself")


def _seconds(at: Time) -> float | None:
    if isinstance(at, datetime):
        return at.timestamp()
    if at is not None and not isfinite(at):
        raise ValueError(f"a time must be finite, not {at!r}")
    return at
