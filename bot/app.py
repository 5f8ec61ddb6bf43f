"""The running bot: this wires its parts together, starts them and stops them."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from telegram.error import InvalidToken

from bot.errors import BadSetting
from bot.health import Health
from bot.helper import Helper
from bot.jobs import housekeeping, pushes
from bot.jobs.alerts import Alerts
from bot.jobs.refits import Refits
from bot.jobs.schedule import Schedule
from bot.settings import Settings
from bot.transport import polling, server
from bot.transport.inbox import Inbox
from bot.transport.link import REFUSED_TOKEN, Link
from bot.transport.sender import Sender
from bot.transport.webhook import Webhook
from bot.usecases.work import Services
from storage.claim import Claim, Taken

log = logging.getLogger(__name__)
GRACE_SECONDS = 5  # for replies under way at a stop; unfinished updates wait in the inbox
HOUR = 3600


@dataclass
class App:
    services: Services
    inbox: Inbox
    sender: Sender
    refits: Refits | None
    ending: asyncio.Future[Exception]  # why it cannot go on

    async def settle(self) -> None:
        """Until every stored update is handled and every reply sent."""
        while not (self.inbox.lanes.is_idle and self.sender.lanes.is_idle):
            await self.inbox.lanes.drain()
            await self.sender.lanes.drain()

    async def forever(self) -> None:
        raise await self.ending

    def end(self, reason: Exception) -> None:
        if not self.ending.done():
            self.ending.set_result(reason)


@asynccontextmanager
async def running(settings: Settings, helper: Helper | None = None) -> AsyncIterator[App]:
    async with AsyncExitStack() as stack:
        if helper is None:
            stack.callback((helper := Helper()).close)
        link, health = Link(settings, helper), Health()
        stack.callback((services := Services(settings)).close)
        stack.callback((claim := services.database.claim()).close)
        claim.hold()
        refits = Refits(services) if settings.refits else None
        if refits:
            stack.callback(refits.close)
        stack.push_async_callback(link.bot.request.shutdown)
        await link.insist(link.bot.initialize)

        sender = Sender(link.bot, services, helper)
        stack.push_async_callback(sender.lanes.cancel)
        inbox = Inbox(services, health, link.handle, sender.deliver)
        stack.push_async_callback(inbox.close)
        app = App(services, inbox, sender, refits, asyncio.Future())
        stack.push_async_callback(_finish_up, app)
        await inbox.replay()

        stack.push_async_callback((schedule := Schedule(health)).close)
        await _receive(stack, app, link, health, schedule)
        stack.callback(asyncio.create_task(link.publish_profile()).cancel)
        alerts = Alerts(link.bot, services, health)
        logging.getLogger("bot").addHandler(alerts)
        stack.callback(logging.getLogger("bot").removeHandler, alerts)
        _add_jobs(schedule, app, helper, claim, alerts)
        log.info("@%s is running, with the database %s", link.username, services.database)
        yield app


async def _finish_up(app: App) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(app.settle(), GRACE_SECONDS)


async def _receive(
    stack: AsyncExitStack, app: App, link: Link, health: Health, schedule: Schedule
) -> None:
    async def poll() -> None:
        try:
            await polling.poll(link.bot, app.inbox, health)
        except InvalidToken:
            app.end(BadSetting(REFUSED_TOKEN))

    settings = app.services.settings
    url = settings.webhook_url
    webhook = Webhook(link.bot, url, app.inbox, health) if url else None
    if webhook or settings.listen_port:
        await stack.enter_async_context(server.listening(settings, health, webhook))
    if webhook:
        await link.insist(webhook.register)
        schedule.every(4 * settings.tick_seconds, "The webhook", webhook.check)
    else:
        await link.insist(link.bot.delete_webhook)
        stack.callback(asyncio.create_task(poll()).cancel)


def _add_jobs(schedule: Schedule, app: App, helper: Helper, claim: Claim, alerts: Alerts) -> None:
    loop = asyncio.get_running_loop()

    def watch_database() -> None:
        try:
            claim.hold()
        except Taken as taken:
            loop.call_soon_threadsafe(app.end, taken)
        alerts.find_owner()

    services, tick = app.services, app.services.settings.tick_seconds
    schedule.every(tick, "Reaching the database", watch_database)
    schedule.every(tick, "Alerting the owner", alerts.send)
    schedule.every(tick, "Sending reminders", partial(pushes.send_due, services, app.sender))
    if app.refits:
        schedule.every(tick, "Starting refits", app.refits.tick)
    schedule.every(tick, "Freeing memory", partial(housekeeping.free_memory, services, helper))
    schedule.every(HOUR, "Pruning", partial(housekeeping.prune, services), first_in=tick)
    schedule.every(HOUR, "Backing up", partial(housekeeping.back_up, services), first_in=tick)
