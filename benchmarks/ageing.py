"""How soon the ranking notices that its leader has gone bad, and what ageing costs if nothing has.

Six friends answer 300 questions on 20 items in a month. Three months later they go on, ten answers
a day. In the changed world the true leader has by then dropped to the bottom for everybody; we
count the answers until it leaves the top five. In the steady world we compare Kendall's tau after
150 more answers. Both rankers are refitted alike; the static one is never told the time.

Usage: python -m benchmarks.ageing [--runs N]
"""

import argparse

import numpy as np
from scipy.stats import kendalltau

from benchmarks.simulation import Friends
from ranking import Ranker

DAY = 86400
BEFORE, AFTER, GIVE_UP = 300, 150, 600
REFIT_EVERY = 10  # once a day; the bot refits whenever a changed board falls quiet


class Board:
    def __init__(self, seed: int, ageing: bool) -> None:
        self.friends, self.ageing = Friends.draw(20, 1, 6, seed), ageing
        self.ranker = Ranker(self.friends.items, self.friends.criteria, seed=seed)
        self.truth = self.friends.scores[:, 0].mean(axis=0)
        for tap in range(BEFORE):
            self.tap(tap, day=tap / 10)

    def tap(self, count: int, day: float) -> None:
        person = self.friends.people[count % len(self.friends.people)]
        self.friends.tap(self.ranker, person, day * DAY if self.ageing else None)

    def scores(self) -> np.ndarray:
        return np.array(list(self.ranker.scores(self.friends.criteria[0]).values()))


def answers_to_notice(seed: int, ageing: bool) -> int:
    board = Board(seed, ageing)
    leader = board.truth.argmax()
    board.friends.scores[:, 0, leader] += board.truth.min() - board.truth.max()
    for tap in range(1, GIVE_UP):
        board.tap(tap, day=120 + tap / 10)
        if tap % REFIT_EVERY == 0:
            board.ranker.refit()
        scores = board.scores()
        if (scores > scores[leader]).sum() >= 5:
            return tap
    return GIVE_UP


def steady_tau(seed: int, ageing: bool) -> float:
    board = Board(seed, ageing)
    for tap in range(1, AFTER + 1):
        board.tap(tap, day=120 + tap / 10)
        if tap % (AFTER // 2) == 0:
            board.ranker.refit()
    return float(kendalltau(board.scores(), board.truth).statistic)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10)
    seeds = range(parser.parse_args().runs)
    for name, measure in ("answers to notice", answers_to_notice), ("steady tau", steady_tau):
        ours, static = np.array([[measure(s, ageing) for s in seeds] for ageing in (True, False)])
        error = np.std(ours - static, ddof=1) / np.sqrt(len(seeds))
        print(
            f"{name}: ageing {ours.mean():.3f}, static {static.mean():.3f}"
            f" (difference ±{error:.3f}, ratio {ours.mean() / static.mean():.2f})",
            flush=True,
        )


if __name__ == "__main__":
    main()
