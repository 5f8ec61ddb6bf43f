"""Other processes for drawing and file reading, which would otherwise slow every chat."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from bot.jobs.workers import LocalWorkers

Result = TypeVar("Result")

PROCESSES = 2  # so that a chart need not wait for a large file
TIME_LIMIT = 120
NICENESS = 3  # behind taps, but ahead of refits: someone is waiting


class Helper:
    def __init__(self) -> None:
        self._workers = LocalWorkers(PROCESSES, NICENESS)
        self._turns = ThreadPoolExecutor(PROCESSES, "helper")

    def submit(self, call: Callable[[], Result]) -> Future[Result]:
        return self._turns.submit(self._workers.run, call, TIME_LIMIT)

    def tidy(self) -> None:
        self._workers.tidy()

    def close(self) -> None:
        self._workers.close()
        self._turns.shutdown(cancel_futures=True)
