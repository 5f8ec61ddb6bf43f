import pytest

from bot.standin import StandIn
from tests.process.boards import SMALL, Player, seed
from tests.process.running import MODES, Deployment
from tests.standin import spec


@pytest.fixture
async def telegram():
    async with StandIn(flood_limits=True) as running:
        problems = spec.watch(running)
        yield running
    assert problems == []


@pytest.fixture(params=MODES)
def mode(request):
    return request.param


@pytest.fixture
async def deployment(telegram, tmp_path, database_url, mode):
    """On each database, in each mode, unless a test narrows that with `only`."""
    async with Deployment(telegram, tmp_path, database_url, mode) as made:
        yield made


@pytest.fixture
def ann(deployment):
    """The owner, with a small board."""
    player = Player(deployment.telegram, "Ann")
    seed(deployment.database_url, ([player.user], SMALL))
    return player
