import logging
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

from bot.helper import Helper
from bot.standin import StandIn
from tests.databases import KINDS, empty_database
from tests.standin import spec
from tests.world import World


@pytest.fixture(params=KINDS)
def database_url(request, tmp_path):
    with empty_database(request.param, tmp_path) as url:
        yield url


@pytest.fixture(scope="session")
def helper():
    """Shared, so that matplotlib is imported once."""
    shared = Helper()
    yield shared
    shared.close()


@pytest.fixture
async def world(database_url, helper, caplog, request):
    """The bot on each database. Every call must fit the API's spec, and nothing may log an error
    unless the test is marked `logs_errors`."""
    async with StandIn() as telegram:
        problems = spec.watch(telegram)
        running = World(telegram, database_url, helper)
        await running.start()
        yield running
        await running.stop()
    assert problems == []
    if not request.node.get_closest_marker("logs_errors"):
        errors = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
        assert errors == []
