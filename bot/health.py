"""What is failing at the moment: for the log, the health check and the owner."""

import logging
import time
from dataclasses import dataclass

from telegram.error import TelegramError

from storage.errors import UnusableDatabase, cause, is_transient

log = logging.getLogger(__name__)

RECEIVING = "Receiving updates"
HANDLING = "Handling updates"


@dataclass
class Outage:
    since: float
    cause: str

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.since


class Health:
    """However often a task is tried, the log tells only when it fails anew and when it mends."""

    def __init__(self) -> None:
        self.outages: dict[str, Outage] = {}

    def failing(self, task: str, error: Exception) -> None:
        known, reason = self.outages.get(task), cause(error)
        if known is None or known.cause != reason:
            is_outside = isinstance(error, TelegramError | UnusableDatabase) or is_transient(error)
            trace = None if is_outside else error
            log.warning("%s fails, and will be tried again: %s", task, reason, exc_info=trace)
        self.outages[task] = Outage(known.since if known else time.monotonic(), reason)

    def working(self, task: str) -> None:
        if outage := self.outages.pop(task, None):
            log.info("%s works again, after %.0f s", task, outage.seconds)

    def failing_for(self, seconds: float) -> dict[str, Outage]:
        return {task: each for task, each in self.outages.items() if each.seconds >= seconds}
