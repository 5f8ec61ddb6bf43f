import ssl

import pytest
from telegram import Bot
from telegram.request import HTTPXRequest

from bot.standin import StandIn
from tests.standin import spec

NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # loading them is slow; this is HTTP


def bot_for(telegram, token=None):
    options = {"verify": NO_CERTIFICATES, "trust_env": False}
    return Bot(
        token or telegram.token,
        base_url=f"{telegram.url}/bot",
        base_file_url=f"{telegram.url}/file/bot",
        request=HTTPXRequest(httpx_kwargs=options),
        get_updates_request=HTTPXRequest(httpx_kwargs=options),
    )


@pytest.fixture
async def telegram(request):
    async with StandIn(**getattr(request, "param", {})) as telegram:
        problems = spec.watch(telegram)
        yield telegram
    assert problems == []


@pytest.fixture
async def bot(telegram):
    async with bot_for(telegram) as bot:
        yield bot


@pytest.fixture
def news(bot):
    """Fetch and confirm whatever updates are waiting."""

    async def fetch(**options):
        updates = await bot.get_updates(**options)
        if updates:
            await bot.get_updates(offset=updates[-1].update_id + 1)
        return updates

    return fetch


@pytest.fixture
async def ann(telegram, news):
    ann = telegram.user("Ann")
    ann.send("/start")
    await news()
    return ann


@pytest.fixture
async def group(telegram, ann, news):
    group = telegram.group("Friends", ann)
    ann.add(telegram.bot, group)
    await news()
    return group
