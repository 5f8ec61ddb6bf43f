"""Choosing a question: which are allowed, which are worth weighing, and which gains most."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ranking.arrays import Indices, Mask, Matrix
from ranking.belief import Belief
from ranking.changes import suspicion
from ranking.gain import Stakes

SHORTLIST = 128  # items x criteria that are weighed for one question
FEWEST_SHORTLISTED = 12
VIEW_BUDGET = 4e7
STALE_VARIANCE = 0.5  # an answer may be asked again once its pair has drifted by this much
CHECK_WORTH = 0.3  # of the pairs that a sudden change upsets, the share that one answer mends
RISE_WORTH = 0.3  # a missed rise misleads less than a missed fall
MOST_CONSULTED = 8  # members whose gains are summed for a question to the whole group


@dataclass(frozen=True)
class Question:
    criterion: str
    first: str
    last: str
    gain: float = 0.0  # the share of the board's pairs that an answer is expected to put right


Excluded = Iterable[Question | tuple[str, str, str]]


def allowed_questions(belief: Belief, criteria: Iterable[str], exclude: Excluded) -> Mask:
    """Criteria x items x items, symmetric: the pairs of active items that are not excluded."""
    index, active = belief.layout.item_index, belief.layout.active
    allowed = np.zeros((len(belief.layout.criteria), len(active), len(active)), bool)
    pairs = active[:, None] & active
    np.fill_diagonal(pairs, False)
    allowed[[belief.layout.criterion(name) for name in criteria]] = pairs
    for entry in exclude:
        name, a, b = (
            (entry.criterion, entry.first, entry.last) if isinstance(entry, Question) else entry
        )
        if name in belief.layout.criteria and a in index and b in index:
            criterion = belief.layout.criterion(name)
            allowed[criterion, index[a], index[b]] = allowed[criterion, index[b], index[a]] = False
    return allowed


def involving(belief: Belief, items: Iterable[str]) -> Mask:
    """Items x items: the pairs that hold any of these."""
    chosen = np.zeros(len(belief.layout.items), bool)
    chosen[[belief.layout.item(item) for item in items]] = True
    return chosen[:, None] | chosen


def open_to(belief: Belief, person: str, allowed: Mask) -> Mask:
    """Those of the allowed questions that the person could answer, and has no fresh answer to."""
    posterior = belief.posterior
    possible = belief.tried.chances([person])[0] > 0
    remaining = allowed.copy() if possible.all() else allowed & (possible[:, None] & possible)
    sites = posterior.sites
    sites = sites[sites["member"] == posterior.members.get(person, -1)]
    fresh = np.isnan(sites["rating"]) & (
        posterior.noise(sites) - sites["noise"] ** 2 < STALE_VARIANCE
    )
    criterion, first = np.divmod(sites["first"][fresh], posterior.prior.shape[1])
    last = sites["last"][fresh] % posterior.prior.shape[1]
    remaining[criterion, first, last] = remaining[criterion, last, first] = False
    return remaining


def best_question(
    belief: Belief, open_questions: dict[str, Mask], rng: np.random.Generator
) -> Question | None:
    """The question with the most gain, summed over the people to whom it is open."""
    layout, people = belief.layout, list(open_questions)
    open_to_any = np.logical_or.reduce(list(open_questions.values()))
    if not open_to_any.any():
        return None
    tried = belief.tried.chances(people)
    doubts = _doubts(belief)
    items = _shortlist(belief, open_to_any, tried, doubts, rng)
    coordinates = layout.grid(items)
    everyone = sorted({*belief.people, *people})
    stakes = Stakes(belief.group(everyone).view(coordinates, VIEW_BUDGET), len(layout.criteria))

    total = np.zeros((len(layout.criteria), len(items), len(items)))
    for person, chance in zip(people, tried[:, items], strict=True):
        listed = open_questions[person].take(items, axis=1).take(items, axis=2)
        answerable = listed * np.triu(chance[:, None] * chance)
        habits, view = belief.hyperparameters.habits_of(person), belief.view(person, coordinates)
        questions, gains = stakes.gains(everyone.index(person), view, habits, answerable)
        total.ravel()[questions] += gains + 1e-30
        if doubts is not None:
            pairs_at_stake = CHECK_WORTH * len(items) * doubts[:, items]
            total += answerable * (pairs_at_stake[:, :, None] + pairs_at_stake[:, None, :])
    # Equal questions, as on a new board, are drawn by lot.
    best = np.flatnonzero(total >= total.max() * (1 - 1e-6))
    criterion, a, b = np.unravel_index(best[rng.integers(len(best))], total.shape)
    first, last = (layout.items[items[k]] for k in ((a, b) if rng.random() < 0.5 else (b, a)))
    pairs = len(layout.criteria) * (len(items) - 1) * int(layout.active.sum()) / 2
    return Question(layout.criteria[criterion], first, last, float(total.max()) / pairs)


def _doubts(belief: Belief) -> Matrix | None:
    """The share of its pairs that a sudden change may have put wrong; criteria x items."""
    if (suspected := suspicion(belief.posterior)) is None:
        return None
    gaussian = belief.posterior.gaussian
    fall, rise, mean = (
        v.reshape(gaussian.prior.shape)[:, :-1] for v in (*suspected, gaussian.mean)
    )
    height = mean.argsort(axis=1).argsort(axis=1) / mean.shape[1]
    return fall * height**2 + RISE_WORTH * rise * (1 - height) ** 2


def _shortlist(
    belief: Belief, is_open: Mask, tried: Matrix, doubts: Matrix | None, rng: np.random.Generator
) -> Indices:
    """All active items of a small board; of a big one, a draw that favours the least known."""
    layout = belief.layout
    active = np.flatnonzero(layout.active)
    room = max(SHORTLIST // len(layout.criteria), FEWEST_SHORTLISTED)
    if len(active) <= room * 1.25:
        return active
    gaussian = belief.posterior.gaussian
    variance = np.diagonal(gaussian.covariance).reshape(gaussian.prior.shape)[:, :-1]
    variance = variance if doubts is None else variance + doubts
    priority = (variance * is_open.any(axis=2)).max(axis=0) * tried.mean(axis=0)
    priority *= rng.lognormal(0, 0.3, len(priority))
    # The first item's best partner comes along, so that at least one listed pair is open.
    first = priority.argmax()
    partner = (priority * is_open[:, first].any(axis=0)).argmax()
    priority[[first, partner]] = np.inf
    return np.sort(active[np.argpartition(-priority[active], room)[:room]])
