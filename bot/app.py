"""The running bot: this wires its parts together, starts them and stops them."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from aiohttp import web
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from telegram.error import InvalidToken

from bot.chat.dispatch import UPDATE_KINDS
from bot.errors import BadSetting
from bot.helper import Helper
from bot.jobs import housekeeping, pushes
from bot.jobs.refits import Refits
from bot.settings import Settings
from bot.transport import polling, webhook
from bot.transport.inbox import Inbox
from bot.transport.link import REFUSED_TOKEN, Link
from bot.transport.sender import Sender
from bot.usecases.work import Services

log = logging.getLogger(__name__)
GRACE_SECONDS = 5  # for replies under way at a stop; unfinished updates wait in the inbox


@dataclass
class App:
    services: Services
    inbox: Inbox
    sender: Sender
    refits: Refits | None
    receiving: asyncio.Future[None]

    async def settle(self) -> None:
        """Until every stored update is handled and every reply sent."""
        while not (self.inbox.lanes.is_idle and self.sender.lanes.is_idle):
            await self.inbox.lanes.drain()
            await self.sender.lanes.drain()

    async def forever(self) -> None:
        try:
            await self.receiving
        except InvalidToken:
            raise BadSetting(REFUSED_TOKEN) from None


@asynccontextmanager
async def running(settings: Settings, helper: Helper | None = None) -> AsyncIterator[App]:
    async with AsyncExitStack() as stack:
        if helper is None:
            stack.callback((helper := Helper()).close)
        link = Link(settings, helper)
        stack.callback((services := Services(settings)).close)
        refits = Refits(services) if settings.refits else None
        if refits:
            stack.callback(refits.close)
        stack.push_async_callback(link.bot.request.shutdown)
        await link.insist(link.bot.initialize)

        sender = Sender(link.bot, services, helper)
        stack.push_async_callback(sender.lanes.cancel)
        inbox = Inbox(services, link.handle, sender.deliver)
        stack.push_async_callback(inbox.close)
        app = App(services, inbox, sender, refits, asyncio.Future())
        stack.push_async_callback(_finish_up, app)
        await inbox.replay()

        if settings.webhook_url:
            await _listen(stack, link, inbox, settings, settings.webhook_url)
        else:
            await link.insist(link.bot.delete_webhook)
            app.receiving = asyncio.create_task(polling.poll(link.bot, inbox))
        stack.callback(app.receiving.cancel)
        stack.callback(asyncio.create_task(link.publish_profile()).cancel)
        stack.callback(_schedule(app, helper).shutdown, wait=False)
        log.info("@%s is running, with the database %s", link.username, services.database)
        yield app


async def _finish_up(app: App) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(app.settle(), GRACE_SECONDS)


async def _listen(
    stack: AsyncExitStack, link: Link, inbox: Inbox, settings: Settings, url: str
) -> None:
    secret = webhook.secret_for(link.bot.token)
    server = web.Application()
    server.router.add_post("/{path:.*}", webhook.receiver(inbox, secret))
    runner = web.AppRunner(server, access_log=None)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    host, port = settings.listen_host, settings.listen_port
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise BadSetting(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    await link.insist(
        partial(link.bot.set_webhook, url, allowed_updates=UPDATE_KINDS, secret_token=secret)
    )


def _schedule(app: App, helper: Helper) -> AsyncIOScheduler:
    """Due times live in SQL, so the jobs only tick, and a late tick must still run."""
    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    tick = partial(
        scheduler.add_job, trigger="interval", seconds=app.services.settings.tick_seconds
    )
    tick(pushes.send_due, args=[app.services, app.sender])
    if app.refits:
        tick(app.refits.tick)
    scheduler.add_job(helper.tidy, "interval", minutes=1)
    scheduler.add_job(
        housekeeping.prune,
        "interval",
        hours=1,
        args=[app.services],
        next_run_time=datetime.now(UTC),
    )
    scheduler.start()
    return scheduler
