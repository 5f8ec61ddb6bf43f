"""Waiting: for a rate limit, and between tries."""

import asyncio
import os
import time
from collections import deque
from collections.abc import Iterator
from datetime import timedelta
from typing import cast

from telegram.error import RetryAfter

os.environ["PTB_TIMEDELTA"] = "1"  # the library's switch; without it, each 429 raises a warning


class Window:
    """At most `most` events in any `seconds`. A token bucket would let twice that through."""

    def __init__(self, most: int, seconds: float) -> None:
        self._times: deque[float] = deque(maxlen=most)
        self._most, self._seconds = most, seconds

    async def take(self) -> None:
        await self.wait()
        self._times.append(time.monotonic())

    async def wait(self, spare: int = 0) -> None:
        """Until there is a turn that leaves room for `spare` more."""
        used = self._most - spare
        while len(self._times) >= used:
            wait = self._times[-used] + self._seconds - time.monotonic()
            if wait <= 0:
                break
            await asyncio.sleep(wait)

    @property
    def is_idle(self) -> bool:
        return not self._times or time.monotonic() - self._times[-1] > self._seconds


class Windows:
    """A window for each chat or person, kept only while it matters."""

    def __init__(self, most: int, seconds: float) -> None:
        self._windows: dict[int, Window] = {}
        self._shape = most, seconds

    async def take(self, key: int) -> None:
        window = self._windows.pop(key, None) or Window(*self._shape)
        while self._windows and self._windows[oldest := next(iter(self._windows))].is_idle:
            del self._windows[oldest]
        self._windows[key] = window
        await window.take()


def pauses(first: float = 0.05, longest: float = 5.0) -> Iterator[float]:
    """Ever longer waits, without end."""
    pause = first
    while True:
        yield pause
        pause = min(2 * pause, longest)


def asked_pause(error: RetryAfter) -> float:
    return cast(timedelta, error.retry_after).total_seconds()
