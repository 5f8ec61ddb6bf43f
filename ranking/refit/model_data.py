"""A snapshot as the arrays that the PyMC model reads.

A *cell* is one member's view of one item (or of the ratings' anchor), on all criteria. Only cells
that an observation touches exist, and only those touched twice have variables of their own.
"""

import numpy as np

from ranking.features import features
from ranking.likelihood import YEAR
from ranking.observations import WEIGHTS, Snapshot
from ranking.ratings import RatingScales


def prepare(snapshot: Snapshot, *, taste: bool = True, learn: bool = True) -> dict[str, np.ndarray]:
    """Without `taste` members have the shared scores; without `learn`, default hyperparameters."""
    people = {person: k for k, person in enumerate(snapshot.people)}
    items = {item: k for k, item in enumerate(snapshot.items)}
    criteria = {criterion: k for k, criterion in enumerate(snapshot.criteria)}
    answers, ratings, anchor = snapshot.answers, snapshot.ratings, len(items)
    table = [
        (people[a.person], criteria[a.criterion], items[a.first], items[a.last]) for a in answers
    ]
    table += [(people[r.person], criteria[r.criterion], items[r.item], anchor) for r in ratings]
    columns = np.array(table, np.int64).reshape(-1, 4).T
    person, criterion, pair = columns[0], columns[1], columns[2:]

    width = max(len(people), 1)
    cells, cell_of, touches = np.unique(
        pair * width + person, return_inverse=True, return_counts=True
    )
    order = np.argsort(touches == 1, kind="stable")
    cell_of = cell_of.reshape(pair.shape)
    rows = np.vstack(
        [
            person,
            order.argsort()[cell_of] * len(criteria) + criterion,  # the two scores
            np.where(touches[cell_of] == 1, pair, anchor + 1),  # items whose own part is noise
        ]
    )
    times = np.array([row.at for row in answers] + [row.at for row in ratings], float)
    ages = np.fmax(np.fmax.reduce(times, initial=-np.inf) - times, 0) / YEAR

    described, scales = features(snapshot.items, snapshot.attributes), RatingScales(ratings)
    return {
        "people": np.array(width),
        "criteria": np.array(len(criteria)),
        "taste": np.array(float(taste)),
        "learning": np.array(float(learn)),
        "real": np.append(np.ones(len(items)), 0),  # 0 for the anchor
        "features": np.pad(described.values, ((0, 1), (0, 0))),
        "described": np.append(described.described, 0),
        "block_of": described.block_of.astype(np.int64),
        "block_weights": np.array([block.weight for block in described.blocks], float),
        "cell": cells[order],
        "cell_item": cells[order] // width,
        "sampled_item": cells[touches > 1] // width,
        "answers": rows[:, : len(answers)],
        "answer_age": ages[: len(answers)],
        "key": np.array([WEIGHTS.index(answer.weight) for answer in answers], np.int64),
        "ratings": rows[:, len(answers) :],
        "rating_age": ages[len(answers) :],
        "rating": np.array([scales.standardise(rating) for rating in ratings], float),
    }
