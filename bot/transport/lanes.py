"""Work that runs concurrently, but in order for each key."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Task = TypeVar("Task")
log = logging.getLogger(__name__)


class Lanes(Generic[Key, Task]):
    def __init__(self, perform: Callable[[Task], Awaitable[None]]) -> None:
        self._perform = perform
        self._queues: dict[Key, deque[Task]] = {}
        self._runners: set[asyncio.Task[None]] = set()

    def put(self, key: Key, task: Task) -> None:
        if key not in self._queues:
            self._queues[key] = deque()
            runner = asyncio.create_task(self._run(key))
            self._runners.add(runner)
            runner.add_done_callback(self._runners.discard)
        self._queues[key].append(task)

    def waiting(self, key: Key) -> Sequence[Task]:
        """The tasks of a lane that have not begun."""
        return self._queues.get(key, ())

    @property
    def is_idle(self) -> bool:
        return not self._queues

    async def drain(self) -> None:
        while self._queues:
            await asyncio.wait(self._runners)

    async def cancel(self) -> None:
        for runner in self._runners:
            runner.cancel()
        await asyncio.gather(*self._runners, return_exceptions=True)

    async def _run(self, key: Key) -> None:
        queue = self._queues[key]
        try:
            while queue:
                try:
                    await self._perform(queue.popleft())
                except Exception:
                    log.exception("A task failed; its lane goes on")
        finally:
            del self._queues[key]
