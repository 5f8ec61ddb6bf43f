"""Updates on their way to the bot, by polling or by webhook, kept until they are confirmed."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import aiohttp

from bot.standin.calls import Json, Refusal

TAP_LIFETIME = 150
UPDATE_LIFETIME = 24 * 3600
LONGEST_POLL = 50
REDELIVERY_SECONDS = 0.1
ONLY_ON_REQUEST = ("chat_member", "message_reaction", "message_reaction_count")
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"

OTHER_POLLER = (
    "Conflict: terminated by other getUpdates request; "
    "make sure that only one bot instance is running"
)
WEBHOOK_ACTIVE = (
    "Conflict: can't use getUpdates method while webhook is active; "
    "use deleteWebhook to delete the webhook first"
)


class Updates:
    def __init__(self, now: Callable[[], float]) -> None:
        self.pending: dict[int, Json] = {}
        self.confirmed: set[int] = set()
        self.expired: set[int] = set()
        self.allowed: list[str] = []
        self.next_id = 100_001
        self.webhook_url = ""
        self.webhook_error: Json = {}  # the latest, in getWebhookInfo's fields
        self.listeners: list[Callable[[Json], object]] = []  # told of each new update
        self.on_confirmed: Callable[[], object] = lambda: None
        self._now = now
        self._deadlines: dict[int, float] = {}
        self._poll: asyncio.Future[None] | None = None
        self._wake_webhook = asyncio.Event()
        self._webhook: asyncio.Task[None] | None = None

    def add(self, kind: str, content: Json) -> int | None:
        """Queue an update and give its id, or None if the bot has not asked for its kind."""
        if not (kind in self.allowed if self.allowed else kind not in ONLY_ON_REQUEST):
            return None
        update_id = self.add_raw({kind: content})
        for listener in self.listeners:
            listener(self.pending[update_id])
        return update_id

    def add_raw(self, fields: dict[str, Any]) -> int:
        """Queue anything, unchecked. With the update_id of an earlier one, it comes again."""
        update = {"update_id": self.next_id, **fields}
        update_id = update["update_id"]
        self.next_id = max(self.next_id, update_id + 1)
        lifetime = TAP_LIFETIME if "callback_query" in update else UPDATE_LIFETIME
        self.confirmed.discard(update_id)
        self.pending[update_id] = update
        self._deadlines[update_id] = self._now() + lifetime
        self._wake_webhook.set()
        self.end_poll()
        return update_id

    async def poll(self, offset: int, limit: int, seconds: float) -> list[Json]:
        if self.webhook_url:
            raise Refusal(409, WEBHOOK_ACTIVE)
        self.end_poll(Refusal(409, OTHER_POLLER))
        self._expire()
        waiting = list(self.pending)
        self._confirm(waiting[:offset] if offset < 0 else [n for n in waiting if n < offset])
        if not self.pending and seconds > 0:
            self._poll = asyncio.get_running_loop().create_future()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(seconds, LONGEST_POLL)):
                    await self._poll
        return list(itertools.islice(self.pending.values(), limit))

    def end_poll(self, refusal: Refusal | None = None) -> None:
        if self._poll and not self._poll.done():
            if refusal:
                self._poll.set_exception(refusal)
            else:
                self._poll.set_result(None)

    def drop_pending(self) -> None:
        self.expired.update(self.pending)
        self.pending.clear()
        self._deadlines.clear()

    async def set_webhook(self, url: str, secret: str = "", connections: int = 40) -> None:
        """Deliver to this address from now on; an empty one returns to polling."""
        if self._webhook:
            self._webhook.cancel()
            await asyncio.wait([self._webhook])
        self.webhook_url, self._webhook = url, None
        if url:
            self.end_poll(Refusal(409, "Conflict: terminated by setWebhook request"))
            self._webhook = asyncio.create_task(self._deliver(url, secret, connections))

    async def _deliver(self, url: str, secret: str, connections: int) -> None:
        """Each chat's updates go one at a time, in order; different chats go side by side."""
        busy: set[object] = set()

        async def post(update: Json, lane: object) -> None:
            accepted, problem = False, "Connection refused"
            with suppress(aiohttp.ClientError, TimeoutError):
                async with session.post(url, json=update, allow_redirects=False) as response:
                    accepted = 200 <= response.status < 300
                    problem = f"Wrong response from the webhook: {response.status}"
            if accepted:
                self._confirm([update["update_id"]])
            else:
                date = int(self._now())
                self.webhook_error = {"last_error_date": date, "last_error_message": problem}
                await asyncio.sleep(REDELIVERY_SECONDS)
            busy.remove(lane)
            self._wake_webhook.set()

        headers = {SECRET_HEADER: secret} if secret else {}
        patience = aiohttp.ClientTimeout(total=60)
        async with (
            aiohttp.ClientSession(headers=headers, timeout=patience) as session,
            asyncio.TaskGroup() as posts,
        ):
            while True:
                self._wake_webhook.clear()
                self._expire()
                for update in self.pending.values():
                    if len(busy) >= connections:
                        break
                    if (lane := _lane(update)) not in busy:
                        busy.add(lane)
                        posts.create_task(post(update, lane))
                await self._wake_webhook.wait()

    def _confirm(self, update_ids: list[int]) -> None:
        for update_id in update_ids:
            self._forget(update_id)
        self.confirmed.update(update_ids)
        self.on_confirmed()

    def _expire(self) -> None:
        now = self._now()
        for update_id in [n for n, deadline in self._deadlines.items() if deadline < now]:
            self._forget(update_id)
            self.expired.add(update_id)

    def _forget(self, update_id: int) -> None:
        self.pending.pop(update_id, None)
        self._deadlines.pop(update_id, None)


def _lane(update: Json) -> object:
    """Whose turn an update waits in: its chat's, or for a tap its sender's."""
    match list(update.values()):
        case [_, {"chat": {"id": int(lane)}} | {"from": {"id": int(lane)}}]:
            return lane
    return None
