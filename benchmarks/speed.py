"""Time and memory of the live ranker on one core, and its lead over refitting with choix.

A tap is `record` and then `next_question`. A rebuild runs from the first row to the first
question. Memory is what the ranker holds after the taps, by tracemalloc, in a run of its own.

Usage: python -m benchmarks.speed [SIZE ...]
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import choix
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.simulation import SIZES, Friends
from ranking import Answer, Ranker

TAPS = 200


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def rebuilt(friends: Friends, answers: list[Answer]) -> Ranker:
    ranker = friends.ranker(answers)
    ranker.next_question(friends.people[0])
    return ranker


def tap_times(friends: Friends, ranker: Ranker, taps: int) -> list[float]:
    """Each tap chooses a question, which takes in the answer before, and records its answer."""
    people = friends.people
    return [
        milliseconds(partial(friends.tap, ranker, people[k % len(people)])) for k in range(taps)
    ]


def correction_times(ranker: Ranker, answers: list[Answer], undo: bool) -> list[float]:
    def correct(answer: Answer) -> None:
        if undo:
            ranker.withdraw(*answer[:4])
        else:
            ranker.record(*answer[:4], -answer.weight or 1)
        ranker.next_question(answer.person)

    return [milliseconds(partial(correct, answer)) for answer in answers]


def measure(name: str) -> None:
    *shape, count = SIZES[name]
    friends = Friends.draw(*shape)
    answers = friends.answers(count)
    repeats = 9 if count < 1000 else 1
    rebuild = np.median([milliseconds(lambda: rebuilt(friends, answers)) for _ in range(repeats)])

    tracemalloc.start()
    ranker = rebuilt(friends, answers)
    tap_times(friends, ranker, 20)
    held, peak = np.array(tracemalloc.get_traced_memory()) / 1e6
    tracemalloc.stop()

    times = {
        "tap": tap_times(friends, ranker, TAPS),
        "undo": correction_times(ranker, answers[:60], undo=True),
        "changed answer": correction_times(ranker, answers[60:120], undo=False),
    }
    standings = milliseconds(lambda: ranker.standings(friends.criteria[0]))
    print(
        f"{name}: p95",
        ", ".join(f"{kind} {np.percentile(each, 95):.1f} ms" for kind, each in times.items()),
        f"\n  rebuild {rebuild:.0f} ms, standings after an answer {standings:.0f} ms,",
        f"memory {held:.1f} MB (peak {peak:.1f} MB, own estimate {ranker.nbytes / 1e6:.1f} MB)",
    )


def against_choix(items: int, count: int, people: int) -> None:
    friends = Friends.draw(items, 1, people)
    answers = friends.answers(count)
    duels = [  # choix knows no ties, so they go to either side
        [friends.items.index(item) for item in answer[2:4]][:: 1 if answer.weight >= 0 else -1]
        for answer in answers
    ]
    theirs, ours = [], []
    for _ in range(7):
        theirs.append(milliseconds(lambda: choix.ep_pairwise(items, duels, alpha=1.0)))
        ours += tap_times(friends, rebuilt(friends, answers), 21)[1:]
    refit, tap = np.median(theirs), np.median(ours)
    print(
        f"{items} items, {count} answers, {people} answering:",
        f"choix {refit:.0f} ms, a tap {tap:.2f} ms, {refit / tap:.0f}x",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", help=f"of {[*SIZES, 'choix']}")
    with threadpool_limits(1):
        for name in parser.parse_args().sizes or [*SIZES, "choix"]:
            if name in SIZES:
                measure(name)
                continue
            for people in 1, 6:
                against_choix(30, 150, people)
                against_choix(200, 1000, people)


if __name__ == "__main__":
    main()
