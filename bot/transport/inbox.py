"""Updates, stored before Telegram hears that they arrived, and then handled exactly once."""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

from bot.chat.replies import Post, Reply, Toast
from bot.health import HANDLING, Health
from bot.transport.lanes import Lanes
from bot.transport.pacing import Windows, pauses
from bot.usecases.work import Services, Work
from bot.views import mistakes
from bot.views.screen import Screen
from storage import inbox
from storage.errors import is_transient
from storage.inbox import Letter

Raw = dict[str, Any]
log = logging.getLogger(__name__)

ATTEMPTS = 3  # for an update that fails although the database works
FLOOD_SECONDS = 10
# Threads wait while a large board is rebuilt, so there must be more than its keen members.
THREADS = 64


class _AlreadyDone(Exception):
    """An earlier try committed, although it seemed to fail."""


class Inbox:
    def __init__(
        self,
        services: Services,
        health: Health,
        handle: Callable[[Work, Raw], list[Reply]],
        deliver: Callable[[Sequence[Reply]], None],
    ) -> None:
        self._services, self._handle, self._deliver = services, handle, deliver
        self._health = health
        self._writer = ThreadPoolExecutor(1, "inbox")  # one thread keeps the order of arrival
        self._handlers = ThreadPoolExecutor(THREADS, "handler")
        self.lanes: Lanes[int | None, Letter] = Lanes(self._process)
        self._queued: set[int] = set()
        limit = services.settings.flood_limit
        self._floods = Windows(limit, FLOOD_SECONDS) if limit else None

    async def accept(self, updates: Sequence[Raw]) -> None:
        """Returns once the updates are on disk. Only then may they be confirmed."""
        letters = [Letter(raw["update_id"], _sender_id(raw), json.dumps(raw)) for raw in updates]
        self._enqueue(await asyncio.wrap_future(self._writer.submit(self._store, letters)))

    async def replay(self) -> None:
        """Take up what was stored but not finished when the bot last stopped."""
        self._enqueue(await asyncio.wrap_future(self._writer.submit(self._store, [])))

    async def close(self) -> None:
        await self.lanes.cancel()
        for pool in (self._writer, self._handlers):
            await asyncio.to_thread(pool.shutdown, cancel_futures=True)

    def _store(self, letters: list[Letter]) -> list[Letter]:
        with self._services.database.session.begin() as session:
            if letters:
                inbox.store(session, letters, datetime.now(UTC))
            return inbox.waiting(session, [letter.update_id for letter in letters] or None)

    def _enqueue(self, letters: list[Letter]) -> None:
        for letter in letters:
            if letter.update_id not in self._queued:
                self._queued.add(letter.update_id)
                self.lanes.put(letter.sender_id, letter)

    async def _process(self, letter: Letter) -> None:
        if self._floods and letter.sender_id:
            await self._floods.take(letter.sender_id)
        started = time.perf_counter()
        try:
            self._deliver(await self._persevere(letter))
            self._health.working(HANDLING)
            log.debug("Update %s took %.3f s", letter.update_id, time.perf_counter() - started)
        finally:
            self._queued.discard(letter.update_id)

    async def _persevere(self, letter: Letter) -> list[Reply]:
        """Try for as long as the database is at fault, and a few times if the update is."""
        failures, waits = 0, pauses()
        is_retry = False
        while True:
            step = self._attempt if failures < ATTEMPTS else self._set_aside
            try:
                return await asyncio.wrap_future(self._handlers.submit(step, letter, is_retry))
            except _AlreadyDone:
                return _apology(letter, mistakes.FAILED_AFTER_SAVING) if is_retry else []
            except Exception as error:
                if is_transient(error) or failures >= ATTEMPTS:
                    self._health.failing(HANDLING, error)
                elif (failures := failures + 1) == ATTEMPTS:
                    log.exception("Update %s keeps failing, and is set aside", letter.update_id)
            is_retry = True
            await asyncio.sleep(next(waits))

    def _attempt(self, letter: Letter, is_retry: bool) -> list[Reply]:
        def seal(work: Work) -> None:
            # A retry that changes no ranking may go through, to draw what the first try could not.
            is_first = inbox.finish(work.session, letter.update_id)
            if not is_first and (work.has_revised or not is_retry):
                raise _AlreadyDone

        with self._services.work(seal) as work:
            return self._handle(work, json.loads(letter.payload))

    def _set_aside(self, letter: Letter, is_retry: bool) -> list[Reply]:
        with self._services.database.session.begin() as session:
            had_no_effect = inbox.set_aside(session, letter.update_id)
        return _apology(letter, mistakes.FAILED if had_no_effect else mistakes.FAILED_AFTER_SAVING)


def is_update(raw: object) -> bool:
    return (
        isinstance(raw, dict)
        and type(raw.get("update_id")) is int
        and abs(raw["update_id"]) < 2**63
    )


def _number(raw: Any, *path: str) -> int | None:
    """A whole number from deep inside an update that may have any shape."""
    for key in path:
        raw = raw.get(key) if isinstance(raw, dict) else None
    return raw if type(raw) is int and abs(raw) < 2**63 else None


def _sender_id(raw: Raw) -> int | None:
    """Whose order the update keeps. Anonymous senders share one fake user, so go by their chat."""
    senders = (_number(raw, kind, who, "id") for kind in raw for who in ("sender_chat", "from"))
    return next(filter(None, senders), None)


def _apology(letter: Letter, words: str) -> list[Reply]:
    raw = json.loads(letter.payload)
    if _number(raw, "callback_query", "from", "id"):
        return [Toast(str(raw["callback_query"].get("id")), words, alert=True)]
    is_private = letter.sender_id and _number(raw, "message", "chat", "id") == letter.sender_id
    return [Post(letter.sender_id, None, Screen(words))] if letter.sender_id and is_private else []
