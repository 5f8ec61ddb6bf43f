"""Starts the demo's parts, and plays its opening messages."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from tempfile import TemporaryDirectory

from bot import app, logs
from bot.demo import cafes, page
from bot.settings import Settings
from bot.standin import StandIn

FRIENDS = "Ada", "Bao", "Chidi", "Dara", "Emil"
NEWCOMER = "Noor"  # in the group, but not yet on the board
GROUP = "Coffee club"


@asynccontextmanager
async def running(port: int, refits: bool) -> AsyncIterator[tuple[str, app.App]]:
    """Yields the page's address and the bot. No setting or variable of the user's is read."""
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="tossup-demo-"))
        telegram = await stack.enter_async_context(StandIn(keep_calls=0))
        host, *others = friends = [telegram.user(name) for name in FRIENDS]
        newcomer = telegram.user(NEWCOMER)
        group = telegram.group(GROUP, host, [*others, newcomer])
        url = await stack.enter_async_context(
            page.serve(telegram, [*friends, newcomer], group, port)
        )
        settings = Settings.exactly(
            token=telegram.token,
            api_url=telegram.url,
            database_url=f"sqlite:///{folder}/tossup.db",
            log_level="warning",
            rate_limit=False,  # one person plays six, and faster
            refits=refits,
            refit_after_seconds=20,  # soon enough to be seen under /diagnose
        )
        logs.configure(settings)
        bot = await stack.enter_async_context(app.running(settings))
        with bot.services.work() as work:
            invite = cafes.seed(work, friends, group).invite_token

        for friend in friends:
            friend.send("/start")
        host.add(telegram.bot, group)
        link = f"https://t.me/{telegram.username}?start={invite}"
        host.send(
            f"{NEWCOMER}, we are ranking cafés. Tap an answer below, or join here: {link}", group
        )
        host.send(f"/ask@{telegram.username}", group)
        await telegram.until(lambda: not telegram.updates.pending, seconds=60)
        await bot.settle()
        yield url, bot
