"""Keeps the posterior in step with the observations, doing no work until somebody reads."""

from ranking.belief import Belief
from ranking.features import features
from ranking.hyperparameters import Hyperparameters
from ranking.layout import Layout
from ranking.observations import Attributes, Observation, Observations, Subject
from ranking.posterior import Posterior
from ranking.prior import Prior
from ranking.summaries import Standing
from ranking.tried import Tried

MOST_UPDATES = 40  # more waiting changes than this cost less as one build
QUICK_SWEEP = 6e7  # up to this cost a whole build takes a few tens of milliseconds
FEWEST_BETWEEN_BUILDS = 40
BYTES_AN_OBSERVATION = 600


class Live:
    def __init__(
        self, layout: Layout, attributes: Attributes, hyperparameters: Hyperparameters
    ) -> None:
        self.layout, self.attributes, self.hyperparameters = layout, attributes, hyperparameters
        self.observations = Observations()
        self.tried = Tried(len(layout.items))
        self._prior: Prior | None = None
        self._posterior: Posterior | None = None
        self._waiting: dict[Subject, Observation | None] = {}
        self._updates = 0  # since the last build
        self._polished = True
        self.standings: dict[str, list[Standing]] = {}  # the group's, until anything is said

    @property
    def nbytes(self) -> int:
        matrices = self._posterior.gaussian.nbytes if self._posterior else 0
        rows = len(self.observations.standing) + len(self.layout.coordinates)
        return matrices + BYTES_AN_OBSERVATION * rows

    def adopt(self, hyperparameters: Hyperparameters) -> None:
        self.hyperparameters, self._prior, self._posterior = hyperparameters, None, None
        self.standings.clear()

    def write(self, subject: Subject, observation: Observation | None) -> None:
        if observation:
            self.observations.put(subject, observation)
        else:
            self.observations.remove(subject)
        self._waiting[subject] = observation
        for item in subject[2:]:
            self._note_tried(subject[0], item)

    def mark(self, person: str, item: str, tried: bool | None) -> None:
        self.observations.mark(person, item, tried)
        self._note_tried(person, item)

    def current(self) -> Belief:
        """With every observation counted: good enough to choose a question, and quick."""
        self._updates += len(self._waiting)
        drifted = self._updates > max(FEWEST_BETWEEN_BUILDS, len(self.observations.standing) / 3)
        if self._posterior is None or drifted or len(self._waiting) > MOST_UPDATES:
            self._posterior = None  # freed before its successor is built
            self._posterior = self._build()
        elif self._waiting:
            self._posterior.change(self._waiting)
            self._polished = False
        self._waiting = {}
        return Belief(self.layout, self._posterior, self.tried, self.observations.people)

    def settled(self) -> Belief:
        """For figures that people see: what a restart would give, exactly if that is quick."""
        changed = self._waiting or self._updates
        if changed and self._posterior and self._posterior.sweep_cost <= QUICK_SWEEP:
            self._posterior = None
        belief = self.current()
        if not self._polished:
            belief.posterior.polish()
            self._polished = True
        return belief

    def _build(self) -> Posterior:
        layout = self.layout
        if self._prior is None:
            described = features(layout.items, self.attributes)
            self._prior = Prior(layout.items, layout.criteria, described, self.hyperparameters)
        self._updates, self._polished = 0, True
        return Posterior(self._prior, layout.coordinates, self.observations.standing)

    def _note_tried(self, person: str, item: str) -> None:
        self.standings.clear()
        self.tried.set(person, self.layout.item(item), self.observations.tried(person, item))
