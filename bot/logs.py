"""Logging that holds no secret."""

import logging
import re
import threading

from bot.settings import Settings

PACKAGES = ("bot", "ranking", "storage")
_SECRETS = re.compile(
    r"""
    \d{5,}(?::|%3A)[\w-]{20,}       # the token, also inside an address
    | (?<=start=)[\w-]+             # a link to the bot
    | \b[0-9a-f]{32,}\b             # an invite, or the webhook's secret
    | (?<=DETAIL:\ \ ).+            # PostgreSQL quotes the row that it refused
    """,
    re.VERBOSE,
)


def redact(text: str) -> str:
    return _SECRETS.sub("[secret]", text)


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))  # with its traceback


def configure(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    # Libraries stay at warnings whatever the level: below it they log whole messages.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    for quoting_what_it_receives in ("telegram", "aiohttp.server"):
        logging.getLogger(quoting_what_it_receives).setLevel(logging.CRITICAL + 1)
    for package in PACKAGES:
        logging.getLogger(package).setLevel(settings.log_level.upper())
    threading.excepthook = lambda ended: logging.getLogger(__name__).error(
        "A background task stopped", exc_info=ended.exc_value
    )
