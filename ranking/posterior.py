"""The live posterior, by expectation propagation.

Each observation is replaced by the Gaussian site that moves the rest of the posterior (the
*cavity*) as the observation itself would. A build matches all sites at once, in sweeps. After
that an observation is one rank-one update, and `polish` lets the earlier sites catch up.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ranking.arrays import Indices, Vector
from ranking.features import features
from ranking.gaussian import Gaussian
from ranking.hyperparameters import Hyperparameters
from ranking.layout import Layout
from ranking.likelihood import YEAR, key_bounds, key_slopes, noise_variance
from ranking.observations import WEIGHTS, Observation, Rating, Snapshot, Subject
from ranking.prior import Prior
from ranking.ratings import RatingScales

SITE = np.dtype(
    [(name, np.intp) for name in ("member", "first", "last")]
    + [(name, float) for name in ("lower", "upper", "lapse", "noise", "at", "outdated")]
    + [("rating", float)]  # standardised; NaN for an answer
    + [(name, float) for name in ("precision", "shift", "variance")]
)

MOST_SWEEPS = 8
FEWEST_SWEEPS = 2
SWEEP_BUDGET = 2e10  # summed cubes of the matrices' sizes, over the sweeps of one build
MEAN_STEPS = 3
DAMPING = 0.7
TOLERANCE = 0.03  # in posterior sds of a site's difference
MOST_REFRESHED = 12
OUTDATED_VARIANCE = 25.0  # added to an observation from before a sudden change


class Posterior:
    def __init__(
        self,
        prior: Prior,
        coordinates: Mapping[tuple[str, str | None], int],
        standing: Mapping[Subject, Observation],
    ) -> None:
        self.prior, self.coordinates = prior, coordinates
        self.gaussian = Gaussian(prior)
        self.members: dict[str, int] = {}
        self._bounds: dict[str, dict[float, tuple[float, float]]] = {}
        self._subjects = sorted(standing)
        self._rows = {subject: row for row, subject in enumerate(self._subjects)}
        self._ratings = {s: o for s in self._subjects if isinstance(o := standing[s], Rating)}
        self.scales = RatingScales(list(self._ratings.values()))
        self._store = np.array([self._site(standing[s]) for s in self._subjects], SITE)
        self.now = self._newest()
        self._build()

    @classmethod
    def of(cls, board: Snapshot, hyperparameters: Hyperparameters) -> "Posterior":
        described = features(board.items, board.attributes)
        standing: dict[Subject, Observation] = {answer[:4]: answer for answer in board.answers}
        standing.update((rating[:3], rating) for rating in board.ratings)
        prior = Prior(board.items, board.criteria, described, hyperparameters)
        return cls(prior, Layout(board.items, board.criteria).coordinates, standing)

    @property
    def sites(self) -> np.ndarray:
        return self._store[: len(self._subjects)]

    @property
    def sweep_cost(self) -> float:
        sizes = self.prior.size, *(len(member.support) for member in self.gaussian.members)
        return sum(float(size + 50) ** 3 for size in sizes)

    def ages(self, sites: np.ndarray) -> Vector:
        """In years, counted from the newest observation. One without a time is new."""
        return np.fmax(self.now - sites["at"], 0) / YEAR

    def noise(self, sites: np.ndarray) -> Vector:
        """The variance with which each observation reflects today's scores."""
        drift = self.prior.hyperparameters.drift
        return noise_variance(sites["noise"], drift, self.ages(sites)) + sites["outdated"]

    def cavities(self, sites: np.ndarray) -> tuple[Vector, Vector]:
        """Mean and variance of each site's difference, given all the other sites."""
        means, variance = self.gaussian.means, sites["variance"]
        mean = means[sites["member"], sites["first"]] - means[sites["member"], sites["last"]]
        widening = 1 / np.maximum(1 - sites["precision"] * variance, 1e-3)
        return (mean - variance * sites["shift"]) * widening, variance * widening

    def change(self, changes: Mapping[Subject, Observation | None]) -> None:
        """Replace or withdraw what stands on some subjects."""
        for subject, observation in changes.items():
            if subject in self._rows:
                self._remove(subject)
            if observation:
                self._add(subject, observation)
        if any(len(subject) == 3 for subject in changes):
            self._rescale_ratings()

    def polish(self) -> None:
        """Bring the sites back into agreement, at far less than the cost of a sweep."""
        self._match_means(steps=1)
        for _ in range(MOST_REFRESHED):
            sites = self.sites
            misfit = np.abs(self._matched(sites)[0] - sites["precision"]) * sites["variance"]
            if misfit.max(initial=0) < TOLERANCE:
                break
            self._refresh(int(misfit.argmax()))
        self._match_means(MEAN_STEPS)

    def _site(self, observation: Observation) -> tuple[Any, ...]:
        person, criterion = observation[:2]
        habits = self.prior.hyperparameters.habits_of(person)
        if person not in self.members:
            self.members[person] = len(self.members)
            self._bounds[person] = dict(
                zip(WEIGHTS, zip(*key_bounds(habits), strict=True), strict=True)
            )
            self.gaussian.add_member()
        pair: tuple[str | None, ...]
        if isinstance(observation, Rating):
            pair, bounds = (observation.item, None), (-1.0, 1.0)
            noise, rating = habits.rating_noise, self.scales.standardise(observation)
        else:
            pair, bounds = observation[2:4], self._bounds[person][observation.weight]
            noise, rating = habits.noise, np.nan
        first, last = self.coordinates[criterion, pair[0]], self.coordinates[criterion, pair[1]]
        at = np.nan if observation.at is None else observation.at
        changed_at = self.prior.changed_at
        outdated = OUTDATED_VARIANCE if at < max(changed_at[first], changed_at[last]) else 0.0
        evidence = *bounds, habits.lapse, noise, at, outdated, rating
        return self.members[person], first, last, *evidence, 0.0, 0.0, 1.0

    def _newest(self) -> float:
        return float(np.fmax.reduce(self.sites["at"], initial=-np.inf))

    def _by_member(self) -> Iterator[tuple[int, Indices, Indices, slice]]:
        """Only during a build, when the sites are still in order."""
        sites = self.sites
        ends = np.searchsorted(sites["member"], np.arange(len(self.members) + 1))
        for member, rows in enumerate(map(slice, ends[:-1], ends[1:])):
            yield member, sites["first"][rows], sites["last"][rows], rows

    def _build(self) -> None:
        sites, gaussian = self.sites, self.gaussian
        prior_precision = self.prior.shared_precision()
        for sweep in range(1, MOST_SWEEPS + 1):
            precision, shift = self._matched(sites)
            misfit = (np.abs(precision - sites["precision"]) * sites["variance"]).max(initial=0)
            if sweep > 1 and misfit < TOLERANCE:
                break
            sites["precision"], sites["shift"] = precision, shift
            for member, first, last, rows in self._by_member():
                gaussian.set_sites(member, first, last, precision[rows])
            gaussian.factorise(prior_precision)
            for member, first, last, rows in self._by_member():
                sites["variance"][rows] = gaussian.site_variances(member, first, last)
            self._solve_means()
            self._match_means(MEAN_STEPS)
            if sweep >= FEWEST_SWEEPS and sweep * self.sweep_cost > SWEEP_BUDGET:
                break

    def _matched(self, sites: np.ndarray, keep_precision: bool = False) -> tuple[Vector, Vector]:
        """The precision and shift that each site should have, given all the others."""
        cavity_mean, cavity_variance = self.cavities(sites)
        noise, precision = self.noise(sites), sites["precision"]
        slope, curvature = key_slopes(
            sites["lower"], sites["upper"], cavity_mean, cavity_variance + noise, sites["lapse"]
        )
        if self._ratings:
            rated = np.isfinite(sites["rating"])
            curvature = np.where(rated, 1 / (cavity_variance + noise), curvature)
            slope = np.where(rated, (sites["rating"] - cavity_mean) * curvature, slope)
        if not keep_precision:
            # A likely mis-tap would widen the posterior; it may only fail to narrow it.
            curvature = np.clip(curvature, 0, 1 / (cavity_variance + noise))
            precision = curvature / (1 - curvature * cavity_variance)
        return precision, slope * (1 + precision * cavity_variance) + precision * cavity_mean

    def _match_means(self, steps: int) -> None:
        """Move the shifts alone, which needs no new factorisation."""
        sites = self.sites
        for _ in range(steps):
            change = self._matched(sites, keep_precision=True)[1] - sites["shift"]
            if (change**2 * sites["variance"]).max(initial=0) < (TOLERANCE / 4) ** 2:
                break
            sites["shift"] += DAMPING * change
            self._solve_means()

    def _solve_means(self) -> None:
        sites, means = self.sites, self.gaussian.means
        start = sites["member"] * self.prior.size
        shifts = np.bincount(start + sites["first"], sites["shift"], means.size)
        shifts -= np.bincount(start + sites["last"], sites["shift"], means.size)
        self.gaussian.set_shifts(shifts.reshape(means.shape))

    def _add(self, subject: Subject, observation: Observation) -> None:
        row = self._rows[subject] = len(self._subjects)
        self._subjects.append(subject)
        if row == len(self._store):
            self._store = np.concatenate([self._store, np.zeros(row // 4 + 16, SITE)])
        self._store[row] = site = self._site(observation)
        if isinstance(observation, Rating):
            self._ratings[subject] = observation
        if observation.at is not None:
            self.now = max(self.now, observation.at)
        self._store["variance"][row] = self.gaussian.variance(*site[:3])
        self._refresh(row)

    def _remove(self, subject: Subject) -> None:
        row = self._rows.pop(subject)
        self._set(row, 0.0, 0.0)
        self._ratings.pop(subject, None)
        moved = self._subjects.pop()
        if moved != subject:
            self._store[row] = self._store[len(self._subjects)]
            self._subjects[row], self._rows[moved] = moved, row
        self.now = self._newest()

    def _refresh(self, row: int) -> None:
        precision, shift = self._matched(self._store[row])
        self._set(row, float(precision), float(shift))

    def _set(self, row: int, precision: float, shift: float) -> None:
        site, sites = self._store[row], self.sites
        member, first, last = site.item()[:3]
        more_precision, more_shift = precision - site["precision"], shift - site["shift"]
        with_scores, shrink = self.gaussian.update(member, first, last, more_precision, more_shift)
        site["precision"], site["shift"] = precision, shift
        member = sites["member"]
        with_sites = with_scores[member, sites["first"]] - with_scores[member, sites["last"]]
        sites["variance"] -= shrink * with_sites**2

    def _rescale_ratings(self) -> None:
        """One rating changes its rater's scale, and with it what all their ratings say."""
        self.scales = RatingScales(list(self._ratings.values()))
        sites, rows = self.sites, [self._rows[subject] for subject in self._ratings]
        sites["rating"][rows] = [self.scales.standardise(r) for r in self._ratings.values()]
        sites["shift"][rows] = sites["rating"][rows] * sites["precision"][rows]
        self._solve_means()
