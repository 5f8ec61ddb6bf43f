"""Running jobs at intervals. Due times live in SQL, so the jobs only tick."""

import asyncio
import inspect
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.health import Health


class Schedule:
    def __init__(self, health: Health) -> None:
        self._health = health
        self._runs: dict[str, asyncio.Task[None]] = {}
        # By default a run that is a second late would be skipped.
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._scheduler.start()

    def every(
        self, seconds: float, name: str, job: Callable[[], Any], first_in: float | None = None
    ) -> None:
        """A plain function runs on a thread. A tick is skipped while the one before still runs."""

        async def tick() -> None:
            if self._scheduler.running and (name not in self._runs or self._runs[name].done()):
                self._runs[name] = asyncio.create_task(self._run(name, job))

        first = datetime.now(UTC) + timedelta(seconds=first_in or seconds)
        self._scheduler.add_job(tick, "interval", seconds=seconds, next_run_time=first)

    async def close(self) -> None:
        self._scheduler.pause()
        for run in self._runs.values():
            run.cancel()
        await asyncio.gather(*self._runs.values(), return_exceptions=True)
        await asyncio.sleep(0)  # the scheduler would log a tick that it had to cancel
        self._scheduler.shutdown(wait=False)

    async def _run(self, name: str, job: Callable[[], Any]) -> None:
        try:
            await (job() if inspect.iscoroutinefunction(job) else _to_its_end(job))
        except Exception as error:
            self._health.failing(name, error)
        else:
            self._health.working(name)


async def _to_its_end(job: Callable[[], object]) -> None:
    """A thread cannot be cancelled, and what it uses must not be closed under it."""
    running = asyncio.ensure_future(asyncio.to_thread(job))
    try:
        await asyncio.shield(running)
    finally:
        await asyncio.gather(running, return_exceptions=True)
