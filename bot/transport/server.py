"""The bot's own HTTP server: the health check, and the webhook if there is one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from bot.errors import BadSetting
from bot.health import Health
from bot.settings import Settings
from bot.transport.webhook import Webhook

WEBHOOK_PORT = 8080


@asynccontextmanager
async def listening(
    settings: Settings, health: Health, webhook: Webhook | None
) -> AsyncIterator[None]:
    async def check(request: web.Request) -> web.Response:
        # Anyone may be able to ask, so the causes stay in the log.
        failing = list(health.failing_for(settings.tick_seconds))
        return web.json_response(
            {"ok": not failing, "failing": failing}, status=503 if failing else 200
        )

    routes = web.Application()
    routes.router.add_get("/health", check)
    if webhook:
        routes.router.add_post("/{path:.*}", webhook.receive)  # a proxy may change the path
    runner = web.AppRunner(routes, access_log=None, shutdown_timeout=1)
    await runner.setup()
    host, port = settings.listen_host, settings.listen_port or WEBHOOK_PORT
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise BadSetting(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
        yield
    finally:
        await runner.cleanup()
