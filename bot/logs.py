"""Logging that holds no secret."""

import logging
import re

from bot.settings import Settings

_SECRETS = re.compile(r"\d{5,}(?::|%3A)[\w-]{20,}|(?<=start=)[\w-]+")


class _Redacting(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)  # with its traceback
        return _SECRETS.sub(
            "[secret]", text.replace(self._token, "[secret]") if self._token else text
        )


def configure(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(settings.token.get_secret_value()))
    # Libraries stay at warnings whatever the level: below it they log whole messages.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    logging.getLogger("telegram").setLevel(logging.CRITICAL + 1)
    for package in ("bot", "ranking", "storage"):
        logging.getLogger(package).setLevel(settings.log_level.upper())
