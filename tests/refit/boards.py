"""Boards to refit: simulated ones as snapshots, and small ones in a database."""

import time
from itertools import combinations

import numpy as np
import psutil

from bot.usecases import answers, boards, membership
from bot.usecases.answers import Pair
from ranking import Answer, Snapshot
from storage import boards as stored
from storage.models import Fit, Item, Person


def simulated(items=10, people=4, each=30, taste=0.3, seed=0):
    """One criterion. Item i0 is the best, and the rest follow in order."""
    rng = np.random.default_rng(seed)
    names = tuple(f"i{index}" for index in range(items))
    pairs = list(combinations(range(items), 2))
    rows = []
    for person in range(people):
        scores = np.linspace(1.5, -1.5, items) * (1 - taste) + rng.normal(0, 1.5 * taste, items)
        for a, b in rng.permutation(pairs)[:each]:
            seen = scores[a] - scores[b] + rng.normal(0, 0.3)
            weight = np.sign(seen) * np.digitize(abs(seen), [0.3, 1.2]) / 2
            rows.append(Answer(f"p{person}", "c", names[a], names[b], float(weight)))
    return Snapshot(names, ("c",), tuple(rows))


def new_board(services, name="Cafés", people=2):
    """Four items, on which each member has given three answers."""
    with services.work() as work:
        board = boards.create(work, name, None)
        for key in "abcd":
            work.add(Item(board_id=board.id, key=key, name=key.upper()))
        for number in range(people):
            membership.admit(work, board, work.add(Person(name=f"Friend {number}")))
    for member in range(people):
        for first in range(3):
            answer(services, board.id, member, first)
    return board.id


def answer(services, board_id, member=0, first=0, weight=0.5):
    with services.work() as work:
        items = stored.items(work.session, board_id)
        pair = Pair(stored.criteria(work.session, board_id)[0], items[first], items[first + 1])
        answers.record(work, stored.members(work.session, board_id)[member], pair, weight)


def learned(services, board_id):
    with services.work() as work:
        fit = work.session.get(Fit, board_id)
        return fit and fit.hyperparameters


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
