"""Receiving updates over HTTP. Telegram gets its 200 only once the update is stored."""

import hashlib
import hmac
from datetime import UTC, datetime

from aiohttp import web
from telegram import Bot
from telegram.error import TelegramError

from bot.chat.dispatch import UPDATE_KINDS
from bot.health import RECEIVING, Health
from bot.transport.inbox import Inbox, is_update

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


class Webhook:
    def __init__(self, bot: Bot, url: str, inbox: Inbox, health: Health) -> None:
        self._bot, self._url, self._inbox, self._health = bot, url, inbox, health
        # Derived from the token, so that there always is one, and it survives a restart.
        self._secret = hmac.new(bot.token.encode(), b"tossup webhook", hashlib.sha256).hexdigest()
        self._has_received = False  # since the last check
        self._drained_at = datetime.now(UTC).replace(microsecond=0)  # Telegram counts seconds

    async def register(self) -> None:
        await self._bot.set_webhook(
            self._url, allowed_updates=UPDATE_KINDS, secret_token=self._secret
        )

    async def receive(self, request: web.Request) -> web.Response:
        offered = request.headers.get(SECRET_HEADER, "").encode(errors="replace")
        if not hmac.compare_digest(offered, self._secret.encode()):
            return web.Response(status=403)
        try:
            update = await request.json()
        except ValueError:
            update = None
        if not is_update(update):
            return web.Response(status=400)
        try:
            await self._inbox.accept([update])
        except Exception as error:
            self._health.failing(RECEIVING, error)
            return web.Response(status=503)  # Telegram will send it again
        self._health.working(RECEIVING)
        self._has_received = True
        return web.Response()

    async def check(self) -> None:
        """Ask Telegram: from here, an expired certificate looks like a quiet day."""
        has_received, self._has_received = self._has_received, False
        if has_received:
            return
        info = await self._bot.get_webhook_info()
        if info.url != self._url:
            raise TelegramError("Another program has changed this bot's webhook")
        if not info.pending_update_count:
            self._drained_at = datetime.now(UTC).replace(microsecond=0)
            self._health.working(RECEIVING)
        elif info.last_error_date and info.last_error_date >= self._drained_at:
            raise TelegramError(f"Telegram cannot deliver: {info.last_error_message}")
