"""Telling the owner when something keeps failing."""

import logging
import math
import time
from collections import defaultdict, deque
from contextlib import suppress

from telegram import Bot
from telegram.error import TelegramError

from bot import logs, names
from bot.health import Health
from bot.usecases import people
from bot.usecases.work import Services

OUTAGE_TICKS = 12  # three minutes, by default
REPEATS = 3  # of one error in a day
HOUR = 3600
DAY = 24 * HOUR
MOST_LINES = 10


class Alerts(logging.Handler):
    """Watches for long outages and for errors that recur in the log. It sends at most one
    message an hour, and names each trouble at most once a day."""

    def __init__(self, bot: Bot, services: Services, health: Health) -> None:
        super().__init__(logging.ERROR)
        self._bot, self._services, self._health = bot, services, health
        self._owner_id: int | None = None
        self._errors: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=REPEATS))
        self._untold: dict[str, str] = {}
        self._told_at: dict[str, float] = {}

    def find_owner(self) -> None:
        """Beforehand, as the database may be what fails."""
        with self._services.work() as work:
            owner = people.owner(work)
        self._owner_id = owner.telegram_id if owner and owner.reachable else None

    def emit(self, record: logging.LogRecord) -> None:
        kind = str(record.msg)  # without its values
        times = self._errors[kind]
        times.append(time.monotonic())
        if len(times) == REPEATS and times[-1] - times[0] < DAY:
            self._note(kind, record.getMessage())

    async def send(self) -> None:
        patience = OUTAGE_TICKS * self._services.settings.tick_seconds
        for task, outage in self._health.failing_for(patience).items():
            minutes = math.ceil(outage.seconds / 60)
            self._note(task, f"{task} failed for {minutes} min or more: {outage.cause}")
        troubles = dict(self._untold)
        is_time = time.monotonic() - max(self._told_at.values(), default=-math.inf) >= HOUR
        if troubles and is_time and self._owner_id:
            with suppress(TelegramError):  # the next tick tries again
                await self._bot.send_message(self._owner_id, _message(list(troubles.values())))
                for kind in troubles:
                    self._told_at[kind] = time.monotonic()
                    del self._untold[kind]

    def _note(self, kind: str, words: str) -> None:
        if time.monotonic() - self._told_at.get(kind, -math.inf) >= DAY:
            self._untold[kind] = words


def _message(troubles: list[str]) -> str:
    lines = [f"• {names.shorten(logs.redact(each), 300)}" for each in troubles[:MOST_LINES]]
    closing = "My log has the details. I will not mention these again for a day."
    return "\n".join(["⚠️ You run this bot, and something keeps failing:", *lines, closing])
