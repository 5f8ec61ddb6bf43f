"""Where refits run: in processes on this machine, which come and go with the work."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait
from typing import Protocol, TypeVar

Result = TypeVar("Result")

IDLE_SECONDS = 600
NICENESS = 15


class Hung(Exception):
    """A call passed its time limit, and was ended."""


class Workers(Protocol):
    def capacity(self) -> int:
        """How many calls can run at once."""

    def run(self, call: Callable[[], Result], limit: float) -> Result:
        """Wait for a picklable call, or raise whatever ended it."""

    def tidy(self) -> None:
        """Let go of whatever has been idle for long."""

    def close(self) -> None:
        """End all calls, now."""


class _Process:
    """An executor with one process, so that ending a hung call ends no other."""

    def __init__(self, niceness: int) -> None:
        # A fork would copy the bot's threads' locks and its database connections.
        context = multiprocessing.get_context("spawn")
        self.executor = ProcessPoolExecutor(1, context, _settle_in, (niceness,))
        self.pid = self.executor.submit(os.getpid)
        self.idle_since: float | None = None

    def end(self) -> None:
        for child in multiprocessing.active_children():
            if self.pid.exception() is None and child.pid == self.pid.result():
                child.kill()
        self.executor.shutdown(cancel_futures=True)


class LocalWorkers:
    def __init__(self, count: int, niceness: int = NICENESS) -> None:
        self._niceness = niceness
        self._count = count
        self._processes: set[_Process] = set()
        self._lock = threading.Lock()
        self._is_closed = False

    def capacity(self) -> int:
        return self._count

    def run(self, call: Callable[[], Result], limit: float) -> Result:
        process = self._engage()
        is_fit_for_more = False
        try:
            future = process.executor.submit(call)
            if not wait([future], limit).done:
                raise Hung(f"it was still running after {limit:.0f} s")
            is_fit_for_more = not isinstance(future.exception(), BrokenExecutor)
            return future.result()
        finally:
            if is_fit_for_more:
                process.idle_since = time.monotonic()
            else:
                self._end(lambda each: each is process)

    def tidy(self) -> None:
        long_ago = time.monotonic() - IDLE_SECONDS
        self._end(lambda each: each.idle_since is not None and each.idle_since <= long_ago)

    def close(self) -> None:
        self._is_closed = True
        self._end(lambda _: True)

    def _engage(self) -> _Process:
        """An idle process, which has the model compiled, or else a new one."""
        with self._lock:
            if self._is_closed:
                raise RuntimeError("The workers have been closed")
            idle = (each for each in self._processes if each.idle_since is not None)
            process = next(idle, None) or _Process(self._niceness)
            process.idle_since = None
            self._processes.add(process)
            return process

    def _end(self, is_chosen: Callable[[_Process], bool]) -> None:
        with self._lock:
            chosen = set(filter(is_chosen, self._processes))
            self._processes -= chosen
        for process in chosen:
            process.end()


def _settle_in(niceness: int) -> None:
    """Give way to the bot, leave Ctrl-C to it, and go when it goes, even by `kill -9`."""
    os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
