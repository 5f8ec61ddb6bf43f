"""Receiving updates over HTTP. Telegram gets its 200 only once the update is stored."""

import hashlib
import hmac
import logging
from collections.abc import Awaitable, Callable

from aiohttp import web

from bot.transport.inbox import Inbox, is_update
from storage.errors import cause

log = logging.getLogger(__name__)
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


def secret_for(token: str) -> str:
    """Derived from the token, so that there always is one, and it survives a restart."""
    return hmac.new(token.encode(), b"tossup webhook", hashlib.sha256).hexdigest()


def receiver(inbox: Inbox, secret: str) -> Callable[[web.Request], Awaitable[web.Response]]:
    async def receive(request: web.Request) -> web.Response:
        offered = request.headers.get(SECRET_HEADER, "").encode(errors="replace")
        if not hmac.compare_digest(offered, secret.encode()):
            return web.Response(status=403)
        try:
            update = await request.json()
        except ValueError:
            update = None
        if not is_update(update):
            return web.Response(status=400)
        try:
            await inbox.accept([update])
        except Exception as error:
            log.warning("Cannot store an update; Telegram will send it again: %s", cause(error))
            return web.Response(status=503)
        return web.Response()

    return receive
