"""Where refits run: in processes on this machine, which come and go with the work."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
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

    def __init__(self) -> None:
        # A fork would copy the bot's threads' locks and its database connections.
        context = multiprocessing.get_context("spawn")
        self.executor = ProcessPoolExecutor(1, context, initializer=_settle_in)
        self.pid = self.executor.submit(os.getpid)
        self.idle_since: float | None = None

    def end(self) -> None:
        if self.is_alive:
            with suppress(ProcessLookupError):
                os.kill(self.pid.result(), signal.SIGKILL)
        self.executor.shutdown(cancel_futures=True)

    @property
    def is_alive(self) -> bool:
        living = (child.pid for child in multiprocessing.active_children())
        return self.pid.exception() is None and self.pid.result() in living


class LocalWorkers:
    def __init__(self, count: int, idle_seconds: float = IDLE_SECONDS) -> None:
        self._count = count
        self._idle_seconds = idle_seconds
        self._processes: set[_Process] = set()
        self._lock = threading.Lock()
        self._is_closed = False

    def capacity(self) -> int:
        return self._count

    def run(self, call: Callable[[], Result], limit: float) -> Result:
        process = self._engage()
        try:
            future = process.executor.submit(call)
            future.exception(limit)
        except TimeoutError:
            self._end(lambda each: each is process)
            raise Hung(f"it was still running after {limit:.0f} s") from None
        finally:
            process.idle_since = time.monotonic()
        return future.result()

    def tidy(self) -> None:
        long_ago = time.monotonic() - self._idle_seconds
        self._end(lambda each: each.idle_since is not None and each.idle_since <= long_ago)

    def close(self) -> None:
        self._is_closed = True
        self._end(lambda _: True)

    def _engage(self) -> _Process:
        """An idle process, which has the model compiled, or else a new one."""
        self._end(lambda each: each.idle_since is not None and not each.is_alive)
        with self._lock:
            if self._is_closed:
                raise RuntimeError("The workers have been closed")
            idle = (each for each in self._processes if each.idle_since is not None)
            process = next(idle, None) or _Process()
            process.idle_since = None
            self._processes.add(process)
            return process

    def _end(self, is_chosen: Callable[[_Process], bool]) -> None:
        with self._lock:
            chosen = set(filter(is_chosen, self._processes))
            self._processes -= chosen
        for process in chosen:
            process.end()


def _settle_in() -> None:
    """Give way to the bot, leave Ctrl-C to it, and go when it goes, even by `kill -9`."""
    os.nice(NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
