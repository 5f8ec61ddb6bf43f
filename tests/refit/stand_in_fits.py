"""Calls for worker processes, in a module that they can import without pytest."""

import os
import time
from dataclasses import replace
from pathlib import Path

from ranking.observations import WEIGHTS
from ranking.refit import fit
from ranking.refit.results import Convergence, Diagnostics, Energy, Fit, Size, Tally

GOOD = Convergence(1.01, "shared", 400, "shared", 0, 2000, 0.9)
BAD = replace(GOOD, rhat=1.3, rhat_of="drift")


def made_up(snapshot, seed=0, budget=0, convergence=GOOD, shared=0.5):
    """A result with something about every person in it, without any sampling."""
    size = Size.of(snapshot)
    tallies = [Tally(weight, 1, 1, 0, 2) for weight in WEIGHTS]
    traces, energy = (
        {"shared": [[0.4, 0.6], [0.5, 0.5]]},
        Energy([-1, 0, 1], [0.5, 0.5], [0.4, 0.6]),
    )
    diagnostics = Diagnostics(convergence, [], size, size, 1, 0, tallies, traces, energy)
    people = {person: {"noise": 0.7} for person in snapshot.people}
    return Fit({"shared": shared, "people": people}, diagnostics, [])


def hang(pid_file, *_):
    Path(f"{pid_file}.part").write_text(str(os.getpid()))
    Path(f"{pid_file}.part").rename(pid_file)
    time.sleep(600)


def crash(*_):
    os._exit(1)


def run_out_of_time(*_):
    raise TimeoutError("no attempt ended within the time budget")


def real_but_held_once(pid_file, *arguments):
    """The real fit. The first worker to get as far as sampling stays there, to be killed."""

    def progress(stage, share):
        if share is not None and not pid_file.exists():
            hang(pid_file)

    return fit(*arguments, progress=progress)


def load():
    """Makes a worker import this module."""
